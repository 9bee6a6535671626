// Copies bytes into and out of wasm memory.
import { nodeModule } from './node.js';

/** Below this, `set` is done before a call into Node has begun. */
const NATIVE_BYTES = 1024;

type Fill = (this: Uint8Array, source: Uint8Array, start: number, end: number) => void;

let fill: Fill | undefined;

/**
 * Where either side is shared memory, V8's `set` moves one word at a time. Node's `fill` is a
 * memcpy, four times as fast. Deno's is a loop in JavaScript.
 */
export function findNativeCopy(): void {
  fill = 'Deno' in globalThis ? undefined : nodeModule('node:buffer')?.Buffer.prototype.fill;
}

/** As `target.set(source, at)`, for bytes that do not overlap. */
export function copyInto(target: Uint8Array, at: number, source: Uint8Array): void {
  if (fill && source.length >= NATIVE_BYTES) fill.call(target, source, at, at + source.length);
  else target.set(source, at);
}
