// Large plain results are not cleared beforehand, and long runs skip wasm memory.
import { init, narrowGrad, pad, Tensor } from 'tensormorph';
import { beforeAll, expect, test } from 'vitest';
import { arrayOf, expectSameArray, randomArray } from '../support/arrays.js';

beforeAll(() => init());

const image = randomArray('float32', [40, 3000], 1);
const paddings = [
  [3, 2],
  [5, 4],
];

test.each([
  ['zeros', (x, out) => pad(x, paddings, { out })],
  ['a constant', (x, out) => pad(x, paddings, { value: 7, out })],
  ['a reflection', (x, out) => pad(x, paddings, { mode: 'reflect', out })],
  ['a gradient', (x, out) => narrowGrad([40, 3100], 1, 20, 3000, x, { out })],
])('every cell around long runs is written: %s', (_, operate) => {
  const tensor = Tensor.from(image);
  const want = operate(tensor);
  const stale = arrayOf('float32', want.shape, () => NaN);
  expect(operate(image, stale)).toBe(stale);
  expectSameArray(stale, want);
  expectSameArray(operate(image), want);
  tensor.dispose();
  want.dispose();
});
