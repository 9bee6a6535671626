// Runs the functions of docs/recipes.md on made-up data whose truth is known, and checks that the
// lab's preset for each gives the same cells.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { arrayOf, expectSameArray, seededRandom } from '../../tests/support/arrays.js';
import { PRESETS } from '../src/views/lab/presets.ts';
import { invertColours, runSteps } from '../src/views/lab/steps.ts';
import { exportsOf } from './support/snippets.js';

const docs = readFileSync(new URL('../../docs/recipes.md', import.meta.url), 'utf8');
const blocks = [...docs.matchAll(/```js\n(.*?)```/gs)].map((match) => match[1]);
const recipes = Object.assign({}, ...(await Promise.all(blocks.map(exportsOf))));

const SIDE = 160;
const plane = (dtype, cellAt) =>
  arrayOf(dtype, [SIDE, SIDE], (i) => cellAt(i % SIDE, Math.floor(i / SIDE)));
const toRgba = ({ data }, pixel) => ({
  width: SIDE,
  height: SIDE,
  data: new Uint8ClampedArray([...data].flatMap(pixel)),
});
const channel = ({ data }, index) => ({
  shape: [SIDE, SIDE],
  data: Uint8Array.from(data.filter((_, i) => i % 4 === index)),
});
const worstError = (got, want) =>
  got.reduce((worst, value, i) => Math.max(worst, Math.abs(value - want[i])), 0);

function expectPresetGives(name, input, data) {
  const { steps, invert } = PRESETS[name];
  const result = runSteps(input, { steps, painted: [], options: {} });
  if (invert) invertColours(result);
  expectSameArray({ shape: [], data: result.data }, { shape: [], data });
}

test('every preset but the first is a recipe', () => {
  expect(Object.keys(recipes)).toHaveLength(Object.keys(PRESETS).length - 1);
});

test('one threshold finds the ink of a flattened page, where none could before', () => {
  const ink = plane('uint8', (x, y) => x % 20 >= 8 && x % 20 < 12 && y % 32 >= 8 && y % 32 < 24);
  const lit = plane('uint8', (x, y) => (250 - x) * (ink.data[y * SIDE + x] ? 0.45 : 1));
  const shades = (isInk) => lit.data.filter((_, i) => ink.data[i] === isInk).sort();
  expect(shades(1).at(-1)).toBeGreaterThan(shades(0)[0]);

  const page = toRgba(lit, (grey) => [grey, grey, grey, 255]);
  const flat = recipes.flattenPage(page);
  expectSameArray({ ...ink, data: channel(flat, 0).data.map((grey) => grey < 220) }, ink);
  expect(channel(flat, 3).data.every((alpha) => alpha === 255)).toBe(true);
  expectPresetGives('page', page, flat.data);
});

test('a mask loses its specks and holes and gains a margin, as RGBA and as NCHW', () => {
  const distance = (x, y) => Math.hypot(x - 80, y - 80);
  const isFlaw = (x, y) => x % 16 < 3 && y % 16 < 3 && Math.abs(distance(x, y) - 40) > 12;
  const noisy = plane('uint8', (x, y) => 255 * (distance(x, y) <= 40 !== isFlaw(x, y)));

  const inAlpha = toRgba(noisy, (alpha) => [0, 0, 0, alpha]);
  const cleaned = recipes.cleanMask(inAlpha);
  const alpha = channel(cleaned, 3);
  const grown = plane('uint8', (x, y) =>
    Math.abs(distance(x, y) - 44) < 1.5 ? alpha.data[y * SIDE + x] : 255 * (distance(x, y) < 44),
  );
  expectSameArray(alpha, grown);

  const shape = [1, 1, SIDE, SIDE];
  const batch = recipes.cleanMask({ shape, data: Float32Array.from(noisy.data) }, { axes: [2, 3] });
  expectSameArray(batch, { shape, data: Float32Array.from(alpha.data) });
  expectPresetGives('mask', inAlpha, cleaned.data);
});

test('spots keep their brightness when a glow three times as strong is taken away', () => {
  const spot = (x, y) => 6000 * (Math.hypot((x % 40) - 20, (y % 40) - 20) <= 4);
  const image = plane(
    'uint16',
    (x, y) => spot(x, y) + 18_000 * Math.exp(-((x - 60) ** 2 + (y - 90) ** 2) / 200 ** 2),
  );
  const { data } = recipes.subtractBackground(image);
  expect(worstError(data, plane('uint16', spot).data)).toBeLessThan(300);
  expectPresetGives('cells', image, data);
});

test('the ground is found under buildings and across holes', () => {
  const ground = (x, y) => 100 + 0.02 * x + 0.01 * y;
  const surface = plane('float32', (x, y) => {
    if (Math.hypot(x - 80, y - 20) < 9 || (x * 7 + y * 13) % 97 === 0) return NaN;
    return ground(x, y) + 15 * (x % 80 > 25 && x % 80 < 55 && y % 80 > 25 && y % 80 < 55);
  });
  const { data } = recipes.findGround(surface);
  expect(worstError(data, plane('float32', ground).data)).toBeLessThan(1);
  expectPresetGives('terrain', surface, data);
});

test('peaks keep their heights when the baseline is taken away', () => {
  const random = seededRandom(1);
  const peaks = arrayOf(
    'float32',
    [2000],
    (x) => 50 * Math.exp(-((((x % 250) - 125) / 10) ** 2)),
  ).data;
  const spectrum = peaks.map((peak, x) => peak + 200 + 30 * Math.sin(x / 640) + 0.5 * random());
  const flat = recipes.removeBaseline(spectrum);
  expect(worstError(flat, peaks)).toBeLessThan(3);
  expectPresetGives('spectrum', spectrum, flat);
});
