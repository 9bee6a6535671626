// Stands in for TensorFlow.js's three dilation kernels.
import type { Kernel, Library, TfTensor } from './api.js';
import { canServe, Layer } from './layer.js';

const KERNELS: Record<string, (layer: Layer, dy: TfTensor) => TfTensor> = {
  Dilation2D: (layer) => layer.forward(),
  Dilation2DBackpropInput: (layer, dy) => layer.inputGradient(dy),
  Dilation2DBackpropFilter: (layer, dy) => layer.filterGradient(dy),
};

/** The kernel that each of ours has replaced. */
const originals = new WeakMap<Kernel, Kernel>();

function swap(tf: Library, kernel: Kernel): void {
  tf.unregisterKernel(kernel.kernelName, kernel.backendName);
  tf.registerKernel(kernel);
}

function replace(tf: Library, original: Kernel): Kernel {
  const serve = KERNELS[original.kernelName]!;
  const kernel: Kernel = {
    // With its `setupFunc`, so that the original is ready whenever the backend is.
    ...original,
    kernelFunc(call) {
      const { backend, attrs, inputs } = call;
      if (!canServe(inputs.x, inputs.filter, inputs.dy)) return original.kernelFunc(call);
      const layer = new Layer(tf, backend, 'dilation2d', inputs.x, inputs.filter, attrs);
      return serve(layer, inputs.dy);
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
