import { PNG } from 'pngjs';
import { expect, inject, test } from 'vitest';
import { cell, codeOf, dragBy, open, press, settled, stat, textOf } from './support/page.js';
import {
  blankPng,
  channelOf,
  download,
  downloadPicture,
  offer,
  picture,
  sidewaysJpeg,
  toPng,
  upload,
} from './support/pictures.js';
import { exportsOf } from './support/snippets.js';

const DOT = toPng(picture(5, 3, (x, y) => [x === 2 && y === 1 ? 9 : 0, 0, 0, 255]));
const DILATED_DOT = '0 0 9 0 0 / 0 9 9 9 0 / 0 0 9 0 0';
const DISK_1 = '#lab?steps=dilate.disk.1&v=1';

test.each(['isolatedSite', 'plainSite'])('%s dilates an upload, and downloads it', async (site) => {
  const page = await open(DISK_1, { site: inject(site) });
  await upload(page, 'my dot.png', DOT);
  const { name, bytes } = await download(page);
  expect(name).toBe('my-dot-dilate.png');
  expect(channelOf(PNG.sync.read(bytes), 0)).toBe(DILATED_DOT);
  expect(await stat(page, 'Time')).toMatch(/^\d+\.\d ms$/);
  const cores = await page.evaluate(() => Math.min(navigator.hardwareConcurrency, 8));
  expect(await stat(page, 'Threads')).toBe(String(site === 'plainSite' ? 1 : cores));
});

test('the code gives the pixels of the download, for every shape', async () => {
  const page = await open('#lab');
  const noise = picture(40, 30, (x, y) => [
    (x * 37 + y * y * 11) % 256,
    (x * y * 7) % 256,
    6 * x,
    255,
  ]);
  await upload(page, 'noise.png', toPng(noise));
  for (const query of [
    'steps=dilate.disk.2,erode.square.4,opening.rect.3.2,topHat.ellipse.9.5&border=reflect',
    'steps=closing.diamond.1,erode.cross.3,morphGradient.line.5.30,blackHat.ball.3.20&invert=1',
    'steps=erode.painted&painted=1,0,0_1,1,0&alpha=keep&border=constant',
  ]) {
    const previous = await codeOf(page);
    await page.evaluate((query) => (location.hash = `lab?${query}&v=1`), query);
    await expect.poll(() => codeOf(page)).not.toBe(previous);
    await settled(page);
    const { transform } = await exportsOf(await codeOf(page));
    expect([...(await downloadPicture(page)).data]).toEqual([...transform(noise).data]);
  }
});

test('the divider compares, and zooming reaches single pixels', async () => {
  const page = await open(DISK_1);
  await upload(page, 'dot.png', DOT);
  const canvas = page.locator('.viewer canvas');
  // The picture is small enough to be shown at the greatest zoom, 64 screen pixels to one.
  const redLeftOfDot = () =>
    canvas.evaluate(
      (element) =>
        element.getContext('2d').getImageData(element.width / 2 - 64, element.height / 2, 1, 1)
          .data[0],
    );
  await expect.poll(redLeftOfDot).toBe(0);
  await dragBy(page, page.getByLabel('Divider'), -200, 0);
  await expect.poll(redLeftOfDot).toBe(9);
  const { width, height } = await canvas.boundingBox();
  await canvas.hover({ position: { x: width / 2 + 64, y: height / 2 } });
  await expect.poll(() => textOf(page, '.pixel')).toBe('x 3, y 1: 0 0 0 255 → 9 0 0 255');

  await press(page, 'City lights');
  await settled(page);
  await press(page, 'Pixels');
  await canvas.press('ArrowRight');
  await expect.poll(() => textOf(page, '.pixel')).toMatch(/^x 481, y 300:/);
});

test('a footprint can be painted, and an empty one shows the error', async () => {
  const page = await open('#lab?steps=dilate.painted&v=1');
  await upload(page, 'dot.png', DOT);
  await press(page, 'Clear');
  await expect.poll(() => textOf(page, '[role="alert"]')).toMatch(/^footprint: /);
  await cell(page, 'painted', 4, 4).click();
  await cell(page, 'painted', 3, 6).press('Space');
  await settled(page);
  expect(channelOf(await downloadPicture(page), 0)).toBe('0 0 0 0 9 / 0 0 9 0 0 / 0 0 0 0 0');
});

test('each preset runs on its own sample', async () => {
  const page = await open('#lab');
  for (const [title, input, call] of [
    ['Scanned page', '960 × 600 RGBA', 'blackHat(image, disk(15))'],
    ['Noisy mask', '960 × 600 RGBA', 'closing(image, disk(6))'],
    ['Microscopy', '960 × 600 uint16', 'topHat(image, ball(25, { height: 2000 }))'],
    ['Elevation', '960 × 600 float32', 'opening(image, 41)'],
    ['Spectrum', '2000 float32', 'topHat(image, 101)'],
  ]) {
    await press(page, title);
    await settled(page);
    expect([await stat(page, 'Input'), await textOf(page, '[role="alert"]')]).toEqual([input, '']);
    expect(await codeOf(page)).toContain(call);
  }
  const samples = (await download(page)).bytes.toString().trim().split('\n').map(Number);
  expect([samples.length, Math.min(...samples)]).toEqual([2000, 0]);
});

test('sideways, transparent and one-pixel pictures come out right', async () => {
  const page = await open(DISK_1);
  await upload(page, 'phone.jpg', await sidewaysJpeg(page));
  const { width, height, data } = await downloadPicture(page);
  expect([width, height]).toEqual([32, 64]);
  expect([data[4 * 31] > 240, data.at(-32 * 4) < 15]).toEqual([true, true]);

  await upload(page, 'cut-out.png', toPng(picture(5, 1, (x) => [255, 0, 0, x === 1 ? 128 : 0])));
  const cutOut = await downloadPicture(page);
  expect([channelOf(cutOut, 0), channelOf(cutOut, 3)]).toEqual([
    '255 255 255 0 0',
    '128 128 128 0 0',
  ]);

  await upload(page, 'one.png', toPng(picture(1, 1, () => [1, 2, 3, 255])));
  expect([...(await downloadPicture(page)).data]).toEqual([1, 2, 3, 255]);
});

test('a bad file gets a message, the picture stays, and names stay text', async () => {
  const page = await open(DISK_1);
  const markup = '<img src=x onerror=alert(1)>';
  await upload(page, `${markup}.png`, DOT);
  for (const [name, bytes, message] of [
    ['empty.png', Buffer.alloc(0), '“empty.png” is an empty file'],
    [`${markup}.png`, Buffer.from('hello'), `“${markup}.png” is not a picture`],
    ['cut\u202e.png', DOT.subarray(0, 30), '“cut.png” is not a picture'],
    ['huge.png', blankPng(9000, 6000), 'too large at 9000 × 6000'],
    [`${'n'.repeat(250)}.png`, blankPng(17_000, 1), 'nnn…” is too large at 17000 × 1'],
  ]) {
    await offer(page, name, bytes);
    await expect.poll(() => textOf(page, '[role="alert"]')).toContain(message);
    expect(await page.locator('main img').count()).toBe(0);
  }
  const { name, bytes } = await download(page);
  expect(name).toBe('img-src-x-onerror-alert-1-dilate.png');
  expect(channelOf(PNG.sync.read(bytes), 0)).toBe(DILATED_DOT);
});

test('pictures can be dropped, pasted and filmed', async () => {
  const page = await open('#lab', { permissions: ['camera'] });
  for (const [type, width] of [
    ['drop', 7],
    ['paste', 8],
  ]) {
    await page.evaluate(
      ([type, bytes]) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], 'image.png', { type: 'image/png' }));
        dispatchEvent(
          type === 'drop'
            ? new DragEvent(type, { dataTransfer: data })
            : new ClipboardEvent(type, { clipboardData: data }),
        );
      },
      [type, [...blankPng(width, 2)]],
    );
    await expect.poll(() => stat(page, 'Input')).toBe(`${width} × 2 RGBA`);
  }
  await press(page, 'Use webcam');
  await expect.poll(() => stat(page, 'Input')).toBe('640 × 480 RGBA');
  await press(page, 'Stop webcam');
  await settled(page);
  expect((await downloadPicture(page)).width).toBe(640);
});

test('on 12 megapixels the latest request wins, even over a very slow one', async () => {
  const recordJobs = () => {
    const { postMessage } = Worker.prototype;
    window.jobs = [];
    Worker.prototype.postMessage = function (message, ...rest) {
      if (message.path?.[0] === 'run')
        window.jobs.push(message.argumentList[0].value.steps[0].values[0]);
      // Holding a job back stands for a slow one, on any machine.
      Promise.resolve(window.hold).then(() => postMessage.call(this, message, ...rest));
    };
  };
  const page = await open(DISK_1, { prepare: (page) => page.addInitScript(recordJobs) });
  await upload(page, 'photo.png', blankPng(4000, 3000));
  await page.getByLabel('Radius').evaluate(async (slider) => {
    window.jobs = [];
    const { promise, resolve } = Promise.withResolvers();
    window.hold = promise;
    for (let radius = 2; radius <= 12; radius++) {
      slider.value = radius;
      slider.dispatchEvent(new Event('input'));
      await new Promise(requestAnimationFrame);
    }
    resolve();
  });
  await settled(page);
  const jobs = await page.evaluate(() => window.jobs);
  expect(jobs.at(-1)).toBe(12);
  expect(jobs.length).toBeLessThan(5);

  await page.evaluate(() => (location.hash = 'lab?steps=topHat.ball.40.99,topHat.ball.40.99&v=1'));
  await page.waitForFunction(() => window.jobs.at(-1) === 40);
  const replacement = page.waitForEvent('worker', (worker) => worker.url().includes('/assets/'));
  await press(page, 'City lights');
  await replacement;
  await settled(page);
  expect(await stat(page, 'Input')).toBe('960 × 600 RGBA');
});
