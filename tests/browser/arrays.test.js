import { dilate, init, morphGradient } from 'tensormorph';
import { expect, test } from 'vitest';

await init();

/** One red pixel in the middle of nine transparent ones. */
function dotIn(realm, colorSpace) {
  const context = new realm.OffscreenCanvas(3, 3).getContext('2d', { colorSpace });
  context.putImageData(
    new realm.ImageData(realm.Uint8ClampedArray.of(255, 0, 0, 255), 1, 1, { colorSpace }),
    1,
    1,
  );
  return context;
}

const frame = document.body.appendChild(document.createElement('iframe'));

test.each([
  ['this page', 'srgb', window],
  ['this page', 'display-p3', window],
  ['a frame', 'srgb', frame.contentWindow],
])('ImageData of %s, in %s, goes back on its canvas', (_, colorSpace, realm) => {
  const context = dotIn(realm, colorSpace);
  const grown = dilate(context.getImageData(0, 0, 3, 3), 3);
  expect(grown).toBeInstanceOf(realm.ImageData);
  expect(grown.colorSpace).toBe(colorSpace);
  context.putImageData(grown, 0, 0);
  expect([...context.getImageData(0, 0, 1, 1).data]).toEqual([255, 0, 0, 255]);
});

test('ImageData may be its own out, and a difference keeps its alpha', () => {
  const image = dotIn(window, 'srgb').getImageData(0, 0, 3, 3);
  expect(morphGradient(image, 3, { out: image })).toBe(image);
  expect([...image.data.subarray(12, 20)]).toEqual([255, 0, 0, 0, 255, 0, 0, 255]);
});

test('float16 ImageData is refused by name', () => {
  const image = new ImageData(2, 2, { pixelFormat: 'rgba-float16' });
  expect(() => dilate(image, 3)).toThrow(/float16/);
});
