import type { PlainArray } from 'tensormorph';

export type Floats = PlainArray<Float32Array<ArrayBuffer>>;

/** States the type of a result whose input was float32. */
export const floats = (result: PlainArray) => result as Floats;

/** A float32 array of another's shape. */
export const like = ({ shape, data }: PlainArray, cell: (index: number) => number): Floats => ({
  shape,
  data: Float32Array.from({ length: data.length }, (_, index) => cell(index)),
});
