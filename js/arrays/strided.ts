// scijs ndarrays, whose cells lie at `offset + sum(index * stride)`.
import { describe, rangeError } from '../errors.js';
import { integer, integerList } from '../options.js';
import type { CellType, TypedArray } from './dtype.js';
import { cellCount } from './operand.js';

export interface Strided {
  readonly shape: readonly number[];
  readonly stride: readonly number[];
  readonly offset: number;
}

/** Checks that every cell lies within `length` cells of data. */
export function readStrides(
  op: string,
  name: string,
  source: { stride?: unknown; offset?: unknown },
  shape: readonly number[],
  length: number,
): Strided {
  const offset = integer(op, `${name}.offset`, source.offset ?? 0);
  const stride =
    source.stride === undefined
      ? shape.map((_, axis) => cellCount(shape.slice(axis + 1)))
      : integerList(op, `${name}.stride`, source.stride);
  const reaches = stride.map((step, axis) => step * (shape[axis]! - 1));
  const first = reaches.reduce((sum, reach) => sum + Math.min(reach, 0), offset);
  const last = reaches.reduce((sum, reach) => sum + Math.max(reach, 0), offset);
  if (stride.length !== shape.length || (cellCount(shape) > 0 && (first < 0 || last >= length))) {
    throw rangeError(
      op,
      `${name} has shape ${describe(shape)}, stride ${describe(stride)} and offset ${offset}, ` +
        `which do not fit its data of ${length} cells`,
    );
  }
  return { shape, stride, offset };
}

export function isContiguous({ shape, stride }: Strided): boolean {
  return (
    cellCount(shape) === 0 ||
    shape.every((length, axis) => length === 1 || stride[axis] === cellCount(shape.slice(axis + 1)))
  );
}

/** A row-major copy of the cells, bit for bit, of an array that is not contiguous. */
export function gather(data: TypedArray, type: CellType, view: Strided): ArrayBuffer {
  const size = type.Data.BYTES_PER_ELEMENT;
  // As unsigned words, since a NaN that passes through a number may lose its payload.
  const Words = size === 1 ? Uint8Array : size === 2 ? Uint16Array : Uint32Array;
  const words = size / Words.BYTES_PER_ELEMENT;
  const from = new Words(data.buffer as ArrayBuffer, data.byteOffset, data.length * words);
  const to = new Words(cellCount(view.shape) * words);
  const axes = view.shape
    .map((length, axis) => ({ length, step: view.stride[axis]! * words }))
    .concat({ length: words, step: 1 })
    .filter(({ length }) => length > 1);
  let next = 0;
  const walk = (axis: number, at: number): void => {
    const { length, step } = axes[axis]!;
    if (axis + 1 < axes.length) {
      for (let i = 0; i < length; i++) walk(axis + 1, at + i * step);
    } else {
      const start = next;
      for (let i = 0; i < length; i++) to[start + i] = from[at + i * step]!;
      next += length;
    }
  };
  walk(0, view.offset * words);
  return to.buffer;
}
