// Stands in for TensorFlow.js's three dilation kernels.
import type { PlainArray } from '../arrays/types.js';
import type { Attributes, Kernel, KernelCall, Library, TfTensor } from './api.js';
import { canServe, Layer } from './layer.js';
import { fromPlain, toPlain } from './storage.js';

// TensorFlow.js asks for the input's gradient and then for the filter's, with the same attributes
// object. One search for the winners gives both, so the second, which is small, waits here.
const waiting = new WeakMap<Attributes, { dataIds: object[]; gradient: PlainArray }>();

function dataIdsOf({ inputs: { x, filter, dy } }: KernelCall): object[] {
  return [x.dataId, filter.dataId, dy.dataId];
}

const KERNELS: Record<string, (layer: Layer, call: KernelCall) => TfTensor> = {
  Dilation2D: (layer) => layer.forward(),

  Dilation2DBackpropInput(layer, call) {
    const { backend, attrs, inputs } = call;
    const [input, filter] = layer.backward(inputs.dy, 'both') as [TfTensor, TfTensor];
    waiting.set(attrs, { dataIds: dataIdsOf(call), gradient: toPlain(backend, filter) });
    backend.disposeData(filter.dataId);
    return input;
  },

  Dilation2DBackpropFilter(layer, call) {
    const found = waiting.get(call.attrs);
    waiting.delete(call.attrs);
    return found && dataIdsOf(call).every((dataId, i) => dataId === found.dataIds[i])
      ? fromPlain(call.backend, found.gradient)
      : layer.backward(call.inputs.dy, 'filter')[0]!;
  },
};

/** The kernel that each of ours has replaced. */
const originals = new WeakMap<Kernel, Kernel>();

function swap(tf: Library, kernel: Kernel): void {
  tf.unregisterKernel(kernel.kernelName, kernel.backendName);
  tf.registerKernel(kernel);
}

function replace(tf: Library, original: Kernel): Kernel {
  const kernel: Kernel = {
    // With its `setupFunc`, so that the original is ready whenever the backend is.
    ...original,
    kernelFunc(call) {
      const { backend, attrs, inputs } = call;
      if (!canServe(Object.values(inputs))) return original.kernelFunc(call);
      const layer = new Layer(tf, backend, 'dilation2d', inputs.x, inputs.filter, attrs);
      return KERNELS[original.kernelName]!(layer, call);
    },
  };
  originals.set(kernel, original);
  swap(tf, kernel);
  return kernel;
}

/** Replaces the kernels that are not ours already, and returns the function that undoes it all. */
export function replaceKernels(tf: Library): () => void {
  const ours = ['cpu', 'wasm']
    .flatMap((backend) => Object.keys(KERNELS).flatMap((name) => tf.getKernel(name, backend) ?? []))
    .map((kernel) => (originals.has(kernel) ? kernel : replace(tf, kernel)));
  if (ours.length === 0) {
    throw new Error("registerKernels: import TensorFlow.js's cpu or wasm backend first");
  }
  return () => {
    for (const kernel of ours) {
      const isInUse = tf.getKernel(kernel.kernelName, kernel.backendName) === kernel;
      if (isInUse) swap(tf, originals.get(kernel)!);
    }
  };
}
