// Lets C++ have long runs copied from one plain array to another, without a way through wasm memory.
import type { Operand } from '../arrays/operand.js';
import { createPlain } from '../arrays/plain.js';
import { run } from '../run.js';
import { call } from '../runtime/call.js';
import type { Kernels } from '../runtime/loader.js';

/** Mover in src/layout/direct_copy.h. */
type Mover = (
  to: number,
  toPitch: number,
  from: number,
  fromPitch: number,
  rows: number,
  bytes: number,
) => void;

/** No smaller input has a move that is worth it: kLargeMove in src/layout/direct_copy.cc. */
const LARGE_MOVE = 32 * 1024;

/** As `run`. `kernel` gets a `Mover` where the input is plain and the result a new plain array. */
export function runMoving<R>(
  op: string,
  lists: (readonly number[])[],
  input: Operand,
  out: unknown,
  kernel: (kernels: Kernels, move?: Mover) => number,
): R {
  const { buffer, byteOffset, byteLength, form, type } = input;
  if (out !== undefined || !buffer || form === 'tensor' || byteLength < LARGE_MOVE) {
    return run({ op, lists, inputs: [input], kernel }, out);
  }
  let result: unknown;
  let target: Uint8Array;
  const move: Mover = (to, toPitch, from, fromPitch, rows, bytes) => {
    for (let row = 0; row < rows; row++) {
      target.set(
        new Uint8Array(buffer, byteOffset + from + row * fromPitch, bytes),
        to + row * toPitch,
      );
    }
  };
  call({ op, lists, inputs: [input], kernel: (k) => kernel(k, move) }, (shape) => {
    const [array, operand] = createPlain(type, shape);
    result = array;
    target = new Uint8Array(operand.buffer!);
    return operand;
  });
  return result as R;
}
