// Pictures in and results out. The browser does all decoding and encoding.
import type { Shown } from './worker';

const MOST_MEGABYTES = 100;
const MOST_MEGAPIXELS = 50;
/** What canvases can hold everywhere. */
const LONGEST_SIDE = 16_384;
const LONGEST_NAME = 60;

export interface OwnPicture {
  name: string;
  bitmap: ImageBitmap;
}

/** An image element learns a picture's size from its header, without decoding it. */
function sizeOf(file: File): Promise<[number, number]> {
  const image = new Image();
  return new Promise<[number, number]>((resolve, reject) => {
    image.onload = () => resolve([image.naturalWidth, image.naturalHeight]);
    image.onerror = reject;
    image.src = URL.createObjectURL(file);
  }).finally(() => URL.revokeObjectURL(image.src));
}

/** Upright, as its EXIF data says. Rejects with a message for the reader. */
export async function readPicture(file: File): Promise<OwnPicture> {
  // Control and direction characters could rearrange the sentence round the name.
  const letters = [...file.name.replace(/[\p{Cc}\p{Bidi_Control}]/gu, '')];
  const name = letters.slice(0, LONGEST_NAME).join('') + (letters.length > LONGEST_NAME ? '…' : '');
  const refuse = (reason: string): never => {
    throw new Error(`“${name}” ${reason}.`);
  };
  const unreadable = () =>
    refuse('is not a picture that this browser can read. Try PNG, JPEG or WebP');

  if (file.size === 0) refuse('is an empty file');
  if (file.size > MOST_MEGABYTES * 1e6)
    refuse(`is too large: the lab takes files of up to ${MOST_MEGABYTES} MB`);
  const [width, height] = await sizeOf(file).catch(unreadable);
  if (width * height > MOST_MEGAPIXELS * 1e6 || Math.max(width, height) > LONGEST_SIDE) {
    refuse(
      `is too large at ${width} × ${height}: the lab takes up to ${MOST_MEGAPIXELS} megapixels, and ${LONGEST_SIDE} on a side`,
    );
  }
  return { name, bitmap: await createImageBitmap(file).catch(unreadable) };
}

async function encode(shown: Shown): Promise<[Blob, string]> {
  if (!(shown instanceof ImageBitmap)) return [new Blob([`${shown.join('\n')}\n`]), 'csv'];
  const canvas = new OffscreenCanvas(shown.width, shown.height);
  canvas.getContext('2d')!.drawImage(shown, 0, 0);
  return [await canvas.convertToBlob(), 'png'];
}

export async function download(shown: Shown, sourceName: string, suffix: string): Promise<void> {
  const [blob, extension] = await encode(shown);
  const stem = sourceName.replace(/\.\w+$/, '').replace(/[^\p{L}\p{M}\p{N}_]+/gu, '-');
  const anchor = document.createElement('a');
  anchor.download = `${stem}-${suffix}.${extension}`.replace(/^-+/, '').replace(/-+/g, '-');
  anchor.href = URL.createObjectURL(blob);
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}
