import fc from 'fast-check';
import * as tensormorph from 'tensormorph';
import { beforeAll, expect, test } from 'vitest';
import { arrayOf, expectSameArray, randomArray, seededRandom } from '../support/arrays.js';

const { init, padGrad, Tensor, tileGrad } = tensormorph;

beforeAll(() => init({ threads: 2 }));

const between = (min, max) => fc.integer({ min, max });
const forEachAxis = (shape, arbitrary) => fc.tuple(...shape.map(arbitrary));
const range = (n) =>
  between(0, n).chain((start) => fc.tuple(fc.constant(start), between(0, n - start)));
const onOneAxis = (shape, arbitrary) =>
  between(0, shape.length - 1).chain((axis) =>
    arbitrary(shape[axis]).map((rest) => [axis, ...rest]),
  );

/** For each operation, its arguments after the input. */
const ARGUMENTS = {
  pad: (shape) =>
    fc.tuple(
      forEachAxis(shape, (n) => {
        const amount = between(-Math.floor((n - 1) / 2), 11);
        return fc.oneof(fc.constant([0, 0]), fc.tuple(amount, amount));
      }),
    ),
  padAt: (shape) => onOneAxis(shape, (n) => fc.tuple(between(0, n), between(0, 5))),
  tile: (shape) => fc.tuple(forEachAxis(shape, () => between(0, 5))),
  narrow: (shape) => onOneAxis(shape, range),
  slice: (shape) =>
    forEachAxis(shape, range).map((ranges) => [0, 1].map((i) => ranges.map((both) => both[i]))),
};

test.each([
  ...['constant', 'edge', 'reflect', 'symmetric', 'wrap'].map((mode) => ['pad', { mode }]),
  ...['padAt', 'tile', 'narrow', 'slice'].map((op) => [op, {}]),
])('the gradient of %s %j is its exact transpose', (op, options) => {
  const problems = fc
    .array(between(1, 8), { minLength: 1, maxLength: 4 })
    .chain((shape) => fc.tuple(fc.constant(shape), ARGUMENTS[op](shape)));
  const dtypes = fc.constantFrom('float32', 'float64');
  const property = fc.property(problems, dtypes, fc.nat(), ([shape, args], dtype, seed) => {
    // Each output cell names the input cell that it comes from, or is 0 for the constant.
    const sources = tensormorph[op](
      arrayOf('int32', shape, (i) => i + 1),
      ...args,
      options,
    );
    const random = seededRandom(seed);
    const gradOutput = arrayOf(dtype, sources.shape, () => Math.floor(19 * random()) - 9);
    const want = arrayOf(dtype, shape, () => 0);
    sources.data.forEach((source, i) => {
      if (source > 0) want.data[source - 1] += gradOutput.data[i];
    });
    expectSameArray(tensormorph[`${op}Grad`](shape, ...args, gradOutput, options), want);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

const CELLS = 20_160_000;

test('sums over 20 million cells are right to 1e-5, with the same bits on any thread count', async () => {
  const { data } = randomArray('float32', [CELLS], 1, 0.5, 1);
  const tensor = Tensor.from(data);
  const tiled = (rows, columns, width) => ({
    shape: [CELLS / width, width],
    run: (gradOutput) =>
      tileGrad([rows, columns], [CELLS / width / rows, width / columns], gradOutput),
    source: (i) => (Math.floor(i / width) % rows) * columns + (i % columns),
  });
  for (const { shape, run, source } of [
    tiled(1, 1, CELLS),
    tiled(1, 3, 3),
    tiled(2, 5, 4000),
    tiled(60, 70, 4200),
    {
      shape: [CELLS],
      run: (gradOutput) => padGrad([2], [[CELLS - 2, 0]], gradOutput, { mode: 'edge' }),
      source: (i) => (i < CELLS - 1 ? 0 : 1),
    },
  ]) {
    const results = [];
    for (const threads of [1, 2, 5]) {
      await init({ threads });
      results.push(run({ data: tensor.data, shape }).data);
    }
    const want = new Float64Array(results[0].length);
    for (let i = 0; i < CELLS; i++) want[source(i)] += data[i];
    expect(Math.max(...want.map((sum, i) => Math.abs(results[0][i] / sum - 1)))).toBeLessThan(1e-5);
    expect(results[1]).toEqual(results[0]);
    expect(results[2]).toEqual(results[0]);
  }
  tensor.dispose();
}, 60_000);

test('a gradient that is not finite reaches only its own cell', () => {
  for (const multiple of [2, 3, 5, 70]) {
    const gradOutput = arrayOf('float32', [400, multiple], (i) => (i === 9 * multiple ? NaN : 1));
    const want = arrayOf('float32', [400, 1], (i) => (i === 9 ? NaN : multiple));
    expectSameArray(tileGrad([400, 1], [1, multiple], gradOutput), want);
  }
});
