// The entry point `tensormorph/tfjs`.
import { describe, typeError } from './errors.js';
import { init } from './init.js';
import type { Library, TensorFlow, TfPad, TfSteps, TfTensor } from './tfjs/api.js';
import { replaceKernels } from './tfjs/kernels.js';
import { canServe, Layer } from './tfjs/layer.js';

export type { TensorFlow, TfPad, TfSteps, TfTensor };

function library(op: string, tf: TensorFlow): Library {
  if (typeof (tf as Partial<Library> | undefined)?.getKernel === 'function') return tf as Library;
  throw typeError(op, `tf is ${describe(tf)}; pass the module: import * as tf from '...'`);
}

/**
 * Makes `tf.dilation2d` and its gradients run on this package, on the cpu and wasm backends that
 * have been imported, whether or not one is set yet. It calls `init`, and is safe to call again.
 *
 * @returns A function that puts TensorFlow.js's own kernels back.
 */
export async function registerKernels(tf: TensorFlow): Promise<() => void> {
  const checked = library('registerKernels', tf);
  await init();
  return replaceKernels(checked);
}

/**
 * The counterpart of `tf.dilation2d`, with the same arguments after `tf`, and differentiable in `x`
 * and `filter`. It runs on any backend, once `init` or `registerKernels` has finished.
 */
export function erosion2d<T extends TfTensor>(
  tf: TensorFlow,
  x: T,
  filter: TfTensor,
  strides: TfSteps,
  pad: TfPad,
  dilations: TfSteps = 1,
): T {
  const op = 'erosion2d';
  const lib = library(op, tf);
  const tracked = (result: TfTensor) => lib.engine().makeTensorFromTensorInfo(result);
  const layerOf = (tensors: [TfTensor, TfTensor]) =>
    new Layer(lib, lib.backend(), op, ...tensors, { strides, pad, dilations });
  const erode = lib.customGrad((x, filter, save) => {
    if (!canServe(x, filter)) {
      const got = `x is ${x.dtype} and filter is ${filter.dtype}`;
      throw typeError(op, `${got}, but both must be float32 or both int32`);
    }
    const value = tracked(layerOf([x, filter]).forward());
    save([x, filter]);
    const gradFunc = (dy: TfTensor, saved: [TfTensor, TfTensor]) => {
      const layer = layerOf(saved);
      return [tracked(layer.inputGradient(dy)), tracked(layer.filterGradient(dy))];
    };
    return { value, gradFunc };
  });
  const toTensor = (value: unknown) => (value instanceof lib.Tensor ? value : lib.tensor(value));
  return lib.tidy(() => erode(toTensor(x), toTensor(filter))) as T;
}
