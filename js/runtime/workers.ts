// Starts the workers that Emscripten's pthreads run on, with no file to host or bundler to configure.
import workerSource from '../../build/wasm/kernels.worker.txt';
import { nodeModule } from './node.js';

interface Port {
  postMessage(message: unknown): void;
  terminate(): void;
}

export function hostHasThreads(): boolean {
  return nodeModule('node:worker_threads') !== undefined || globalThis.crossOriginIsolated === true;
}

export function coreCount(): number {
  return (
    nodeModule('node:os')?.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1
  );
}

/** Each starts a worker, and calls `fail` or throws if the host refuses it. */
type Starter = (fail: () => void) => Port;

function startNodeWorker(fail: () => void): Port {
  // The generated script expects a Web Worker's globals.
  const source = `((self, WorkerGlobalScope, postMessage) => {
    const startWorker = () => self.startWorker();
    process.getBuiltinModule('node:worker_threads').parentPort.on('message', (data) => self.onmessage({ data }));
    ${workerSource}
  })({ name: 'em-pthread', location: {} }, true, () => {});`;
  // The process's own flags, from the command line or NODE_OPTIONS, are not for this script: a
  // preloaded module that calls `init` would start workers without end.
  const worker = new (nodeModule('node:worker_threads')!.Worker)(source, {
    eval: true,
    execArgv: [],
    env: {},
  });
  worker.on('error', fail);
  worker.unref();
  return worker;
}

let blobUrl: string | undefined;

function startBlobWorker(fail: () => void): Port {
  blobUrl ??= URL.createObjectURL(new Blob([workerSource], { type: 'text/javascript' }));
  return watched(new Worker(blobUrl, { name: 'em-pthread' }), fail);
}

/**
 * For pages whose content security policy forbids Blob workers. Bundlers know this very spelling.
 * One that does not copy the file leaves the URL beside the app's own files, hence the long name.
 */
function startFileWorker(fail: () => void): Port {
  return watched(
    new Worker(new URL('./tensormorph-worker.js', import.meta.url), { name: 'em-pthread' }),
    fail,
  );
}

function watched(worker: Worker, fail: () => void): Worker {
  worker.onerror = (event) => {
    event.preventDefault();
    worker.onerror = null;
    worker.terminate();
    fail();
  };
  return worker;
}

/**
 * Tries each kind of worker in turn. The generated script posts two messages and needs no answer, so
 * they can be posted again to the next kind. `giveUp` is called when no kind starts.
 */
class AnyWorker implements Port {
  readonly #starters: Starter[] = nodeModule('node:worker_threads')
    ? [startNodeWorker]
    : [startBlobWorker, startFileWorker];
  readonly #messages: unknown[] = [];
  readonly #giveUp: () => void;
  #port: Port | undefined;

  constructor(giveUp: () => void) {
    this.#giveUp = giveUp;
    this.#startNext();
  }

  postMessage(message: unknown): void {
    this.#messages.push(message);
    try {
      this.#port?.postMessage(message);
    } catch {
      this.#startNext();
    }
  }

  terminate(): void {
    this.#starters.length = 0;
    this.#port?.terminate();
  }

  #startNext(): void {
    this.#port = undefined;
    const start = this.#starters.shift();
    // Not at once: this may be running inside a call to wasm.
    if (!start) return queueMicrotask(this.#giveUp);
    try {
      this.#port = start(() => this.#startNext());
      for (const message of this.#messages) this.#port.postMessage(message);
    } catch {
      this.#startNext();
    }
  }
}

export interface Workers {
  /** What the generated script takes for `Worker`. */
  Worker: new () => Port;
  /** Ends the workers that it has not taken. */
  discard(): void;
}

/**
 * Node takes longer to start a worker than to load the module, so there `count` are started ahead
 * of it. In a browser that only slows `init`.
 */
export function startWorkers(count: number, giveUp: () => void): Workers {
  const length = nodeModule('node:worker_threads') ? count : 0;
  const started = Array.from({ length }, () => new AnyWorker(giveUp));
  function Worker(): Port {
    return started.pop() ?? new AnyWorker(giveUp);
  }
  return {
    Worker: Worker as unknown as Workers['Worker'],
    discard: () => started.splice(0).forEach((worker) => worker.terminate()),
  };
}
