// The chart of docs/performance.md: each headline row's times on a log scale.
import * as Plot from '@observablehq/plot';
import { min } from 'd3-array';
import { parseHTML } from 'linkedom';
import { plain, tensor } from './columns.js';

const SERIES = [
  [`tensormorph, ${tensor.title}`, '#0b5cad', 'circle', (column) => column === tensor],
  [`tensormorph, ${plain.title}`, '#6db3f2', 'circle', (column) => column === plain],
  [
    'fastest wasm peer',
    '#d9480f',
    'diamond',
    ({ contestant, native }) => !native && ['tfjs', 'opencv', 'onnx'].includes(contestant),
  ],
  ['native peer', '#555555', 'times', (column) => column.native],
];

/** `tables` is a list of `{ table, results }`. Returns the text of an SVG file. */
export function drawChart(tables) {
  const points = tables.flatMap(({ table: { columns, chart }, results }) =>
    results.flatMap(({ name, times }) =>
      SERIES.map(([series, color, symbol, includes]) => {
        const keys = Object.keys(columns).filter((key) => includes(columns[key]));
        const ms = min(keys.map((key) => times[key]).filter(Number.isFinite));
        return { row: `${chart}: ${name}`, series, color, symbol, ms };
      }).filter(({ ms }) => ms),
    ),
  );
  const rows = [...new Set(points.map(({ row }) => row))];
  const dot = { symbol: 'symbol', stroke: 'color', strokeWidth: 2.5, r: 4 };
  // Plot's own legend is HTML, which an SVG file cannot hold.
  const legend = SERIES.flatMap(([series], i) => {
    const point = points.filter((point) => point.series === series).slice(0, 1);
    const place = { frameAnchor: 'top-left', dx: 190 * i - 200, dy: -22 };
    return [
      Plot.dot(point, { ...dot, ...place }),
      Plot.text(point, { text: 'series', ...place, dx: place.dx + 12, lineAnchor: 'middle' }),
    ];
  });
  const svg = Plot.plot({
    document: parseHTML('<html></html>').document,
    width: 880,
    height: 90 + 20 * rows.length,
    marginLeft: 305,
    marginTop: 44,
    marginBottom: 44,
    x: {
      type: 'log',
      grid: true,
      nice: true,
      ticks: 6,
      tickFormat: String,
      label: 'Milliseconds a call (less is better)',
    },
    y: { domain: rows, label: null, grid: true, tickSize: 0 },
    marks: [Plot.dot(points, { x: 'ms', y: 'row', ...dot }), legend],
  });
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  svg.setAttribute('style', 'background: white; color: black; font-size: 12px');
  return `${svg}\n`;
}
