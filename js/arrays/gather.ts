// Copies a strided array into row-major order. Its cells lie outside wasm memory, and may be few
// among many, so this is done before the crossing.
import type { TypedArray } from './dtype.js';
import { cellCount } from './operand.js';
import type { Strided } from './strided.js';

type Words = Uint8Array | Uint16Array | Uint32Array;

/** `from` and `to` are steps in words. A tile spans `tile` of the axis's `length`. */
interface Axis {
  length: number;
  from: number;
  to: number;
  tile: number;
}

/** A tile's source and copy stay in the nearest cache, however the axes are permuted. */
const TILE_WORDS = 4096;

/** From this length, adjacent words are copied faster by `set` than one by one. */
const LONG_RUN = 64;

/** The axes, outermost first, without those of length 1 and with evenly stepping ones merged. */
function mergedAxes(shape: readonly number[], stride: readonly number[]): Axis[] {
  const axes: Axis[] = [];
  for (let i = shape.length - 1, to = 1; i >= 0; to *= shape[i--]!) {
    const [length, from, inner] = [shape[i]!, stride[i]!, axes[0]];
    if (inner && from === inner.from * inner.length) inner.tile = inner.length *= length;
    else if (length > 1) axes.unshift({ length, from, to, tile: length });
  }
  return axes;
}

/** Shrinks the tile until it fits the cache, and puts its longest axis innermost. */
function chooseTile(axes: Axis[]): void {
  const last = axes.at(-1)!;
  if (last.from === 1 && last.length >= LONG_RUN) return;
  const byTile = (a: Axis, b: Axis) => a.tile - b.tile;
  while (cellCount(axes.map(({ tile }) => tile)) > TILE_WORDS) {
    // An axis that strides further, on both sides, than another long one gains nothing from tiling.
    const idle = axes.find(
      (a) =>
        a.tile > 1 &&
        axes.some((b) => b.tile >= LONG_RUN && b.to < a.to && Math.abs(b.from) < Math.abs(a.from)),
    );
    const axis = idle ?? axes.reduce((a, b) => (byTile(a, b) >= 0 ? a : b));
    axis.tile = Math.ceil(axis.tile / 2);
  }
  axes.sort(byTile);
}

function copyRun(source: Words, from: number, copy: Words, to: number, axis: Axis, count: number) {
  const [fromStep, toStep] = [axis.from, axis.to];
  if (fromStep === 1 && toStep === 1 && count >= LONG_RUN) {
    return copy.set(source.subarray(from, from + count), to);
  }
  for (; count > 0; count--, from += fromStep, to += toStep) copy[to] = source[from]!;
}

/** A row-major copy of the cells, bit for bit, of an array that is not contiguous. */
export function gather(data: TypedArray, { shape, stride, offset }: Strided): ArrayBuffer {
  const size = data.BYTES_PER_ELEMENT;
  // As unsigned words, since a NaN that passes through a number may lose its payload.
  const Class = size === 1 ? Uint8Array : size === 2 ? Uint16Array : Uint32Array;
  const words = size / Class.BYTES_PER_ELEMENT;
  const source = new Class(data.buffer as ArrayBuffer, data.byteOffset, data.length * words);
  const copy = new Class(cellCount(shape) * words);
  const axes = mergedAxes([...shape, words], [...stride.map((step) => step * words), 1]);
  chooseTile(axes);

  const counts = axes.map(() => 0);
  const copyTile = (depth: number, from: number, to: number): void => {
    const [axis, count] = [axes[depth]!, counts[depth]!];
    if (depth === axes.length - 1) return copyRun(source, from, copy, to, axis, count);
    for (let i = 0; i < count; i++) copyTile(depth + 1, from + i * axis.from, to + i * axis.to);
  };
  const copyTiles = (depth: number, from: number, to: number): void => {
    const axis = axes[depth];
    if (!axis) return copyTile(0, from, to);
    for (let i = 0; i < axis.length; i += axis.tile) {
      counts[depth] = Math.min(axis.tile, axis.length - i);
      copyTiles(depth + 1, from + i * axis.from, to + i * axis.to);
    }
  };
  copyTiles(0, offset * words, 0);
  return copy.buffer;
}
