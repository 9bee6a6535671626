import { disk } from './footprints/shapes.js';
import { topHat } from './image.js';
import { pad } from './layout.js';
import { dilation2d } from './max-plus.js';

/**
 * Runs the commonest operations on small blank arrays. Engines compile a wasm function at its first
 * call, and optimise it in the background once it has run for a while; this takes both out of the
 * user's first call, which may be the only one.
 */
export function warmUp(): void {
  const floats = { data: new Float32Array(128 * 128), shape: [128, 128, 1] };
  dilation2d(floats, { data: Float32Array.from({ length: 49 }, (_, i) => i), shape: [7, 7, 1] });
  const bytes = { data: new Uint8Array(floats.data.buffer), shape: [256, 256] };
  topHat(bytes, disk(7));
  topHat(bytes, 9);
  pad(bytes, [
    [1, 1],
    [1, 1],
  ]);
}
