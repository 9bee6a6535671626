import { dilate, info, init, Tensor } from 'tensormorph';
import { afterEach, expect, test, vi } from 'vitest';

// These run in order: every `init` fails until the last but one.
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

function refuseMemoryAbove(mebibytes) {
  const { Memory } = WebAssembly;
  vi.spyOn(WebAssembly, 'Memory').mockImplementation(function (limits) {
    if (limits.maximum > mebibytes * 16) throw new RangeError('out of memory');
    return new Memory(limits);
  });
}

test('a call before init says so', () => {
  expect(() => dilate(new Uint8Array(1), 3)).toThrow(/dilate: .*await init\(\)/);
  expect(() => Tensor.zeros([1])).toThrow(/await init\(\)/);
  expect(info).toThrow(/await init\(\)/);
});

test('bad options are refused', async () => {
  for (const threads of [0, 65, 1.5, NaN])
    await expect(init({ threads })).rejects.toThrow(RangeError);
  for (const options of [{ threads: '2' }, { thread: 2 }, 2]) {
    await expect(init(options)).rejects.toThrow(TypeError);
  }
});

test('without SIMD, or without WebAssembly, init says so', async () => {
  vi.spyOn(WebAssembly, 'validate').mockReturnValue(false);
  await expect(init()).rejects.toThrow(/needs WebAssembly SIMD/);
  vi.stubGlobal('WebAssembly', undefined);
  await expect(init()).rejects.toThrow(/needs WebAssembly SIMD/);
});

test('where every memory is refused, init says so', async () => {
  refuseMemoryAbove(0);
  await expect(init()).rejects.toThrow(/refuses a shared wasm memory/);
});

test('where a large memory is refused, a smaller one serves up to its limit', async () => {
  refuseMemoryAbove(300);
  const compile = vi.spyOn(WebAssembly, 'compile');
  await Promise.all([init(), init({ threads: 3 })]);
  expect(compile).toHaveBeenCalledOnce();
  expect(info().threads).toBe(3);

  const held = Tensor.zeros([200 << 20], 'uint8');
  expect(() => Tensor.zeros([100 << 20], 'uint8')).toThrow(/out of memory/);
  expect([...dilate(Uint8Array.of(0, 7, 0, 0), 3).data]).toEqual([7, 7, 7, 0]);
  held.dispose();
});

test('a later init changes the threads only if it names them', async () => {
  for (const threads of [1, 5, 2]) {
    await init({ threads });
    await init();
    expect(info().threads).toBe(threads);
  }
});
