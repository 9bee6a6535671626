import type { CellType } from './dtype.js';
import { cellCount, type Operand } from './operand.js';
import type { PlainArray } from './types.js';

/** A new plain array, and its operand. */
export function createPlain(type: CellType, shape: readonly number[]): [PlainArray, Operand] {
  const data = new type.Data(cellCount(shape));
  const array = { data, shape: [...shape] };
  // float16 bits must not pass for uint16 in the next operation.
  if (type.dtype === 'float16') Object.defineProperty(array, 'type', { value: 'float16' });
  const { buffer, byteLength } = data;
  return [array, { form: 'plain', type, shape, buffer, byteOffset: 0, byteLength }];
}
