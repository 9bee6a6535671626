// Opens the demo in Chromium, and reads what it shows.
import { chromium } from 'playwright';
import { afterAll, beforeAll, expect, inject, onTestFinished } from 'vitest';
import { findChromium } from '../../../scripts/lib/browsers.mjs';

let browser;
beforeAll(async () => {
  const args = ['--use-fake-device-for-media-stream'];
  browser = await chromium.launch({ executablePath: findChromium(), args });
});
afterAll(() => browser.close());

/** The test fails if the page logs an error, or asks for anything but its own files. */
export async function open(link, { site = inject('isolatedSite'), prepare, ...options } = {}) {
  const page = await browser.newPage({
    reducedMotion: 'reduce',
    viewport: { width: 1280, height: 900 },
    ...options,
  });
  const faults = [];
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('request', (request) => {
    const isOwn = [site, 'blob:', 'data:'].some((start) => request.url().startsWith(start));
    if (!isOwn || request.method() !== 'GET') faults.push(`${request.method()} ${request.url()}`);
  });
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await prepare?.(page);
  await page.goto(site + link);
  await page.locator('h1').waitFor();
  await settled(page);
  return page;
}

/** Waits until the page has drawn the last change, and the lab has answered it. */
export async function settled(page) {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.locator('[aria-busy="true"]').waitFor({ state: 'detached', timeout: 100_000 });
}

/** In ASCII, as far as spaces and minus signs go. */
const plain = (text) => text.replaceAll('−', '-').replace(/\s+/g, ' ').trim();

export const textOf = async (page, selector) =>
  plain((await page.locator(selector).allTextContents()).join(' | '));

export const cell = (page, grid, y, x) =>
  page.locator(`[data-grid="${grid}"] [data-cell="${y},${x}"]`);

/** A grid as `1 2 / 3 4`, with a dot for an empty cell. */
export async function gridOf(page, grid) {
  const rows = await page
    .locator(`[data-grid="${grid}"] tr`)
    .evaluateAll((rows) =>
      rows.map((row) =>
        [...row.cells].map((td) => td.querySelector('input')?.value ?? (td.textContent || '.')),
      ),
    );
  return plain(rows.map((row) => row.join(' ')).join(' / '));
}

/** Where a grid's cells with some class are, as `y,x`. */
export const marked = (page, grid, mark) =>
  page
    .locator(`[data-grid="${grid}"] .${mark}`)
    .evaluateAll((cells) => cells.map((td) => td.dataset.cell));

export const stat = (page, name) => textOf(page, `.stats dt:text-is("${name}") + dd`);

export const press = (page, name) =>
  page.getByRole('button', { name, exact: true }).first().click();

export const choose = (page, name) => page.getByRole('radio', { name, exact: true }).check();

export const codeOf = (page) => page.locator('pre').textContent();

/** Presses at the centre of `from`, and moves in steps to a point some way from there. */
export async function dragBy(page, from, dx, dy) {
  await from.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await from.evaluate((element) =>
    element.getBoundingClientRect().toJSON(),
  );
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + dx, y + height / 2 + dy, { steps: 6 });
  await page.mouse.up();
}
