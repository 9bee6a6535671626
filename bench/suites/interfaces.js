import { bigdl, picture, plain, tensor, tfjsKernels } from '../columns.js';
import { rows as dilation } from './dilation.js';
import { rows as image } from './image.js';
import { rowsOf as layout } from './layout.js';

const weighted = dilation['1x512x512x3, 5x5'];

/** For a picture, a filter of zeros is a rectangle. */
function asImage(problem) {
  if (!problem.flat) return problem;
  const {
    dtype,
    shape,
    filter: [height, width],
  } = problem;
  return { op: 'dilate', dtype, shape: shape.slice(1), footprint: ['rect', { width, height }] };
}

export const tables = [
  {
    title: 'One job through each interface',
    rows: {
      'float32 512x512x3, flat 5x5 dilation': { ...weighted, flat: true },
      'float32 512x512x3, weighted 5x5 dilation': weighted,
      'RGBA 1080x1920, closing, rect 5': image['RGBA closing, rect 5'],
      'float32 1080x1920x3, pad 16': layout('float32')['1080x1920x3 pad 16'],
    },
    columns: { tensor, plain, picture: { ...picture, vary: asImage }, bigdl, tfjsKernels },
  },
];
