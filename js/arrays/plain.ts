import { uninitializedBuffer } from '../runtime/buffers.js';
import type { CellType } from './dtype.js';
import { cellCount, type Operand } from './operand.js';
import type { PlainArray } from './types.js';

/** An uninitialised plain array, and its operand. */
export function createPlain(type: CellType, shape: readonly number[]): [PlainArray, Operand] {
  const cells = cellCount(shape);
  const raw = uninitializedBuffer(cells * type.Data.BYTES_PER_ELEMENT);
  const data = raw ? new type.Data(raw, 0, cells) : new type.Data(cells);
  const array = { data, shape: [...shape] };
  // float16 bits must not pass for uint16 in the next operation.
  if (type.dtype === 'float16') Object.defineProperty(array, 'type', { value: 'float16' });
  const { buffer, byteLength } = data;
  return [array, { form: 'plain', type, shape, buffer, byteOffset: 0, byteLength }];
}
