import * as tf from '@tensorflow/tfjs';
import ndarray from 'ndarray';
import { Tensor as OnnxTensor } from 'onnxruntime-common';
import { dilate, dilation2d, init, pad, padGrad, Tensor, tile } from 'tensormorph';
import { describe, expect, test } from 'vitest';
import { expectSameArray, randomArray } from '../../support/arrays.js';

await init();

const filter = randomArray('float32', [2, 2, 3], 1);

describe('ndarray', () => {
  /** By the library's own indexing. */
  function cellsOf(view) {
    const cells = [];
    const walk = (index) => {
      if (index.length === view.dimension) return cells.push(view.get(...index));
      for (let i = 0; i < view.shape[index.length]; i++) walk([...index, i]);
    };
    walk([]);
    return { data: view.data.constructor.from(cells), shape: view.shape };
  }

  const whole = (dtype) => ndarray(randomArray(dtype, [6, 6, 3], 2, 0, 99).data, [6, 6, 3]);

  test.each([
    ['as it is', (array) => array],
    ['transposed', (array) => array.transpose(1, 0, 2)],
    ['flipped', (array) => array.step(-1, -1, 1)],
    ['sliced', (array) => array.lo(1, 2).hi(4, 3)],
    ['its last rows', (array) => array.lo(2)],
    ['every other cell, backwards', (array) => array.step(2, -2, -1)],
  ])('%s', (_, viewOf) => {
    const floats = viewOf(whole('float32'));
    expectSameArray(dilation2d(floats, filter), dilation2d(cellsOf(floats), filter));
    for (const dtype of ['uint8', 'int16', 'float64']) {
      const view = viewOf(whole(dtype));
      expectSameArray(dilate(view, 3), dilate(cellsOf(view), 3));
      const channel = view.pick(null, null, 1);
      expectSameArray(tile(channel, [1, 2]), tile(cellsOf(channel), [1, 2]));
    }
  });

  test('one cell, on a Buffer, clamped and of 64 bits', () => {
    expectSameArray(pad(ndarray(Buffer.from([1, 2, 3])).pick(2), []), {
      data: Uint8Array.of(3),
      shape: [],
    });
    for (const data of [Uint8ClampedArray.of(1, 2), BigInt64Array.of(1n, -(2n ** 62n))]) {
      expectSameArray(tile(ndarray(data).step(-1), [1]), { data: data.toReversed(), shape: [2] });
    }
  });

  test('as out, only its own cells are written, and gaps are refused', () => {
    const array = ndarray(new Uint8Array(6), [3, 2]);
    tile({ data: Uint8Array.of(7), shape: [1, 1] }, [1, 2], { out: array.lo(1).hi(1) });
    expect([...array.data]).toEqual([0, 0, 7, 7, 0, 0]);
    const out = array.pick(null, 0);
    expect(() => tile(Uint8Array.of(9), [3], { out })).toThrow(/out has stride \[2\]/);
  });

  test('on a list', () => {
    expect(() => dilate(ndarray([1, 2]), 3)).toThrow(/whose data is a list/);
  });
});

describe('ONNX Runtime', () => {
  const cells = randomArray('float32', [1, 4, 5, 3], 3);
  const tensor = new OnnxTensor('float32', cells.data, cells.shape);
  const half = new OnnxTensor('float16', Uint16Array.of(0x3c00, 0xc000), [1, 2, 1]);
  const before = [0, 1, 0].map((amount) => [amount, 0]);

  test('dims is the shape', () => {
    expectSameArray(dilation2d(tensor, filter), dilation2d(cells, filter));
    const wide = new OnnxTensor('int64', [2n ** 60n]);
    expectSameArray(tile(wide, [2]), { data: new BigInt64Array(2).fill(2n ** 60n), shape: [2] });
    expect([...tile(new OnnxTensor('bool', [true, false]), [2]).data]).toEqual([1, 0, 1, 0]);
  });

  test('morphology does not guess between CHW and HWC', () => {
    const chw = tensor.reshape([4, 5, 3]);
    expect(() => dilate(chw, 3)).toThrow(/axes must say/);
    expect(dilate(chw, 3, { axes: [1, 2] }).data).toEqual(dilate(cells, 3, { axes: [2, 3] }).data);
  });

  test('float16 may be copied, with zero fill', () => {
    expect([...pad(half, before).data]).toEqual([0, 0x3c00, 0xc000]);
    expect(() => pad(half, before, { value: 1 })).toThrow(/float16/);
  });

  test('float16 is never compared or added, nor is a copy of it', () => {
    const resident = Tensor.from(half);
    for (const array of [half, pad(half, before), resident, resident.read()]) {
      expect(() => dilate(array, 3, { axes: [0, 1] })).toThrow(/float16/);
      expect(() => dilation2d(array, array)).toThrow(/float16/);
    }
    expect(() => padGrad([1, 1, 1], before, half)).toThrow(/float16/);
    resident.dispose();
  });

  test('strings and packed 4-bit cells are refused', () => {
    expect(() => tile(new OnnxTensor('string', ['a']), [1])).toThrow(TypeError);
    expect(() => tile(new OnnxTensor('uint4', Uint8Array.of(1), [1]), [1])).toThrow(/'uint4'/);
  });
});

test('a tf.Tensor is refused with what to pass', () => {
  tf.env().set('PROD', true);
  expect(() => dilate(tf.ones([2, 2]), 3)).toThrow(/is a tf.Tensor; pass \{ data: t.dataSync\(\)/);
});
