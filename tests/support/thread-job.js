import { createHash } from 'node:crypto';
import { dilation2dGrad, disk, info, init, tile, topHat } from 'tensormorph';

const wave = (shape) => ({
  data: new Float32Array(shape.reduce((a, b) => a * b)).map((_, i) => Math.sin(i * i)),
  shape,
});

/** Runs each family on arrays large enough to share out, and digests the bits of the results. */
export async function threadJob(threads) {
  await init({ threads });
  const [image, filter] = [wave([300, 300, 3]), wave([5, 5, 3])];
  const hash = createHash('sha256');
  for (let round = 0; round < 10; round++) {
    const gradients = Object.values(dilation2dGrad(image, filter, image));
    for (const { data } of [...gradients, topHat(image, disk(4)), tile(image, [2, 1, 1])]) {
      hash.update(data);
    }
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  return { bits: hash.digest('hex'), threads: info().threads };
}
