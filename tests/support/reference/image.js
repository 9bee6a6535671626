import { Footprint } from 'tensormorph';
import { cellCount } from '../arrays.js';
import * as read from './arguments.js';
import { offsetsOf } from './footprints.js';
import { borderSource, PAD_MODES } from './layout.js';

const { array, integer, need, oneOf, options } = read;

export const BORDERS = ['ignore', ...PAD_MODES];

/** The lowest and highest result of each dtype. */
export const IMAGE_RANGES = {
  uint8: [0, 255],
  uint16: [0, 65535],
  int16: [-32768, 32767],
  int32: [-(2 ** 31), 2 ** 31 - 1],
  float32: [-Infinity, Infinity],
  float64: [-Infinity, Infinity],
};

/** Each cell's `[dy, dx, height]`. */
function cellsOf(footprint, isSignal) {
  if (typeof footprint === 'number') {
    const shape = [isSignal ? 1 : footprint, integer(footprint, 1)];
    need(cellCount(shape) <= 2 ** 24);
    if (cellCount(shape) > 2 ** 14) throw new read.TooLarge();
    const data = new Uint8Array(cellCount(shape)).fill(1);
    footprint = { mask: { data, shape }, origin: shape.map((n) => n >> 1) };
  } else need(footprint instanceof Footprint);
  return offsetsOf(footprint);
}

function layoutOf(shape, axes) {
  const rank = shape.length;
  need(rank >= 1 && (axes !== undefined || rank <= 3));
  if (axes === undefined && rank === 1) return [1, shape[0], 1];
  const [first, second] = read
    .list(axes === undefined ? [0, 1] : axes, 2)
    .map((axis) => (integer(axis, -rank, rank - 1) + rank) % rank);
  need(second === first + 1);
  return [shape[first], shape[second], cellCount(shape.slice(second + 1)), rank - second - 1];
}

const STEPS = {
  dilate: (x, dilated) => dilated(x),
  erode: (x, _, eroded) => eroded(x),
  opening: (x, dilated, eroded) => dilated(eroded(x)),
  closing: (x, dilated, eroded) => eroded(dilated(x)),
  morphGradient: (x, dilated, eroded) => minus(dilated(x), eroded(x)),
  topHat: (x, dilated, eroded) => minus(x, dilated(eroded(x))),
  blackHat: (x, dilated, eroded) => minus(eroded(dilated(x)), x),
};

const minus = (a, b) => (i) => a(i) - b(i);

export const IMAGE_OPERATIONS = Object.keys(STEPS);

/** The function from a cell's index to its result in float64, before rounding and clamping. */
export function exactCells(op, image, footprint, settings) {
  const chosen = options(settings, ['border', 'value', 'axes', 'alpha', 'out']);
  const { border = 'ignore', alpha = 'filter' } = chosen;
  const { data, shape, dtype } = array(image);
  oneOf(border, BORDERS);
  const [lowest, highest] = IMAGE_RANGES[oneOf(dtype, Object.keys(IMAGE_RANGES))];
  const value = read.cell(chosen.value, dtype);
  const outside = border === 'constant' ? value : NaN;
  const [height, width, depth, channelAxes] = layoutOf(shape, chosen.axes);
  const cells = cellsOf(footprint, shape.length === 1);
  const keeps = oneOf(alpha, ['keep', 'filter']) === 'keep';
  need(!keeps || shape.length <= 2 || channelAxes === 1);

  const step = (sign) => (source) => {
    const known = new Map();
    return (index) => {
      if (known.has(index)) return known.get(index);
      const pixel = Math.floor(index / depth);
      const [y, x] = [Math.floor(pixel / width) % height, pixel % width];
      let best = NaN;
      for (const [dy, dx, level] of cells) {
        const i = borderSource(y - sign * dy, height, border);
        const j = borderSource(x - sign * dx, width, border);
        const cell = i < 0 || j < 0 ? outside : source(index + ((i - y) * width + j - x) * depth);
        if (Number.isNaN(best) || sign * cell + level > best) best = sign * cell + level;
      }
      const empty = read.isFloat(dtype) ? NaN : sign > 0 ? lowest : highest;
      known.set(index, Number.isNaN(best) ? empty : sign * best);
      return known.get(index);
    };
  };
  const filtered = STEPS[op]((i) => data[i], step(1), step(-1));
  const isKept = (i) => keeps && (depth === 2 || depth === 4) && i % depth === depth - 1;
  return (i) => (isKept(i) ? data[i] : filtered(i));
}

const roundToEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

export const imageOperations = Object.fromEntries(
  IMAGE_OPERATIONS.map((op) => [
    op,
    (image, footprint, settings) => {
      const exact = exactCells(op, image, footprint, settings);
      const { shape, dtype } = array(image);
      const [lowest, highest] = IMAGE_RANGES[dtype];
      const round = read.isFloat(dtype) ? Number : roundToEven;
      const result = read.into(settings?.out, read.zeros(dtype, shape));
      for (let i = 0; i < result.data.length; i++) {
        result.data[i] = Math.min(Math.max(round(exact(i)), lowest), highest);
      }
      return result;
    },
  ]),
);
