// What scripts/lib/package.mjs makes of Emscripten's output.

declare module '*/kernels.wasm.gz' {
  const base64: string;
  export default base64;
}

declare module '*/kernels.worker.txt' {
  const source: string;
  export default source;
}

declare module '*/kernels.main.js' {
  /** Runs the generated script, which fills `Module` and starts threads by `new Worker()`. */
  export default function runGlue(Module: object, Worker: new () => object, window?: object): void;
}
