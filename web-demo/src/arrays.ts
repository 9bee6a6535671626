import type { PlainArray } from 'tensormorph';

export type Floats = PlainArray<Float32Array<ArrayBuffer>>;

/** A float32 array of another's shape. */
export const like = ({ shape, data }: PlainArray, cell: (index: number) => number): Floats => ({
  shape,
  data: Float32Array.from({ length: data.length }, (_, index) => cell(index)),
});
