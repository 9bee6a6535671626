import { dilate, dilation2d, disk, info, init, line, pad, rect, tile, topHat } from 'tensormorph';
import { beforeAll, expect, test } from 'vitest';
import { expectSameArray, randomArray } from '../support/arrays.js';
import { BORDERS, reference } from '../support/reference.js';

// The timeouts only tell work that follows an absurd argument from work that follows the image.
const TIMEOUT = 10_000;
const image = randomArray('float32', [20, 30, 1], 1);
const filter = randomArray('float32', [3, 3, 1], 2);

beforeAll(() => init({ threads: 2 }));

test('absurd sizes are refused before anything is allocated', { timeout: TIMEOUT }, () => {
  const before = info();
  for (const size of [2 ** 24 + 1, 2 ** 31, 2 ** 32, 2 ** 53 - 1]) {
    expect(() => tile(image, [size, 1, 1])).toThrow(RangeError);
    expect(() => pad(image, Array(3).fill([size, 0]))).toThrow(RangeError);
    expect(() => dilate(image.data, size)).toThrow(/2\^24 cells/);
    expect(() => disk(size)).toThrow(/2\^24 cells/);
  }
  expect(info()).toEqual(before);
});

test('absurd steps and footprints are answered in little memory', { timeout: TIMEOUT }, () => {
  for (const step of [2 ** 20, 2 ** 31, 2 ** 32 + 1, 2 ** 51]) {
    for (const options of [{ rates: step }, { strides: step }, { rates: step, strides: step }]) {
      const want = reference.dilation2d(image, filter, options);
      expectSameArray(dilation2d(image, filter, options), want);
    }
  }
  for (const border of BORDERS) {
    const want = topHat(image, 121, { border });
    for (const shape of [4096, disk(2047)]) expectSameArray(topHat(image, shape, { border }), want);
    expectSameArray(dilate(image.data, 2 ** 24, { border }), dilate(image.data, 2401, { border }));
    const column = dilate(image, rect({ width: 1, height: 121 }), { border });
    for (const shape of [
      rect({ width: 1, height: 2 ** 24 }),
      line({ length: 2 ** 20, angle: 90 }),
    ]) {
      expectSameArray(dilate(image, shape, { border }), column);
    }
  }
  expect(info().heapBytes).toBeLessThan(16e6);
});
