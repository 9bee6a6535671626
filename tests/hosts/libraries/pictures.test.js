import { Image, Mask } from 'image-js';
import { Jimp } from 'jimp';
import { PNG } from 'pngjs';
import sharp from 'sharp';
import { dilate, init, pad, Tensor, topHat } from 'tensormorph';
import { describe, expect, test } from 'vitest';
import { expectSameArray, randomArray } from '../../support/arrays.js';

await init();

const [height, width] = [5, 7];
const pixels = (dtype, channels) =>
  randomArray(dtype, [height, width, channels], channels, 0, dtype === 'uint8' ? 256 : 65536);

/** `source` holds `cells`: every family reads it so, and morphology answers with a picture. */
function expectPicture(source, cells) {
  const tensor = Tensor.from(source);
  expectSameArray(tensor, cells);
  tensor.dispose();
  const margins = [1, 2, 0].map((amount) => [amount, 0]);
  expectSameArray(pad(source, margins), pad(cells, margins));
  const channels = cells.shape[2];
  expect(dilate(source, 3)).toStrictEqual({ data: dilate(cells, 3).data, width, height, channels });
  const { data } = topHat(cells, 3, { alpha: channels === 4 ? 'keep' : undefined });
  expect(topHat(source, 3)).toStrictEqual({ data, width, height, channels });
}

describe('sharp', () => {
  const open = ({ data, shape }) => sharp(data, { raw: { width, height, channels: shape[2] } });
  const raw = (image, depth) => image.raw({ depth }).toBuffer({ resolveWithObject: true });

  test.each([3, 4])('%i channels of 8 bits', async (channels) => {
    const cells = pixels('uint8', channels);
    expectPicture(await raw(open(cells)), cells);
  });

  test('16-bit gray is not read as gray plus alpha', async () => {
    const cells = pixels('uint16', 1);
    const { data, info } = await raw(open(cells).toColourspace('grey16'), 'ushort');
    expectPicture({ data, info }, cells);
    expectPicture({ data, ...info }, cells);
    expectPicture({ data: Buffer.concat([Buffer.alloc(1), data]).subarray(1), info }, cells);
    expect(() => dilate({ data, width, height, channels: 1 }, 3)).toThrow(/needs 35 cells.* 70/);
  });

  test('16-bit colour', async () => {
    const cells = pixels('uint16', 3);
    expectPicture(await raw(open(cells).toColourspace('rgb16'), 'ushort'), cells);
  });

  test.each([
    ['short', Int16Array],
    ['int', Int32Array],
    ['float', Float32Array],
    ['double', Float64Array],
  ])('depth %s', async (depth, Data) => {
    const cells = pixels('uint8', 3);
    expectPicture(await raw(open(cells), depth), { ...cells, data: Data.from(cells.data) });
  });

  test('a result goes back into sharp', async () => {
    const { data, ...layout } = dilate(await raw(open(pixels('uint8', 3))), 3);
    expect([...(await sharp(data, { raw: layout }).raw().toBuffer())]).toEqual([...data]);
  });

  test('complex cells and encoded files are refused', async () => {
    const image = open(pixels('uint8', 3));
    const complex = await raw(image.clone(), 'complex');
    expect(() => dilate(complex, 3)).toThrow(/image.info.depth is 'complex'/);
    const encoded = await image.png().toBuffer({ resolveWithObject: true });
    expect(() => dilate(encoded, 3)).toThrow(/image.info.format is 'png'.*raw\(\)/);
  });
});

const encode = ({ data }, bitDepth) =>
  PNG.sync.write({ width, height, data: Buffer.from(data.buffer) }, { bitDepth });

describe('pngjs', () => {
  test('8 bits, by either reader', async () => {
    const cells = pixels('uint8', 4);
    const file = encode(cells, 8);
    expectPicture(PNG.sync.read(file), cells);
    expectPicture(await new Promise((done) => new PNG().parse(file, (_, png) => done(png))), cells);
  });

  test('depth 16 stands over 8-bit data, unless rescaling is skipped', () => {
    const cells = pixels('uint16', 4);
    const file = encode(cells, 16);
    const rescaled = PNG.sync.read(file);
    expect(rescaled.depth).toBe(16);
    const bytes = Uint8Array.from(cells.data, (cell) => Math.round(cell / 257));
    expectPicture(rescaled, { ...cells, data: bytes });
    expectPicture(PNG.sync.read(file, { skipRescale: true }), cells);
  });
});

test('Jimp', async () => {
  const cells = pixels('uint8', 4);
  const image = await Jimp.read(encode(cells, 8));
  expectPicture(image.bitmap, cells);
  expect(() => dilate(image, 3)).toThrow(/image is a Jimp image; pass its bitmap/);

  dilate(image.bitmap, 3, { out: image.bitmap });
  expect([...image.bitmap.data]).toEqual([...dilate(cells, 3).data]);
});

describe('image-js', () => {
  test.each([
    ['GREY', 'uint8', 1],
    ['GREYA', 'uint8', 2],
    ['RGB', 'uint16', 3],
    ['RGBA', 'uint8', 4],
  ])('%s of %s', (colorModel, dtype, channels) => {
    const cells = pixels(dtype, channels);
    const bitDepth = 8 * cells.data.BYTES_PER_ELEMENT;
    expectPicture(new Image(width, height, { colorModel, bitDepth, data: cells.data }), cells);
  });

  test("a mask grows as by image-js's own dilate", () => {
    const mask = new Mask(width, height);
    mask.setBit(5, 1, 1);
    expect(dilate(mask, 3).data).toEqual(mask.dilate().getRawImage().data);
  });
});
