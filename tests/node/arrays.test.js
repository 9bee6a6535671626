import { runInNewContext } from 'node:vm';
import { dilate, init, pad, Tensor, tile } from 'tensormorph';
import { expect, test } from 'vitest';

await init();

test('of a pooled Buffer, only the viewed bytes are read and written', () => {
  const [before, input, out, after] = ['aaa', 'bdb', 'ccc', 'eee'].map((text) => Buffer.from(text));
  expect(input.buffer.byteLength).toBeGreaterThan(3);
  expect(tile(input, [1])).toStrictEqual({ data: Uint8Array.of(98, 100, 98), shape: [3] });
  dilate(input, 3, { out });
  expect([before, input, out, after].join()).toBe('aaa,bdb,ddd,eee');
});

test('arrays from another realm give results of this one', () => {
  const array = runInNewContext('({ data: Float32Array.of(1, 3, 2, 0), shape: [4] })');
  expect(array.data).not.toBeInstanceOf(Float32Array);
  expect(dilate(array, 3)).toStrictEqual({ data: Float32Array.of(3, 3, 3, 2), shape: [4] });
});

test("out may overlap an input through a clone of a Tensor's view", () => {
  const length = 1 << 22;
  const tensor = Tensor.from(new Int32Array(length).map((_, i) => i + 1));
  pad(tensor, [[1, -1]], { out: structuredClone(tensor.data) });
  expect(tensor.data.findIndex((cell, i) => cell !== i)).toBe(-1);
  tensor.dispose();
});
