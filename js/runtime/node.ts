// Node, Bun and Deno. Their modules are not imported, since bundlers would try to resolve them.

export interface NodeWorker {
  postMessage(message: unknown): void;
  on(event: 'error', listener: () => void): void;
  unref(): void;
  terminate(): void;
}

export interface NodeBuffer {
  prototype: { fill: (this: Uint8Array, source: Uint8Array, start: number, end: number) => void };
  from(text: string, encoding: 'base64'): Uint8Array;
  allocUnsafeSlow(bytes: number): Uint8Array<ArrayBuffer>;
}

interface NodeModules {
  'node:buffer': { Buffer: NodeBuffer };
  'node:os': { availableParallelism(): number };
  'node:worker_threads': { Worker: new (source: string, options: object) => NodeWorker };
  'node:zlib': { gunzipSync(bytes: Uint8Array): Uint8Array<ArrayBuffer> };
}

/** Undefined in a browser. */
export function nodeModule<Name extends keyof NodeModules>(
  name: Name,
): NodeModules[Name] | undefined {
  type Host = { process?: { getBuiltinModule?(name: Name): NodeModules[Name] } };
  return (globalThis as Host).process?.getBuiltinModule?.(name);
}
