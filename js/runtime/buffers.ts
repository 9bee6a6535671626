// The memory of plain arrays. Getting it and copying it can take longer than computing what goes in
// it, and Node's `Buffer` does both faster than the language does.
import { nodeModule, type NodeBuffer } from './node.js';

/** Below this, `set` is done before a call into Node has begun. */
const LONG_COPY_BYTES = 1024;

/** glibc maps a block apart from its heap from twice this size on. */
const LARGE_BYTES = 64 * 1024;

/** Just below the largest block after which glibc raises its thresholds. */
const HINT_BYTES = 32 * 1024 * 1024 - 64 * 1024;

let allocator: NodeBuffer | undefined;
let fill: NodeBuffer['prototype']['fill'] | undefined;
let hinted = false;

export function findNodeBuffer(): void {
  // Deno's is written in JavaScript.
  const Buffer = 'Deno' in globalThis ? undefined : nodeModule('node:buffer')?.Buffer;
  fill = Buffer?.prototype.fill;
  // In a sandbox such as Jest's, Node's buffers would belong to another realm.
  allocator = Buffer?.prototype instanceof Uint8Array ? Buffer : undefined;
}

/** It may not be cleared, so its user must write every byte. */
export function uninitializedBuffer(bytes: number): ArrayBuffer {
  if (!allocator) return new ArrayBuffer(bytes);
  if (!hinted && bytes >= LARGE_BYTES) {
    // glibc hands freed memory back to the system beyond twice the largest block that it has seen
    // freed, and every page then faults again: 3 ms for an 8 MB result, against 0.4 ms to fill it.
    // Once it has seen this block, which is never touched, it keeps up to 64 MB for reuse.
    allocator.allocUnsafeSlow(HINT_BYTES);
    hinted = true;
  }
  return allocator.allocUnsafeSlow(bytes).buffer;
}

/**
 * As `target.set(source, at)`, for bytes that do not overlap. Where either side is shared memory,
 * V8's `set` moves a word at a time; `fill` is a memcpy, four times as fast.
 */
export function copyInto(target: Uint8Array, at: number, source: Uint8Array): void {
  if (fill && source.length >= LONG_COPY_BYTES) fill.call(target, source, at, at + source.length);
  else target.set(source, at);
}
