// The arrays that operations take and return.
import type { Tensor } from '../tensor.js';
import type { TypedArray } from './dtype.js';

/** A row-major array in ordinary memory. There is nothing to free. */
export interface PlainArray<D extends TypedArray = TypedArray> {
  data: D;
  shape: number[];
}

/** A plain array as an argument. `stride` and `offset`, in cells, are those of a scijs ndarray. */
export interface ShapedInput {
  readonly data: TypedArray;
  readonly shape: ArrayLike<number>;
  readonly stride?: ArrayLike<number>;
  readonly offset?: number;
}

/** An ONNX Runtime tensor. */
export interface DimsInput {
  readonly data: TypedArray | readonly string[];
  readonly dims: ArrayLike<number>;
  readonly type?: string;
}

/** `ImageData`, or an image of pngjs, Jimp (`bitmap`) or image-js: `[height, width, channels]`. */
export interface PictureInput {
  readonly data: TypedArray;
  readonly width: number;
  readonly height: number;
  readonly channels?: number;
}

/** sharp's raw output. `info.depth` says how to read the bytes. */
export interface SharpInput {
  readonly data: Uint8Array;
  readonly info: {
    readonly width: number;
    readonly height: number;
    readonly channels: number;
    readonly depth?: string;
  };
}

/** Whatever an operation takes as an array. A bare typed array has rank 1. */
export type ArrayInput =
  Tensor<TypedArray> | TypedArray | ShapedInput | DimsInput | PictureInput | SharpInput;

/** The option `out`, which every operation with one result takes. */
export interface OutOption<O extends ArrayInput | undefined = ArrayInput | undefined> {
  /** An array of the result's shape and dtype to fill and return. It may overlap an input. */
  out?: O;
}

/** The class of typed array of `D`, on a buffer of kind `B`. A `Buffer` becomes a `Uint8Array`. */
export type SameClass<D, B extends ArrayBufferLike> = D extends TypedArray
  ? Extract<TypedArray<B>, { readonly [Symbol.toStringTag]: D[typeof Symbol.toStringTag] }>
  : never;

/** The typed array that holds the cells of a result whose first array argument is an `I`. */
export type DataFor<I, B extends ArrayBufferLike = ArrayBuffer> = I extends TypedArray
  ? SameClass<I, B>
  : I extends SharpInput
    ? TypedArray<B>
    : I extends { readonly data: infer D }
      ? SameClass<D, B>
      : never;

/** What an operation returns: its `out` if it has one, a `Tensor` for a `Tensor`, else a plain array. */
export type Result<I, O = undefined> = O extends undefined
  ? I extends Tensor<infer D>
    ? Tensor<D>
    : PlainArray<DataFor<I>>
  : O;
