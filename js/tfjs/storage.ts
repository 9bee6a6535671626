// Moves cells between a TensorFlow.js backend and the kernels.
import { toOperand } from '../arrays/adapter.js';
import { CELL_TYPES } from '../arrays/dtype.js';
import type { Operand } from '../arrays/operand.js';
import { createPlain } from '../arrays/plain.js';
import type { PlainArray } from '../arrays/types.js';
import { call, type Request } from '../runtime/call.js';
import type { Backend, TfTensor } from './api.js';

/** A float32 tensor where the backend keeps it. */
export function operandOf(op: string, backend: Backend, tensor: TfTensor): Operand {
  const { shape, dataId } = tensor;
  if (!backend.typedArrayFromHeap) {
    return toOperand(op, 'a tensor', { data: backend.readSync(dataId), shape });
  }
  const { byteOffset, byteLength } = backend.typedArrayFromHeap(tensor);
  return {
    form: 'plain',
    type: CELL_TYPES.float32,
    shape,
    // Allocating a result may grow the backend's heap, which detaches its old buffer.
    get buffer() {
      return backend.typedArrayFromHeap!(tensor).buffer;
    },
    byteOffset,
    byteLength,
  };
}

/** Runs a float32 request whose results are written straight into new tensors of the backend. */
export function runInto(backend: Backend, request: Request): TfTensor[] {
  const results: TfTensor[] = [];
  try {
    call(request, (shape) => {
      const [array, operand] = backend.typedArrayFromHeap
        ? []
        : createPlain(request.op, CELL_TYPES.float32, shape);
      const dataId = backend.write((array?.data as Float32Array) ?? null, shape, 'float32');
      const result = { dataId, shape, dtype: 'float32' };
      results.push(result);
      return operand ?? operandOf(request.op, backend, result);
    });
  } catch (error) {
    for (const { dataId } of results) backend.disposeData(dataId);
    throw error;
  }
  return results;
}

/** int32 becomes float64, which holds the sum of any two exactly. */
export function toPlain(backend: Backend, { dataId, shape, dtype }: TfTensor): PlainArray {
  const values = backend.readSync(dataId);
  return { data: dtype === 'int32' ? new Float64Array(values) : values, shape };
}

/** The reverse of `toPlain`. The backend may keep `data`. */
export function fromPlain(backend: Backend, { data, shape }: PlainArray): TfTensor {
  if (data instanceof Float32Array) {
    return { dataId: backend.write(data, shape, 'float32'), shape, dtype: 'float32' };
  }
  const saturate = (cell: number) => Math.min(Math.max(cell, -(2 ** 31)), 2 ** 31 - 1);
  const values = new Int32Array((data as Float64Array).map(saturate));
  return { dataId: backend.write(values, shape, 'int32'), shape, dtype: 'int32' };
}
