// Runs a request and gives its results the form that the user expects.
import { toOperand } from './arrays/adapter.js';
import type { CellType } from './arrays/dtype.js';
import { isSameShape, overlaps, type Operand } from './arrays/operand.js';
import { createPlain } from './arrays/plain.js';
import type { PlainArray } from './arrays/types.js';
import { describe, rangeError, typeError } from './errors.js';
import { call, copyOf, type Request } from './runtime/call.js';
import { Tensor } from './tensor.js';

type Created = [Tensor | PlainArray, Operand];

function create(op: string, type: CellType, shape: number[], inWasm: boolean): Created {
  return inWasm ? Tensor.create(op, type, shape) : createPlain(op, type, shape);
}

function discard([array]: Created): void {
  if (array instanceof Tensor) array.dispose();
}

/** New arrays for all the results, with the first input's dtype: `Tensor`s if it is one. */
export function runAll(request: Request): (Tensor | PlainArray)[] {
  const { type, form } = request.inputs[0]!;
  const results: Created[] = [];
  try {
    call(request, (shape) => {
      const result = create(request.op, type, shape, form === 'tensor');
      results.push(result);
      return result[1];
    });
  } catch (error) {
    results.forEach(discard);
    throw error;
  }
  return results.map((result) => result[0]);
}

/** The one result: `out` if that is given, else a new array as from `runAll`. */
export function run<R>(request: Request, out: unknown): R {
  if (out === undefined) return runAll(request)[0] as R;
  const { op, inputs } = request;
  const target = toOperand(op, 'out', out);
  let standIn: Created | undefined;
  try {
    call(request, (shape) => {
      checkOut(op, target, inputs[0]!.type, shape);
      if (!inputs.some((input) => overlaps(input, target))) return target;
      standIn = create(op, target.type, shape, target.buffer === undefined);
      return standIn[1];
    });
    if (standIn) call(copyOf(op, standIn[1]), () => target);
  } finally {
    if (standIn) discard(standIn);
  }
  return out as R;
}

function checkOut(op: string, out: Operand, type: CellType, shape: number[]): void {
  if (out.type.dtype !== type.dtype) {
    throw typeError(op, `out is ${out.type.dtype}, but the result is ${type.dtype}`);
  }
  if (!isSameShape(out.shape, shape)) {
    throw rangeError(
      op,
      `out has shape ${describe(out.shape)}, but the result has shape ${describe(shape)}`,
    );
  }
}
