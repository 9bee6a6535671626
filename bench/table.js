// Measures and prints a table: { title, rows: { name: problem }, columns, ratios }.
import { mean } from 'd3-array';
import { markdownTable } from 'markdown-table';
import { LONG_CALL } from './measure.js';

export const geometricMean = (values) => Math.exp(mean(values, Math.log));

/** Three significant digits, or a dash for what was not measured. */
export function figure(value) {
  if (typeof value === 'string') return value;
  return Number.isFinite(value) ? String(Number(value.toPrecision(3))) : '–';
}

/** A Markdown table, whose first row is its head. Columns of numbers are set to the right. */
export function grid(rows) {
  const align = rows[0].map((_, i) => (rows.some((row) => typeof row[i] === 'number') ? 'r' : 'l'));
  return markdownTable(
    rows.map((row) => row.map(figure)),
    { align },
  );
}

export const verdict = (met) => (met ? 'met' : '**missed**');

function targetRows({ title, every, mean, atMost }, values) {
  const [least, most, average] = [Math.min(...values), Math.max(...values), geometricMean(values)];
  return [
    every && [`${title}, worst row`, least, `≥ ${every}`, verdict(least >= every)],
    mean && [`${title}, mean`, average, `≥ ${mean}`, verdict(average >= mean)],
    atMost && [`${title}, worst row`, most, `≤ ${atMost}`, verdict(most <= atMost)],
  ].filter(Boolean);
}

/** The times, the ratios and the targets as Markdown. `results` is a list of `{ name, times }`. */
export function formatTable({ title, columns, ratios = [] }, results, complete = true) {
  const keys = Object.keys(columns).filter((key) => results.some(({ times }) => times[key]));
  const grids = [
    [
      ['Milliseconds', ...keys.map((key) => columns[key].title)],
      ...results.map(({ name, times }) => [name, ...keys.map((key) => times[key])]),
    ],
  ];
  const known = ratios
    .map((ratio) => {
      const all = results.map(({ times }) => ratio.of(times));
      return { ratio, all, values: all.filter(Number.isFinite) };
    })
    .filter(({ values }) => values.length > 0);
  const shown = known.filter(({ ratio }) => !ratio.hidden);
  if (shown.length > 0) {
    grids.push([
      ['Ratio of times', ...shown.map(({ ratio }) => ratio.title)],
      ...results.map(({ name }, row) => [name, ...shown.map(({ all }) => all[row])]),
      ...(results.length > 1
        ? [['Geometric mean', ...shown.map(({ values }) => geometricMean(values))]]
        : []),
    ]);
  }
  const targets = known.flatMap(({ ratio, values }) => targetRows(ratio, values));
  const head = [complete ? 'Target' : 'Target (these rows only)', 'Measured', 'Needed', 'Result'];
  if (targets.length > 0) grids.push([head, ...targets]);
  return [`### ${title}`, ...grids.map(grid)].join('\n\n');
}

/** Measures the rows that `session.wants`, prints the table, and returns the results. */
export async function runTable(table, session) {
  const results = [];
  for (const [name, problem] of Object.entries(table.rows)) {
    if (!session.wants(`${table.title}: ${name}`)) continue;
    const times = {};
    // In a single round, the first columns would pay for the memory that later ones reuse.
    for (let round = 0; round < session.flags.rounds; round++) {
      for (const [key, { vary, ...entry }] of Object.entries(table.columns)) {
        if (times[key] > LONG_CALL || times[key] === 'wrong') continue;
        const time = await session.measure(vary ? vary(problem) : problem, entry);
        times[key] = time > times[key] ? times[key] : time;
      }
    }
    results.push({ name, times });
  }
  const complete = results.length === Object.keys(table.rows).length;
  if (results.length > 0) session.print(formatTable(table, results, complete));
  return results;
}
