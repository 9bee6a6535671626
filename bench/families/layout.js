// { op, dtype, shape, args, options }, where `args` are the arguments after the input.
import { borderSource, randomArray, unravel } from '../arrays.js';

export const operations = ['pad', 'padAt', 'tile', 'narrow', 'slice'];

/** The `begin` and `size` of a `narrow` or a `slice`. */
export function rangesOf({ op, shape, args }) {
  if (op.startsWith('slice')) return args;
  const [axis, start, length] = args;
  return [shape.map(() => 0).with(axis, start), shape.with(axis, length)];
}

/** For each axis of the output, its length and the input position (-1: none) that each one shows. */
export function axesOf(problem) {
  const { op, shape, args, options: { mode = 'constant' } = {} } = problem;
  return shape.map((length, axis) => {
    switch (op.replace(/Grad$/, '')) {
      case 'pad': {
        const [before, after] = args[0][axis];
        const source = (i) => borderSource(mode, i - before, length);
        return { length: before + length + after, source };
      }
      case 'padAt': {
        const [index, count] = axis === args[0] ? args.slice(1) : [0, 0];
        const source = (i) => (i < index ? i : i < index + count ? -1 : i - count);
        return { length: length + count, source };
      }
      case 'tile':
        return { length: length * args[0][axis], source: (i) => i % length };
      default: {
        const [begin, size] = rangesOf(problem);
        return { length: size[axis], source: (i) => begin[axis] + i };
      }
    }
  });
}

export const outputShape = (problem) => axesOf(problem).map((axis) => axis.length);

export const inputs = ({ shape, dtype }) => [randomArray(shape, dtype, 1)];

export function bind(api, { op, shape, args, options }) {
  const last = options ? [options] : [];
  return op.endsWith('Grad')
    ? (gradOutput) => api[op](shape, ...args, gradOutput, ...last)
    : (input) => api[op](input, ...args, ...last);
}

export function reference(problem, [{ data, shape }]) {
  const axes = axesOf(problem);
  const cell = (index) => {
    const sources = unravel(index, outputShape(problem)).map((i, axis) => axes[axis].source(i));
    if (sources.includes(-1)) return problem.options?.value ?? 0;
    return Number(data[sources.reduce((offset, i, axis) => offset * shape[axis] + i, 0)]);
  };
  return { cell, cost: 1 };
}
