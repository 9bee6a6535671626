// Each gives what `offsetsOf` gives for the package's footprint.
import { array, integer, integers, need, options, TooLarge } from './arguments.js';

/** The `[dy, dx, height]` of a footprint's cells, in row-major order. */
export function offsetsOf({ mask, heights, origin }) {
  const width = mask.shape[1];
  return [...mask.data.keys()]
    .filter((i) => Number(mask.data[i]) !== 0)
    .map((i) => [
      Math.floor(i / width) - origin[0],
      (i % width) - origin[1],
      Number(heights?.data[i] ?? 0) + 0,
    ]);
}

function where(height, width, isIn, levelAt = () => 0) {
  need(integer(height, 1) * integer(width, 1) <= 2 ** 24);
  if (height * width > 2 ** 16) throw new TooLarge();
  const cells = [];
  for (let y = 0 - (height >> 1); y < height / 2; y++) {
    for (let x = 0 - (width >> 1); x < width / 2; x++) {
      if (isIn(y, x)) cells.push([y, x, levelAt(y, x) + 0]);
    }
  }
  return cells;
}

function radial(radius, isIn, levelAt) {
  need(Number.isFinite(radius) && radius >= 0);
  const side = 2 * Math.floor(radius) + 1;
  return where(side, side, isIn, levelAt);
}

export function rect(size = null) {
  const { height, width } = options(size, ['width', 'height']);
  return where(height, width, () => true);
}

export const cross = (size) => where(size, size, (y, x) => y === 0 || x === 0);
export const diamond = (r) => radial(r, (y, x) => Math.abs(y) + Math.abs(x) <= r);
export const disk = (r) => radial(r, (y, x) => y * y + x * x <= r * r);

export function ellipse(size = null) {
  const { height, width } = options(size, ['width', 'height']);
  return where(height, width, (y, x) => {
    const [ry, rx] = [height >> 1, width >> 1];
    return Math.abs(x) <= (ry && Math.round(rx * Math.sqrt(1 - (y / ry) ** 2)));
  });
}

export function ball(r, settings) {
  const { height = r } = options(settings, ['height']);
  need(Number.isFinite(height) && Math.abs(height) <= 1e30);
  const levelAt = (y, x) => (y || x ? height * (Math.sqrt(1 - (y * y + x * x) / (r * r)) - 1) : 0);
  return radial(r, (y, x) => y * y + x * x <= r * r, levelAt);
}

export function line(settings = null) {
  const { length, angle = 0 } = options(settings, ['length', 'angle']);
  need(Number.isFinite(angle) && integer(length, 1) <= 2 ** 24);
  if (length > 2 ** 12) throw new TooLarge();
  const radians = ((angle % 180) * Math.PI) / 180;
  const [up, right] = [Math.sin(radians), Math.cos(radians)];
  const round = (value) => Math.sign(value) * Math.round(Math.abs(value)) + 0;
  return Array.from({ length }, (_, step) => step - (length >> 1))
    .map((along) =>
      Math.abs(up) > Math.abs(right) + 1e-12
        ? [along, round((-along * right) / up), 0]
        : [round((-along * up) / right), along, 0],
    )
    .sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}

export function footprint(given, settings) {
  const [mask, chosen] = [array(given), options(settings, ['origin', 'heights'])];
  const { origin = mask.shape.map((n) => n >> 1) } = chosen;
  const heights = chosen.heights === undefined ? undefined : array(chosen.heights);
  need(mask.shape.length === 2 && !mask.data.some(Number.isNaN));
  need(!heights || heights.shape.join() === mask.shape.join());
  need(integers(origin, 2, 0).every((at, axis) => at < mask.shape[axis]));
  const cells = offsetsOf({ mask, heights, origin });
  need(cells.length > 0 && cells.every(([, , level]) => Math.abs(level) <= 1e30));
  return cells;
}
