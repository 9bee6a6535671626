import { expect, test } from 'vitest';
import { choose, codeOf, gridOf, open, press, stat, textOf } from './support/page.js';
import { printedBy } from './support/snippets.js';

test('each hidden filter is recovered from zeros', async () => {
  const page = await open('#learn');
  expect(await gridOf(page, 'hidden')).toContain('-0.67 -0.33 0.00 -0.33 -0.67');
  for (const target of ['cone', 'ring', 'slope', 'smile']) {
    await choose(page, target);
    expect(await gridOf(page, 'learned')).toMatch(/^(0\.00[ /]*){25}$/);
    await page.getByLabel('Current step').fill('150');
    expect(await gridOf(page, 'learned')).toBe(await gridOf(page, 'hidden'));
    expect(Number(await stat(page, 'Loss'))).toBeLessThan(1e-5);
  }
});

test('playing lowers the loss, and the code prints the loss shown', async () => {
  const page = await open('#learn?noise=10&seed=7&rate=2&v=1');
  const first = Number(await stat(page, 'Loss'));
  await press(page, 'Play');
  await expect.poll(async () => Number(await stat(page, 'Step'))).toBeGreaterThan(3);
  await press(page, 'Pause');
  const loss = await stat(page, 'Loss');
  expect(Number(loss)).toBeLessThan(first);
  expect(await printedBy(await codeOf(page))).toEqual([loss]);
});

test('a run that diverges stops and says so', async () => {
  const page = await open('#learn?rate=30&v=1');
  await press(page, 'Previous step');
  expect(await textOf(page, '[role="alert"]')).toContain(
    `stops at step ${await stat(page, 'Step')}.`,
  );
});
