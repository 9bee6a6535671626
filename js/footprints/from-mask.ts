import { toOperand } from '../arrays/adapter.js';
import type { TypedArray } from '../arrays/dtype.js';
import { cellCount, type Operand } from '../arrays/operand.js';
import type { ArrayInput } from '../arrays/types.js';
import { describe, rangeError, typeError } from '../errors.js';
import { checkOptions, integerList } from '../options.js';
import { heap } from '../runtime/memory.js';
import { checkMaskSize, Footprint } from './footprint.js';
import { Slabs } from './slabs.js';

export interface FootprintOptions {
  /** The `[row, column]` of the mask that lies on the cell being computed. Default: the middle. */
  origin?: ArrayLike<number>;
  /** A height for each cell, in an array of the mask's shape. Those outside the mask are ignored. */
  heights?: ArrayInput;
}

/** Too little to carry any finite cell to infinity. */
const MAX_HEIGHT = 1e30;

/** @internal */
export function checkHeight(op: string, name: string, height: number): number {
  if (Math.abs(height) <= MAX_HEIGHT) return height;
  throw rangeError(op, `${name} must be finite and from -1e30 to 1e30, but got ${height}`);
}

/** The cells of a 2-D array, or of a picture with one channel. */
function readPlane(name: string, value: unknown): { cells: TypedArray; shape: [number, number] } {
  const { type, shape, buffer, byteOffset, byteLength, form }: Operand = toOperand(
    'footprint',
    name,
    value,
  );
  if (shape.length !== 2 && !(form === 'picture' && shape[2] === 1)) {
    throw rangeError(
      'footprint',
      `${name} has shape ${describe(shape)}, but must be [height, width]`,
    );
  }
  if (type.dtype === 'float16')
    throw typeError('footprint', `${name} is float16; convert it to float32`);
  checkMaskSize('footprint', shape[0]!, shape[1]!);
  // A copy, since bytes that are read as a wider type need not be aligned.
  const bytes = new Uint8Array(
    buffer ?? heap(byteOffset + byteLength).buffer,
    byteOffset,
    byteLength,
  ).slice();
  return { cells: new type.Data(bytes.buffer, 0, cellCount(shape)), shape: [shape[0]!, shape[1]!] };
}

function readOrigin(value: unknown, shape: [number, number]): [number, number] {
  const origin = integerList('footprint', 'origin', value);
  if (origin.length !== 2 || origin.some((at, axis) => at < 0 || at >= shape[axis]!)) {
    throw rangeError(
      'footprint',
      `origin is ${describe(origin)}, but must be a [row, column] within the mask's shape ${describe(shape)}`,
    );
  }
  return origin as [number, number];
}

/** The non-zero cells of a `[height, width]` array of any dtype. */
export function footprint(mask: ArrayInput, options: FootprintOptions = {}): Footprint {
  checkOptions('footprint', options, ['origin', 'heights']);
  const { cells, shape } = readPlane('mask', mask);
  const [height, width] = shape;
  const levels = options.heights === undefined ? undefined : readPlane('heights', options.heights);
  if (levels && (levels.shape[0] !== height || levels.shape[1] !== width)) {
    throw rangeError(
      'footprint',
      `heights has shape ${describe(levels.shape)}, but must have the mask's shape ${describe(shape)}`,
    );
  }

  const slabs = new Slabs();
  const heights = new Float64Array(levels ? cells.length : 0);
  let count = 0;
  for (let at = 0, begin = 0; at < cells.length; at++) {
    const cell = Number(cells[at]);
    if (Number.isNaN(cell))
      throw rangeError('footprint', 'mask holds NaN, which is neither in nor out; use 0 or 1');
    if (cell === 0) continue;
    const col = at % width;
    if (col === 0 || !cells[at - 1]) begin = col;
    if (col === width - 1 || !cells[at + 1]) slabs.add((at - col) / width, begin, col + 1);
    if (levels) heights[count++] = checkHeight('footprint', 'heights', Number(levels.cells[at]));
  }
  if (slabs.isEmpty)
    throw rangeError('footprint', 'mask has no non-zero cell, but a footprint needs one');
  const origin = options.origin === undefined ? undefined : readOrigin(options.origin, shape);
  return Footprint.of({ height, width, slabs, origin, heights: heights.subarray(0, count) });
}
