import { ratio, tfjs, tfjsKernels } from '../columns.js';
import { gradientOf } from '../families/index.js';
import { rows } from './dilation.js';

const step = (column) => ({
  ...column,
  title: `step, ${column.title}`,
  training: true,
  vary: gradientOf,
});
const columns = { tfjsKernels, tfjs, ourStep: step(tfjsKernels), theirStep: step(tfjs) };

export const tables = [
  {
    title: 'dilation2d through the API of TensorFlow.js',
    rows,
    columns,
    ratios: [
      ratio(columns, 'tfjs', 'tfjsKernels', { mean: 20, title: 'forward gain' }),
      ratio(columns, 'theirStep', 'ourStep', { mean: 20, title: 'training step gain' }),
    ],
  },
];
