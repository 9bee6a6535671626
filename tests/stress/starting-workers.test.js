import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

// A worker that missed the growth trapped, and the call then hung, in about one run of sixty.
const script = `
  import { dilate, init, Tensor } from 'tensormorph';
  await init({ threads: 4 });
  const during = (ms, step) => {
    for (const end = performance.now() + ms; performance.now() < end; ) step();
  };
  during(Number(process.argv[1]), () => Tensor.zeros([256, 1024], 'uint8'));
  const [image, out] = [0, 1].map(() => Tensor.zeros([1024, 1024], 'uint8'));
  image.data[5000] = 1;
  during(70, () => dilate(image, 5, { out }));
  console.log(out.data.reduce((sum, cell) => sum + cell));`;

test('memory may grow while the workers are starting', { timeout: 600_000 }, () => {
  for (let run = 0; run < 150; run++) {
    const args = ['--input-type=module', '-e', script, String(15 + (run % 70))];
    expect(execFileSync(process.execPath, args, { encoding: 'utf8', timeout: 30_000 }).trim()).toBe(
      '25',
    );
  }
});
