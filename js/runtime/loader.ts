import type { MainModule } from '../../build/wasm/kernels.js';
import runGlue from '../../build/wasm/kernels.main.js';
import wasmBase64 from '../../build/wasm/kernels.wasm';
import { createMemory } from './memory.js';
import { workerClass } from './workers.js';

/** The functions that bindings/ exports. */
export type Kernels = MainModule;

/** What bindings/host.js calls. A slot counts a call's arrays: its inputs, then its results. */
export interface Host {
  result(slot: number): boolean;
  read(slot: number, offset: number, bytes: number, to: number): void;
  write(slot: number, offset: number, bytes: number, from: number): void;
}

/** The smallest module that needs SIMD: it declares a function type that returns a v128. */
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123];

function decodeWasm(): Uint8Array<ArrayBuffer> {
  const text = atob(wasmBase64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

export async function loadKernels(host: Host, onWorkersFailed: () => void): Promise<Kernels> {
  if (!globalThis.WebAssembly?.validate(new Uint8Array(SIMD_PROBE))) {
    throw new Error('init: tensormorph needs WebAssembly SIMD, which this host does not have');
  }
  const compiled = await WebAssembly.compile(decodeWasm());
  return new Promise((resolve, reject) => {
    const module = {
      host,
      wasmMemory: createMemory(),
      instantiateWasm(
        imports: WebAssembly.Imports,
        receive: (instance: WebAssembly.Instance, compiled: WebAssembly.Module) => void,
      ) {
        WebAssembly.instantiate(compiled, imports)
          .then((instance) => receive(instance, compiled))
          .catch(reject);
      },
      onRuntimeInitialized: () => resolve(module as unknown as Kernels),
    };
    runGlue(module, workerClass(onWorkersFailed));
  });
}
