import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-wasm';
import * as tensormorph from 'tensormorph';
import { erosion2d, registerKernels } from 'tensormorph/tfjs';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { arrayOf, expectSameArray, randomArray } from '../../support/arrays.js';

tf.env().set('PROD', true);

const tensorOf = ({ data, shape }) => tf.tensor(data, shape);
const plainOf = (tensor) => ({ data: tensor.dataSync(), shape: tensor.shape });
const kernelOf = (backend) => tf.getKernel('Dilation2D', backend);

/** Mostly below zero, and whole, so that sums are exact in any order. */
function wholeArray(dtype, shape, seed) {
  const { data } = randomArray('int32', shape, seed, -60, 10);
  return arrayOf(dtype, shape, (i) => data[i]);
}

const dilateBelowZero = () =>
  tf.tidy(() => tf.dilation2d([[[-3]]], [[[1]]], 1, 'same').dataSync()[0]);

/** The result and both gradients, each gradient also asked for alone. */
function outcome(operation, input, weights) {
  return tf.tidy(() => {
    const [x, filter] = [input, weights].map(tensorOf);
    const y = operation(x, filter);
    if (x.dtype === 'int32') return [plainOf(y)];
    const dy = tensorOf(wholeArray('float32', y.shape, 3));
    return [
      y,
      ...tf.grads(operation)([x, filter], dy),
      tf.grad((x) => operation(x, filter))(x, dy),
      tf.grad((filter) => operation(x, filter))(filter, dy),
    ].map(plainOf);
  });
}

describe('registration', () => {
  test('works before init and before a backend is set, and can be undone', async () => {
    const restore = await registerKernels(tf);
    await tf.setBackend('wasm');
    expect(dilateBelowZero()).toBe(-2);
    restore();
    // TensorFlow.js's own wasm kernel starts its maximum at the least positive float.
    expect(dilateBelowZero()).toBe(2 ** -126);
  });

  test('either of two calls restores the originals, and only once', async () => {
    const before = ['cpu', 'wasm'].map(kernelOf);
    for (const which of [0, 1]) {
      const restores = await Promise.all([registerKernels(tf), registerKernels(tf)]);
      expect(kernelOf('cpu')).not.toBe(before[0]);
      restores[which]();
      expect(['cpu', 'wasm'].map(kernelOf)).toEqual(before);

      const restoreLater = await registerKernels(tf);
      restores.forEach((restore) => restore());
      expect(kernelOf('cpu')).not.toBe(before[0]);
      restoreLater();
    }
  });

  test('says what is missing', async () => {
    await expect(registerKernels()).rejects.toThrow(/registerKernels: tf is undefined/);
    await expect(registerKernels({ ...tf, getKernel() {} })).rejects.toThrow(/backend first/);
  });
});

const explicit = [0, 2, 1, 0].map((before, axis) => [before, axis === 2 ? 2 : 0]);
const CASES = [
  ['float32', [2, 9, 11, 3], 1, 'same', 1],
  ['float32', [1, 12, 9, 2], [2, 3], 'same', [1, 1]],
  ['float32', [1, 12, 13, 5], 1, 'valid', [2, 3]],
  ['float32', [8, 7, 1], 2, 'valid', undefined],
  ['float32', [2, 6, 7, 2], 2, 1, 1],
  ['float32', [6, 7, 2], 1, 0, 1],
  ['float32', [9, 7, 2], 1, 0, [2, 1]],
  ['float32', [6, 7, 2], [1, 2], explicit, 1],
  ['int32', [2, 6, 7, 3], 2, 'same', 1],
  ['int32', [6, 7, 3], 1, 2, 1],
];

describe.each(['cpu', 'wasm'])('on the %s backend', (backend) => {
  let restore;
  const usage = () => [
    tf.memory().numTensors,
    tf.backend().numDataIds(),
    tensormorph.info().liveBytes,
  ];
  beforeEach(async () => {
    await tf.setBackend(backend);
    restore = await registerKernels(tf);
    const before = usage();
    return () => expect(usage()).toEqual(before);
  });
  afterEach(() => restore());

  /** What TensorFlow.js's own cpu kernels give. */
  async function expectAsOnCpu(operation, reference, dtype, shape) {
    const arrays = [wholeArray(dtype, shape, 1), wholeArray(dtype, [3, 4, shape.at(-1)], 2)];
    const got = outcome(operation, ...arrays);
    restore();
    await tf.setBackend('cpu');
    const want = outcome(reference, ...arrays);
    await tf.setBackend(backend);
    want.forEach((array, i) => expectSameArray(got[i], array));
  }

  test.each(CASES)('dilation2d: %s %j, %j, %j, %j', async (dtype, shape, ...attributes) => {
    const dilate = (x, filter) => tf.dilation2d(x, filter, ...attributes);
    await expectAsOnCpu(dilate, dilate, dtype, shape);
  });

  test.each(CASES)('erosion2d: %s %j, %j, %j, %j', async (dtype, shape, ...attributes) => {
    await expectAsOnCpu(
      (x, filter) => erosion2d(tf, x, filter, ...attributes),
      (x, filter) => tf.dilation2d(x.neg(), filter.reverse([0, 1]), ...attributes).neg(),
      dtype,
      shape,
    );
  });

  test('int32 sums are exact, and saturate', () => {
    tf.tidy(() => {
      const x = tf.tensor3d([2 ** 24, 2 ** 31 - 1], [1, 2, 1], 'int32');
      const y = tf.dilation2d(x, tf.ones([1, 1, 1], 'int32'), 1, 'same');
      expect([...y.dataSync()]).toEqual([2 ** 24 + 1, 2 ** 31 - 1]);
    });
  });

  test('mixed dtypes are left to the original kernel', () => {
    const mixed = (operation) =>
      tf.tidy(() => operation(tf.ones([1, 1, 1]), tf.ones([1, 1, 1], 'int32'), 1, 0).dataSync()[0]);
    if (backend === 'cpu') expect(mixed(tf.dilation2d)).toBe(2);
    else expect(() => mixed(tf.dilation2d)).toThrow(/same dtype/);
    expect(() => mixed((...args) => erosion2d(tf, ...args))).toThrow(/filter is int32/);
  });

  test("is right when the result grows the backend's heap", () => {
    const input = randomArray('float32', [1, 3000, 3000, 1], 1);
    const weights = randomArray('float32', [2, 2, 1], 2);
    tf.tidy(() => {
      const y = tf.dilation2d(tensorOf(input), tensorOf(weights), 1, 'same');
      expectSameArray(plainOf(y), tensormorph.dilation2d(input, weights));
    });
  });

  test('takes tensors that another backend holds', async () => {
    await tf.setBackend(backend === 'cpu' ? 'wasm' : 'cpu');
    const [x, filter] = [tf.fill([2, 2, 1], -5), tf.ones([1, 1, 1])];
    await tf.setBackend(backend);
    const y = erosion2d(tf, x, filter, 1, 'same');
    expect([...y.dataSync()]).toEqual([-6, -6, -6, -6]);
    tf.dispose([x, filter, y]);
  });

  test("a filter's gradient is never that of another call", () => {
    tf.tidy(() => {
      const attrs = { strides: 1, pad: 'same', dilations: 1 };
      const [x, filter] = [tf.ones([1, 2, 2, 1]), tf.ones([1, 1, 1])];
      const run = (name, dy) => tf.engine().runKernel(name, { x, filter, dy }, attrs);
      run('Dilation2DBackpropInput', x);
      expect(run('Dilation2DBackpropFilter', x.mul(3)).dataSync()[0]).toBe(12);
    });
  });

  test('bad arguments are refused by name', () => {
    tf.tidy(() => {
      const [x, filter] = [tf.ones([1, 4, 4, 1]), tf.ones([2, 2, 1])];
      expect(() => tf.dilation2d(x, filter, 0, 'same')).toThrow(/strides must be at least 1/);
      expect(() => tf.dilation2d(x, filter, 1, 'same', 1.5)).toThrow(/dilations\[0\] must be an/);
      expect(() => tf.dilation2d(x, filter, 1, 'valid', 9)).toThrow(/must fit/);
      expect(() => erosion2d(tf, tf.ones([4, 4]), filter, 1, 'same')).toThrow(/shape \[4, 4\]/);
      expect(() => erosion2d(tf, x, filter, 1, 'full')).toThrow(/padding.*full/);
    });
  });
});
