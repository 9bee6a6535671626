// The axes that padToMultiple and cropTo work on.
import type { Operand } from '../arrays/operand.js';
import { describe, rangeError, typeError } from '../errors.js';
import { integerList } from '../options.js';

/** The option `axes` as indices from 0. By default, those of a signal, or height and width. */
export function chosenAxes(op: string, { shape, form }: Operand, axes: unknown): number[] {
  const rank = shape.length;
  if (axes === undefined) {
    if (rank < 3 || (rank === 3 && form !== 'dims')) return [0, 1].slice(0, rank);
    throw typeError(
      op,
      `input has shape ${describe(shape)}, so the option axes must name the axes to change, ` +
        'such as [-2, -1] for NCHW or [-3, -2] for NHWC',
    );
  }
  const given = integerList(op, 'axes', axes);
  const indices = given.map((axis) => (axis < 0 ? axis + rank : axis));
  if (indices.some((axis, i) => axis < 0 || axis >= rank || indices.indexOf(axis) !== i)) {
    throw rangeError(
      op,
      `axes is ${describe(given)}, but must name different axes of shape ${describe(shape)}`,
    );
  }
  return indices;
}

/** A list with an integer for each of `axes`. */
export function forEachAxis(op: string, name: string, value: unknown, axes: number[]): number[] {
  const items = integerList(op, name, value);
  if (items.length === axes.length) return items;
  throw rangeError(
    op,
    `${name} is ${describe(items)}, but needs one item for each of the axes ${describe(axes)}`,
  );
}
