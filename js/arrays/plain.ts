import { describe, rangeError } from '../errors.js';
import { uninitializedBuffer } from '../runtime/buffers.js';
import type { CellType, TypedArray } from './dtype.js';
import { cellCount, type Operand } from './operand.js';
import type { PlainArray } from './types.js';

function allocate(op: string, type: CellType, shape: readonly number[]): TypedArray {
  const cells = cellCount(shape);
  try {
    const raw = uninitializedBuffer(cells * type.Data.BYTES_PER_ELEMENT);
    return raw ? new type.Data(raw, 0, cells) : new type.Data(cells);
  } catch {
    throw rangeError(
      op,
      `out of memory: the host has no room for a result of shape ${describe(shape)}`,
    );
  }
}

/** An uninitialised plain array, and its operand. */
export function createPlain(
  op: string,
  type: CellType,
  shape: readonly number[],
): [PlainArray, Operand] {
  const data = allocate(op, type, shape);
  const array = { data, shape: [...shape] };
  // float16 bits must not pass for uint16 in the next operation.
  if (type.dtype === 'float16') Object.defineProperty(array, 'type', { value: 'float16' });
  const { buffer, byteLength } = data;
  return [array, { form: 'plain', type, shape, buffer, byteOffset: 0, byteLength }];
}
