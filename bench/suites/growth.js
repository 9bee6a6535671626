import { copy, tensor } from '../columns.js';
import { gradientOf } from '../families/index.js';
import { rows as dilation } from './dilation.js';
import { rows as image } from './image.js';
import { gradientRows, rowsOf as layout } from './layout.js';
import { mapRows } from './rows.js';

const ALLOWED = 1.5;

/** Ten times the cells: 2.5 times the height and 4 times the width, or ten times a layout's batch. */
function enlarge(problem) {
  const { op, shape, args, filter } = problem;
  const factors = filter ? [1, 2.5, 4] : shape.length === 4 ? [10] : [2.5, 4];
  const scale = (length, axis) => length * (factors[axis] ?? 1);
  const larger = { ...problem, shape: shape.map(scale) };
  if (!op.startsWith('narrow')) return larger;
  const [axis, start, length] = args;
  return { ...larger, args: [axis, scale(start, axis), scale(length, axis)] };
}

const large = (column) => ({ ...column, title: `${column.title}, 10x cells`, vary: enlarge });
const columns = { tensor, copy, largeTensor: large(tensor), largeCopy: large(copy) };
const ours = (times) => times.largeTensor / times.tensor / 10;
const copies = (times) => times.largeCopy / times.copy / 10;

const ratios = [
  { title: 'time per cell', of: ours },
  { title: 'the same for the copy', of: copies },
  {
    title: `ours / the greater of ${ALLOWED} and the copy's`,
    of: (times) => ours(times) / Math.max(ALLOWED, copies(times)),
    atMost: 1,
  },
];

export const tables = Object.entries({
  dilation2d: dilation,
  dilation2dGrad: mapRows(dilation, gradientOf),
  layout: layout('float32'),
  'layout gradients': mapRows(gradientRows, gradientOf),
  'image morphology': image,
}).map(([family, rows]) => ({ title: `Growth: ${family}`, rows, columns, ratios }));
