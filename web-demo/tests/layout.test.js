import { expect, test } from 'vitest';
import {
  cell,
  choose,
  codeOf,
  dragBy,
  gridOf,
  marked,
  open,
  press,
  textOf,
} from './support/page.js';
import { printedBy } from './support/snippets.js';

const ONE_ROW = '#layout?top=0&bottom=-2&left=2&right=1&v=1';

test('the five modes stand side by side, each with its gradient', async () => {
  const page = await open(ONE_ROW);
  for (const [mode, output, gradient] of [
    ['constant', '0 0 1 2 3 4 0', '1 1 1 1'],
    ['edge', '1 1 1 2 3 4 4', '3 1 1 2'],
    ['reflect', '3 2 1 2 3 4 3', '1 2 3 1'],
    ['symmetric', '2 1 1 2 3 4 4', '2 2 1 2'],
    ['wrap', '3 4 1 2 3 4 1', '2 1 2 2'],
  ]) {
    expect(await gridOf(page, `${mode} output`)).toBe(output);
    expect(await gridOf(page, `${mode} gradient`)).toBe(`${gradient} / 0 0 0 0 / 0 0 0 0`);
  }
  const tops = await page
    .locator('.mode')
    .evaluateAll((modes) => modes.map((mode) => mode.offsetTop));
  expect(tops).toEqual(Array(5).fill(tops[0]));
  const corner = (mode) =>
    page
      .getByLabel(`${mode} picture`)
      .evaluate((canvas) => [
        canvas.width,
        ...canvas.getContext('2d').getImageData(0, 0, 1, 1).data,
      ]);
  expect(await corner('constant')).toEqual([7 * 64, 0, 0, 0, 0]);
  expect(await corner('edge')).toEqual([7 * 64, 0xbf, 0xe0, 0xff, 255]);
});

test('an output cell has the colour of its source, and points to it', async () => {
  const page = await open(ONE_ROW);
  await cell(page, 'output', 0, 6).hover();
  expect(await marked(page, 'source', 'tap')).toEqual(['0,2']);
  expect(await marked(page, 'output', 'kin')).toEqual(['0,0', '0,4']);
  const colour = (...at) =>
    cell(page, ...at).evaluate((td) => getComputedStyle(td).backgroundColor);
  expect(await colour('output', 0, 6)).toBe(await colour('source', 0, 2));
  expect(await colour('output', 0, 6)).not.toBe(await colour('source', 0, 3));
  expect(await page.locator('.arrows path').getAttribute('d')).toMatch(/^M[\d. ]+Q/);
});

test('edges pad and crop, by pointer and by keyboard', async () => {
  const page = await open(ONE_ROW);
  const { width } = await cell(page, 'output', 0, 0).boundingBox();
  await dragBy(page, page.getByRole('slider', { name: 'left edge' }), 3 * width, 0);
  expect(await gridOf(page, 'output')).toBe('2 3 4 3');
  await page.getByRole('slider', { name: 'bottom edge' }).press('ArrowDown');
  expect(await gridOf(page, 'output')).toBe('2 3 4 3 / 6 7 8 7');

  await choose(page, 'tile');
  await page.getByRole('slider', { name: 'bottom edge' }).press('ArrowUp');
  await dragBy(page, page.getByRole('slider', { name: 'right edge' }), -8 * width, 0);
  expect(await gridOf(page, 'output')).toBe('1 2 3 4 / 5 6 7 8 / 9 10 11 12');

  await choose(page, 'narrow');
  await page.getByRole('slider', { name: 'left edge' }).press('ArrowRight');
  expect(await gridOf(page, 'output')).toBe('3 / 7 / 11');
});

test.each([
  [
    'op=pad&mode=edge&top=-2&bottom=1&left=0&right=-2',
    '9 10 / 9 10',
    '0 0 0 0 / 0 0 0 0 / 2 2 0 0',
  ],
  [
    'op=tile&down=1&across=2',
    '1 2 3 4 1 2 3 4 / 5 6 7 8 5 6 7 8 / 9 10 11 12 9 10 11 12',
    '2 2 2 2 / 2 2 2 2 / 2 2 2 2',
  ],
  ['op=narrow&axis=1&start=-3&length=-2', '2 3 / 6 7 / 10 11', '0 1 1 0 / 0 1 1 0 / 0 1 1 0'],
  [
    'op=Padding&dim=1&pad=-1&nIndex=2',
    '1 2 3 4 / 0 0 0 0 / 5 6 7 8 / 9 10 11 12',
    '1 1 1 1 / 1 1 1 1 / 1 1 1 1',
  ],
])('%s shows what its code prints', async (query, output, gradient) => {
  const page = await open(`#layout?${query}&v=1`);
  expect([await gridOf(page, 'output'), await gridOf(page, 'gradient')]).toEqual([
    output,
    gradient,
  ]);
  expect(await printedBy(await codeOf(page))).toEqual(
    [output, gradient].map((grid) => grid.replaceAll(' /', '')),
  );
});

test('a refused range shows the error, and an empty result says so', async () => {
  const page = await open('#layout?op=narrow&start=4&length=1&v=1');
  expect(await textOf(page, '[role="alert"]')).toMatch(/^narrow: /);
  await press(page, 'Decrease length');
  expect(await textOf(page, '.empty')).toBe('Empty: 3 × 0');
});
