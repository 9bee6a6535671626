// A problem is plain data. Its family makes its inputs, binds the call, and has a naive reference:
// `cell(index)` is one cell of the forward result and takes about `cost` steps.
import { cellCount } from '../arrays.js';
import * as image from './image.js';
import * as layout from './layout.js';
import * as maxPlus from './max-plus.js';

export { image, layout, maxPlus };

export const isGradient = ({ op }) => op.endsWith('Grad');
export const forwardOf = (problem) => ({ ...problem, op: problem.op.replace(/Grad$/, '') });
export const gradientOf = (problem) => ({ ...problem, op: `${problem.op}Grad` });

export function familyOf(problem) {
  const { op } = forwardOf(problem);
  return [maxPlus, layout, image].find((family) => family.operations.includes(op));
}

/** The cells of the larger of input and output. */
export function cellsOf(problem) {
  return Math.max(cellCount(problem.shape), cellCount(familyOf(problem).outputShape(problem)));
}
