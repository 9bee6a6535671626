import { Buffer } from 'node:buffer';
import { dilate, init, Tensor } from 'tensormorph';
import { expect, onTestFinished, test, vi } from 'vitest';

test('a host with no room for a plain result gets an error that names the operation', async () => {
  await init();
  const data = new Uint8Array(100_000);
  const tensor = Tensor.from(data);
  const refusal = vi.spyOn(Buffer, 'allocUnsafeSlow').mockImplementation(() => {
    throw new RangeError('Array buffer allocation failed');
  });
  onTestFinished(() => refusal.mockRestore());
  expect(() => dilate(data, 3)).toThrow(/^dilate: out of memory.*\[100000\]/);
  expect(() => tensor.read()).toThrow(/^Tensor.read: out of memory.*\[100000\]/);
  tensor.dispose();
});
