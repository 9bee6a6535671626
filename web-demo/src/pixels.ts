import { fraction } from './numbers';

/** One value a pixel, from black to white over `range`. NaN is transparent. */
export function toGreys(values: ArrayLike<number>, width: number, range: [number, number]) {
  const image = new ImageData(width, values.length / width);
  for (let i = 0; i < values.length; i++) {
    const value = values[i]!;
    if (Number.isNaN(value)) continue;
    image.data.fill(255 * fraction(value, range), 4 * i, 4 * i + 3);
    image.data[4 * i + 3] = 255;
  }
  return image;
}

export type Pen = OffscreenCanvasRenderingContext2D;

/** The pixels that `draw` leaves on a new canvas. */
export function drawn(width: number, height: number, draw: (pen: Pen) => void): ImageData {
  const pen = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
  draw(pen);
  return pen.getImageData(0, 0, width, height);
}

export function fillDisk(pen: Pen, style: string, x: number, y: number, radius: number): void {
  pen.fillStyle = style;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}
