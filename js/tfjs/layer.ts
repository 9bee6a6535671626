import type { PlainArray } from '../arrays/types.js';
import { pad, padGrad } from '../layout.js';
import { maxPlus, maxPlusGrad, type Wrt } from '../max-plus.js';
import { integerList } from '../options.js';
import type { Request } from '../runtime/call.js';
import type { Attributes, Backend, Library, TfTensor } from './api.js';
import { fromPlain, operandOf, runInto, toPlain } from './storage.js';

/** Whether a `Layer` can take these tensors together. */
export function canServe(tensors: TfTensor[]): boolean {
  return ['float32', 'int32'].some((dtype) => tensors.every((tensor) => tensor.dtype === dtype));
}

/**
 * A dilation or erosion of `x` by `filter`, with TensorFlow.js's attributes. float32 with same or
 * valid padding is read and written where the backend keeps it; the rest goes by plain arrays.
 */
export class Layer {
  readonly #strides: number[];
  readonly #rates: number[];
  readonly #same: boolean;
  /** Explicit padding, for each axis of `x`. */
  readonly #margins: [number, number][] | undefined;

  constructor(
    tf: Library,
    private readonly backend: Backend,
    private readonly op: 'dilation2d' | 'erosion2d',
    private readonly x: TfTensor,
    private readonly filter: TfTensor,
    { strides, pad, dilations }: Attributes,
  ) {
    const info = tf.backend_util.computeDilation2DInfo(
      [1, ...x.shape].slice(-4),
      filter.shape,
      strides,
      pad,
      'NHWC',
      dilations,
    );
    this.#strides = integerList(op, 'strides', [info.strideHeight, info.strideWidth]);
    this.#rates = integerList(op, 'dilations', [info.dilationHeight, info.dilationWidth]);
    const { top, bottom, left } = info.padInfo;
    // With a number, TensorFlow.js takes the output's width from the filter's height. Models are
    // built around that shape, so the right margin makes up the difference.
    const excess = info.effectiveFilterWidth - info.effectiveFilterHeight;
    const right = info.padInfo.right + (typeof pad === 'number' ? excess : 0);
    this.#same = pad === 'same';
    if (!this.#same && (top || bottom || left || right)) {
      this.#margins = x.shape.map(() => [0, 0]);
      this.#margins.splice(-3, 2, [top, bottom], [left, right]);
    }
  }

  forward(): TfTensor {
    const { backend, op } = this;
    if (this.#inPlace) return this.#run([], (k) => k.maxPlus(this.#erode, this.#same))[0]!;
    return fromPlain(backend, maxPlus(op, this.#erode, ...this.#plainInputs(), this.#options()));
  }

  /** The gradients that `wrt` names, that of `x` first. */
  backward(dy: TfTensor, wrt: Exclude<Wrt, 'input'>): TfTensor[] {
    const { backend, op, x } = this;
    if (this.#inPlace) {
      return this.#run([dy], (k) => k.maxPlusGrad(this.#erode, this.#same, wrt === 'both', true));
    }
    const { input, filter } = maxPlusGrad<{ input?: PlainArray; filter: PlainArray }>(
      op,
      this.#erode,
      ...this.#plainInputs(),
      toPlain(backend, dy),
      { ...this.#options(), wrt },
    );
    const gradients = [filter];
    if (input) gradients.unshift(this.#margins ? padGrad(x.shape, this.#margins, input) : input);
    return gradients.map((gradient) => fromPlain(backend, gradient));
  }

  get #erode(): boolean {
    return this.op === 'erosion2d';
  }

  get #inPlace(): boolean {
    return this.x.dtype === 'float32' && !this.#margins;
  }

  #run(more: TfTensor[], kernel: Request['kernel']): TfTensor[] {
    const { backend, op, x, filter } = this;
    const inputs = [x, filter, ...more].map((tensor) => operandOf(op, backend, tensor));
    return runInto(backend, { op, lists: [this.#strides, this.#rates], inputs, kernel });
  }

  #plainInputs(): [PlainArray, PlainArray] {
    const input = toPlain(this.backend, this.x);
    // A cell of this value never wins.
    const value = this.#erode ? Infinity : -Infinity;
    return [
      this.#margins ? pad(input, this.#margins, { value }) : input,
      toPlain(this.backend, this.filter),
    ];
  }

  #options() {
    return { strides: this.#strides, rates: this.#rates, padding: this.#same ? 'same' : 'valid' };
  }
}
