// Memory for large plain results. Getting it can take longer than computing what goes in it.
import { nodeModule } from './node.js';

/** Below this, a buffer is cleared sooner than Node's function is looked up. */
const LARGE_BYTES = 64 * 1024;

/** Just below the largest block after which glibc raises its thresholds. */
const HINT_BYTES = 32 * 1024 * 1024 - 64 * 1024;

let hinted = false;

/** A buffer that is not cleared, where the host has such; its user must write every byte. */
export function uninitializedBuffer(bytes: number): ArrayBuffer | undefined {
  const Buffer = bytes >= LARGE_BYTES ? nodeModule('node:buffer')?.Buffer : undefined;
  // In a sandbox such as Jest's, Node's buffers would belong to another realm.
  if (!Buffer || !(Buffer.prototype instanceof Uint8Array)) return undefined;
  if (!hinted) {
    // glibc hands freed memory back to the system beyond twice the largest block that it has seen
    // freed, and every page then faults again: 3 ms for an 8 MB result, against 0.4 ms to fill it.
    // Once it has seen this block, which is never touched, it keeps up to 64 MB for reuse.
    Buffer.allocUnsafeSlow(HINT_BYTES);
    hinted = true;
  }
  return Buffer.allocUnsafeSlow(bytes).buffer;
}
