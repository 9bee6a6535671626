import * as tensormorph from 'tensormorph';
import { expect, test } from 'vitest';
import { arrayOf, expectSameArray, randomArray } from '../support/arrays.js';

const { dilation2d, dilation2dGrad, init } = tensormorph;

test.each([
  [[1, 500, 700, 1], [3, 3], {}],
  [[300, 9, 11, 3], [3, 3], {}],
  [[1, 40, 40, 2], [31, 31], {}],
  [[3, 150, 130, 5], [4, 3], { strides: [2, 3] }],
  [[2, 120, 140, 4], [5, 5], { rates: [3, 2], padding: 'valid' }],
  [[2, 30, 30, 64], [3, 3], {}],
])(
  'gradients of %j by %j with %j have the same bits on any threads',
  async (shape, taps, options) => {
    for (const dtype of ['float32', 'float64']) {
      const [input, filter] = [shape, [...taps, shape[3]]].map((s, i) => randomArray(dtype, s, i));
      await init({ threads: 1 });
      const gradOutput = randomArray(dtype, dilation2d(input, filter, options).shape, 2);
      for (const op of ['dilation2dGrad', 'erosion2dGrad']) {
        let first;
        for (const threads of [1, 2, 5]) {
          await init({ threads });
          const got = tensormorph[op](input, filter, gradOutput, options);
          first ??= got;
          for (const key in got) expectSameArray(got[key], first[key]);
        }
      }
    }
  },
);

test('a float32 filter gradient over 20 million cells is right to 1e-5', async () => {
  await init({ threads: 2 });
  const shape = [4000, 5000, 1];
  const gradOutput = randomArray('float32', shape, 1, 0.5, 1);
  const filter = arrayOf('float32', [3, 3, 1], (tap) => (tap === 4 ? 1 : 0));
  const { data } = dilation2dGrad(gradOutput, filter, gradOutput, { wrt: 'filter' }).filter;
  const sum = gradOutput.data.reduce((total, term) => total + term);
  expect(Math.abs(data[4] / sum - 1)).toBeLessThan(1e-5);
});
