// scijs ndarrays, whose cells lie at `offset + sum(index * stride)`.
import { describe, rangeError, typeError } from '../errors.js';
import { integer, integerList } from '../options.js';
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

/** Refuses other libraries' ways to state another order, which would pass a check of the length. */
export function checkRowMajor(
  op: string,
  name: string,
  { strides, fortranOrder }: { strides?: unknown; fortranOrder?: unknown },
  shape: readonly number[],
): void {
  if (strides === undefined && fortranOrder !== true) return;
  const stride = strides === undefined ? undefined : integerList(op, `${name}.strides`, strides);
  if (stride && isContiguous({ shape, stride, offset: 0 })) return;
  throw typeError(
    op,
    `${name} has ${stride ? `strides ${describe(stride)}` : 'fortranOrder'}, but an array that ` +
      'is not row-major must give its steps, in cells, as stride',
  );
}
