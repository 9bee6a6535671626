// Picture files, made here, on their way into the lab and out of it.
import { readFileSync } from 'node:fs';
import { crc32, deflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { expect } from 'vitest';
import { settled, textOf } from './page.js';

export function picture(width, height, rgbaAt) {
  const data = Buffer.alloc(width * height * 4);
  for (let i = 0; i < width * height; i++)
    data.set(rgbaAt(i % width, Math.floor(i / width)), 4 * i);
  return { width, height, data };
}

export const toPng = (image) => PNG.sync.write(image);

/** All black at one bit a pixel, so that a huge one is quick to make. */
export function blankPng(width, height) {
  const word = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (type, ...parts) => {
    const body = Buffer.concat([Buffer.from(type), ...parts]);
    return [word(body.length - 4), body, word(crc32(body))];
  };
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    ...chunk('IHDR', word(width), word(height), Buffer.from([1, 0, 0, 0, 0])),
    ...chunk('IDAT', deflateSync(Buffer.alloc((Math.ceil(width / 8) + 1) * height))),
    ...chunk('IEND'),
  ]);
}

/** Stored 64 by 32 with a white left half, and tagged to be turned clockwise, as a phone does. */
export async function sidewaysJpeg(page) {
  const address = await page.evaluate(() => {
    const canvas = Object.assign(document.createElement('canvas'), { width: 64, height: 32 });
    Object.assign(canvas.getContext('2d'), { fillStyle: '#fff' }).fillRect(0, 0, 32, 32);
    return canvas.toDataURL('image/jpeg');
  });
  const jpeg = Buffer.from(address.split(',')[1], 'base64');
  const orientation6 = 'ffe100224578696600004d4d002a00000008000101120003000000010006000000000000';
  return Buffer.concat([jpeg.subarray(0, 2), Buffer.from(orientation6, 'hex'), jpeg.subarray(2)]);
}

export const offer = (page, name, buffer) =>
  page.setInputFiles('input[type="file"]', { name, mimeType: 'image/png', buffer });

export async function upload(page, name, buffer) {
  await offer(page, name, buffer);
  await expect.poll(() => textOf(page, '.own[aria-pressed="true"]')).toBe(name);
  await settled(page);
}

export async function download(page) {
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Download' }).click(),
  ]);
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

export const downloadPicture = async (page) => PNG.sync.read((await download(page)).bytes);

/** One channel as `1 2 / 3 4`. */
export function channelOf({ width, height, data }, channel) {
  const row = (y) => Array.from({ length: width }, (_, x) => data[4 * (y * width + x) + channel]);
  return Array.from({ length: height }, (_, y) => row(y).join(' ')).join(' / ');
}
