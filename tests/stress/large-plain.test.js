import {
  dilation2d,
  dilation2dGrad,
  disk,
  erosion2d,
  info,
  init,
  padGrad,
  Tensor,
  topHat,
} from 'tensormorph';
import { beforeAll, expect, test } from 'vitest';
import { arrayOf, randomArray } from '../support/arrays.js';
import { exactCells } from '../support/reference.js';

const noise = (dtype, shape) => arrayOf(dtype, shape, (i) => Math.imul(i, i ^ 0x9e3779b1) >>> 16);
const bytesOf = ({ data }) => Buffer.from(data.buffer, data.byteOffset, data.byteLength);
const filter = randomArray('float32', [5, 5, 3], 1);

const CASES = [
  ['a top-hat', 'uint16', [16_000, 16_000], (x) => topHat(x, disk(15))],
  ['a wrap border', 'uint16', [9000, 9000], (x) => topHat(x, disk(5), { border: 'wrap' })],
  ['a signal', 'uint16', [80_000_000], (x) => topHat(x, 1001, { border: 'wrap' })],
  ['a batch', 'uint8', [2000, 3, 160, 160], (x) => topHat(x, 5, { axes: [2, 3] })],
  ['dilation2d', 'float32', [1, 4000, 3500, 3], (x) => dilation2d(x, filter, { rates: 2 })],
  ['erosion2d', 'float32', [50, 500, 500, 3], (x) => erosion2d(x, filter, { strides: 2 })],
  [
    'a gradient',
    'float32',
    [1, 4000, 3500, 3],
    (x) => dilation2dGrad(x, filter, x, { wrt: 'input' }).input,
  ],
];
const streamed = new Map();

beforeAll(() => init({ threads: 2 }));

// Before any Tensor is made, whose room a later call could reuse unseen.
test.each(CASES)('%s leaves wasm memory under 128 MB', (name, dtype, shape, run) => {
  const input = noise(dtype, shape);
  streamed.set(name, [input, run(input)]);
  expect(info().heapBytes).toBeLessThan(128e6);
});

test.each(CASES)('%s gives the answer of a Tensor', (name, _dtype, _shape, run) => {
  const [input, result] = streamed.get(name);
  const tensor = Tensor.from(input);
  const whole = run(tensor);
  expect(bytesOf(whole).equals(bytesOf(result))).toBe(true);
  tensor.dispose();
  whole.dispose();
});

test('the top-hat agrees with the reference along the diagonal', () => {
  const [input, { data }] = streamed.get('a top-hat');
  const exact = exactCells('topHat', input, disk(15));
  for (let at = 0; at < 16_000; at += 1777) expect(data[at * 16_001]).toBe(exact(at * 16_001));
});

test('two arrays that are held whole may together pass 2 GiB', () => {
  const cells = 140_000_000;
  const gradOutput = new Float64Array(cells + 1);
  gradOutput.set([3, 4], cells - 1);
  const { data } = padGrad([cells], [[0, 1]], gradOutput, { mode: 'edge' });
  expect([data.length, data[0], data.at(-1)]).toEqual([cells, 0, 7]);
});
