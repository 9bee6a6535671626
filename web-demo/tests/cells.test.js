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

const SMALL = '#cells?input=1,5,2_7,3,0_4,9,6&filter=0,1_2,0';

test('opens stepping through the windows, and pauses', async () => {
  const page = await open('', {
    reducedMotion: 'no-preference',
    prepare: (page) => page.clock.install(),
  });
  await expect.poll(() => marked(page, 'output', 'winner')).not.toEqual(['0,0']);
  await press(page, 'Pause');
  const paused = await marked(page, 'output', 'winner');
  await page.clock.runFor(3000);
  expect(await marked(page, 'output', 'winner')).toEqual(paused);
});

test('is still under reduced motion, and steps by hand', async () => {
  const page = await open(`${SMALL}&v=1`, { prepare: (page) => page.clock.install() });
  await page.clock.runFor(3000);
  await press(page, 'Previous window');
  expect(await marked(page, 'output', 'winner')).toEqual(['2,2']);
  await press(page, 'Next window');
  expect(await marked(page, 'output', 'winner')).toEqual(['0,0']);
});

test('hover, tap and arrow keys light a window, its padding, its sums and its winner', async () => {
  const page = await open(`${SMALL}&v=1`, { hasTouch: true });
  expect(await gridOf(page, 'input')).toBe('1 5 2 . / 7 3 0 . / 4 9 6 . / . . . .');
  expect(await gridOf(page, 'output')).toBe('9 5 2 / 9 11 8 / 10 9 6');

  await cell(page, 'output', 1, 1).hover();
  expect(await gridOf(page, 'sums')).toBe('3 + 0 3 0 + 1 1 / 9 + 2 11 6 + 0 6');
  expect(await marked(page, 'input', 'winner')).toEqual(['2,1']);
  expect(await marked(page, 'filter', 'winner')).toEqual(['1,0']);

  await cell(page, 'output', 2, 0).tap();
  expect(await textOf(page, '.reading')).toBe(
    'output[2, 0] = input[2, 1] + filter[0, 1] = 9 + 1 = 10, the greatest of 2 candidates.',
  );

  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('ArrowRight');
  expect(await gridOf(page, 'sums')).toBe('6 + 0 6 pad / pad pad');
  expect(await marked(page, 'input', 'tap.padding')).toEqual(['2,3', '3,2', '3,3']);
});

test('erosion turns the filter round, and its gradients go to the winners', async () => {
  const page = await open(`${SMALL}&v=1`);
  await choose(page, 'erosion');
  await choose(page, 'valid');
  await page.getByRole('switch', { name: 'Backward pass' }).check();
  expect(await gridOf(page, 'output')).toBe('1 0 / 1 -2');
  expect(await gridOf(page, 'grad-input')).toBe('1 0 1 / 0 1 1 / 0 0 0');
  expect(await gridOf(page, 'grad-filter')).toBe('0 0 / -3 -1');

  await cell(page, 'grad-output', 1, 1).hover();
  expect(await gridOf(page, 'sums')).toBe('3 - 0 3 0 - 2 -2 / 9 - 1 8 6 - 0 6');
  expect(await marked(page, 'grad-input', 'tap')).toEqual(['1,2']);
  expect(await marked(page, 'grad-filter', 'tap')).toEqual(['1,0']);
  expect(await printedBy(await codeOf(page))).toEqual([
    '1 0 1 -2',
    '1 0 1 0 1 1 0 0 0',
    '0 0 -3 -1',
  ]);
});

test('stride, rate and sizes fill in the formulas', async () => {
  const page = await open('#cells');
  for (const name of ['Stride', 'Rate', 'Input columns']) await press(page, `Increase ${name}`);
  // Span, outputs, padding and padding before, for rows and for columns.
  expect(await textOf(page, '.formulas dd b')).toBe('5 | 5 | 3 | 4 | 3 | 4 | 1 | 2');
  await cell(page, 'output', 1, 1).hover();
  expect(await marked(page, 'input', 'tap')).toEqual([
    '2,2',
    '2,4',
    '2,6',
    '4,2',
    '4,4',
    '4,6',
    '6,2',
    '6,4',
    '6,6',
  ]);
  const shown = (await gridOf(page, 'output')).replaceAll(' /', '');
  expect(await printedBy(await codeOf(page))).toEqual([shown]);
});

test('cells and weights can be typed and painted', async () => {
  const page = await open('#cells?input=1,2,3&filter=0,0&v=1');
  await page.getByLabel('input row 0, column 0').click();
  await page.keyboard.type('-12');
  await page.keyboard.press('ArrowRight');
  await page.keyboard.type('oops');
  await page.getByLabel('filter row 0, column 1').fill('x');
  expect(await gridOf(page, 'input')).toBe('-12 2 3 .');
  expect(await gridOf(page, 'output')).toBe('-12 2 3');

  await choose(page, 'Paint');
  const { width } = await cell(page, 'input', 0, 1).boundingBox();
  await dragBy(page, cell(page, 'input', 0, 1), 2 * width, 0);
  await cell(page, 'input', 0, 0).hover();
  expect(await gridOf(page, 'output')).toBe('-12 8 8');
});

test('a window with no usable tap has no winner', async () => {
  const page = await open('#cells?input=4,5&filter=x,1&v=1');
  await cell(page, 'output', 0, 1).hover();
  expect(await gridOf(page, 'output')).toBe('6 ∅');
  expect(await gridOf(page, 'sums')).toBe('off pad');
  expect(await marked(page, 'filter', 'winner')).toEqual([]);
});

test('settings that the package refuses show its error, until they are mended', async () => {
  const page = await open('#cells?padding=valid&rate=3&input=1,2_3,4&v=1');
  expect(await textOf(page, '.stage [role="alert"]')).toMatch(/^dilation2d: /);
  await choose(page, 'same');
  expect(await gridOf(page, 'output')).toBe('3 4 / 5 6');
  expect(await textOf(page, '[role="alert"]')).toBe('');
});

test('the profile touches the signal at the winner', async () => {
  const page = await open('#cells?profile=flat&v=1');
  // The first peak is 3.6 + 4.4 high at sample 14, and the filter reaches 5 from sample 18.
  expect(await page.locator('.profile').getAttribute('aria-label')).toBe(
    'At sample 18 the output is 8.00, won by sample 14',
  );
});
