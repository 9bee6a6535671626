import { toOperand } from '../arrays/adapter.js';
import { cellCount } from '../arrays/operand.js';
import { createPlain } from '../arrays/plain.js';
import type { ArrayInput, Result } from '../arrays/types.js';
import { describe, rangeError, typeError } from '../errors.js';
import {
  backward,
  forward,
  narrowLayout,
  padAtLayout,
  padLayout,
  tileLayout,
  type Layout,
} from '../layout/request.js';
import { choice, integer, MAX_RANK } from '../options.js';
import { call, copyOf } from '../runtime/call.js';
import { checkTable, Layer } from './layer.js';

/** An array of integers in any form that the operations take, or the same as lists. */
export type IntegerArray = ArrayInput | readonly number[] | readonly ArrayLike<number>[];

const MODES = ['CONSTANT', 'REFLECT', 'SYMMETRIC'];

/** An `IntegerArray` as lists: of numbers, or of pairs. */
function toLists(op: string, name: string, value: unknown, inPairs: boolean): unknown {
  if (Array.isArray(value)) return value;
  const source = toOperand(op, name, value);
  const { shape, type } = source;
  if (type.dtype.startsWith('float')) {
    throw typeError(op, `${name} is ${type.dtype}, but must hold integers`);
  }
  const fits = inPairs ? shape.length === 2 && shape[1] === 2 : shape.length === 1;
  if (cellCount(shape) > 0 && (!fits || shape[0]! > MAX_RANK)) {
    const wanted = inPairs ? '[rank, 2]' : '[rank]';
    throw rangeError(op, `${name} has shape ${describe(shape)}, but must have shape ${wanted}`);
  }
  const [{ data }, target] = createPlain(op, type, shape);
  call(copyOf(op, source), () => target);
  const items = Array.from(data as ArrayLike<number | bigint>, Number);
  return inPairs ? items.flatMap((item, i) => (i % 2 ? [] : [[item, items[i + 1]]])) : items;
}

function constant(op: string, name: string, value: unknown): number | bigint {
  if (typeof value === 'number' || typeof value === 'bigint') return value;
  throw typeError(op, `${name} must be a number, but got ${describe(value)}`);
}

function atLeast(op: string, name: string, value: number, least: number): number {
  if (integer(op, name, value) >= least) return value;
  throw rangeError(op, `${name} is ${value}, but must be at least ${least}`);
}

/** `pad`, with the mode `'CONSTANT'`, `'REFLECT'` or `'SYMMETRIC'`. */
export class Pad extends Layer {
  readonly #mode: string;
  readonly #value: number | bigint;

  constructor(mode = 'CONSTANT', constantValue: number | bigint = 0) {
    const upper = typeof mode === 'string' ? mode.toUpperCase() : mode;
    choice('Pad', 'mode', upper, MODES);
    super('Pad', [upper, constant('Pad', 'constantValue', constantValue)]);
    this.#mode = upper.toLowerCase();
    this.#value = constantValue;
  }

  /** `paddings` has shape `[rank, 2]`. */
  forward<I extends ArrayInput>(table: readonly [input: I, paddings: IntegerArray]): Result<I> {
    checkTable('Pad', table, ['input', 'paddings']);
    const layout = padLayout('Pad', toLists('Pad', 'paddings', table[1], true), this.#mode);
    return forward(layout, toOperand('Pad', 'input', table[0]), undefined, this.#value);
  }
}

/** `tile`. */
export class Tile extends Layer {
  constructor() {
    super('Tile', []);
  }

  /** Empty `multiples` give a copy of the input. */
  forward<I extends ArrayInput>(table: readonly [input: I, multiples: IntegerArray]): Result<I> {
    checkTable('Tile', table, ['input', 'multiples']);
    const multiples = toLists('Tile', 'multiples', table[1], false) as unknown[];
    const input = toOperand('Tile', 'input', table[0]);
    const all = multiples.length > 0 ? multiples : input.shape.map(() => 1);
    return forward(tileLayout('Tile', all), input);
  }
}

/** A layer that changes one dimension, and has a gradient. */
abstract class DimensionLayer extends Layer {
  readonly #op: string;
  readonly #value: number | bigint;

  protected constructor(op: string, parameters: (number | bigint)[], value: number | bigint = 0) {
    super(op, parameters);
    this.#op = op;
    this.#value = value;
  }

  protected abstract layoutFor(shape: readonly number[]): Layout;

  forward<I extends ArrayInput>(input: I): Result<I> {
    const operand = toOperand(this.#op, 'input', input);
    return forward(this.layoutFor(operand.shape), operand, undefined, this.#value);
  }

  /** Uses only the shape of `input`. The result is a `Tensor` if `input` is one. */
  backward<I extends ArrayInput>(input: I, gradOutput: ArrayInput): Result<I> {
    const { shape, form } = toOperand(this.#op, 'input', input);
    const gradient = toOperand(this.#op, 'gradOutput', gradOutput);
    return backward(this.layoutFor(shape), shape, { ...gradient, form });
  }
}

/**
 * Inserts `abs(pad)` slices of `value` along `dim`: for a negative `pad` before position `nIndex`,
 * and for a positive one after position `nIndex` from the end. `dim` moves up by one for an input
 * whose rank is not `nInputDim`, which has a batch dimension.
 */
export class Padding extends DimensionLayer {
  readonly #parameters: [dim: number, pad: number, nInputDim: number, nIndex: number];

  constructor(dim: number, pad: number, nInputDim: number, value: number | bigint = 0, nIndex = 1) {
    const op = 'Padding';
    super(
      op,
      [
        atLeast(op, 'dim', dim, 1),
        integer(op, 'pad', pad),
        integer(op, 'nInputDim', nInputDim),
        constant(op, 'value', value),
        atLeast(op, 'nIndex', nIndex, 1),
      ],
      value,
    );
    this.#parameters = [dim, pad, nInputDim, nIndex];
  }

  protected layoutFor(shape: readonly number[]): Layout {
    const [dim, pad, nInputDim, nIndex] = this.#parameters;
    const axis = shape.length === nInputDim ? dim - 1 : dim;
    const size = shape[axis];
    if (size === undefined) {
      const moved =
        axis === dim ? `, or ${dim + 1} as the rank is not nInputDim (${nInputDim})` : '';
      throw rangeError('Padding', `dim is ${dim}${moved}, but input has shape ${describe(shape)}`);
    }
    if (nIndex > size + 1) {
      throw rangeError(
        'Padding',
        `nIndex is ${nIndex}, but must be from 1 to ${size + 1} in dimension ${axis + 1} of shape ${describe(shape)}`,
      );
    }
    return padAtLayout('Padding', axis, pad > 0 ? size - nIndex + 1 : nIndex - 1, Math.abs(pad));
  }
}

/**
 * Keeps `length` slices of `dimension`, from position `offset` on. A negative `dimension` counts
 * from the last. A `length` of -1 runs through the last slice, -2 stops one short, and so on.
 */
export class Narrow extends DimensionLayer {
  readonly #parameters: [dimension: number, offset: number, length: number];

  constructor(dimension: number, offset: number, length = 1) {
    const op = 'Narrow';
    if (integer(op, 'dimension', dimension) === 0) {
      throw rangeError(op, 'dimension is 0, but dimensions count from 1, or back from -1');
    }
    super(op, [dimension, atLeast(op, 'offset', offset, 1), integer(op, 'length', length)]);
    this.#parameters = [dimension, offset, length];
  }

  protected layoutFor(shape: readonly number[]): Layout {
    const [dimension, offset, length] = this.#parameters;
    const axis = dimension < 0 ? shape.length + dimension : dimension - 1;
    const size = shape[axis];
    if (size === undefined) {
      throw rangeError(
        'Narrow',
        `dimension is ${dimension}, but input has shape ${describe(shape)}`,
      );
    }
    const left = size - offset + 1;
    if (left < 0 || length > left || length < -left - 1) {
      throw rangeError(
        'Narrow',
        `offset ${offset} and length ${length} do not fit positions 1 to ${size} of dimension ${dimension} of shape ${describe(shape)}`,
      );
    }
    return narrowLayout('Narrow', axis, offset - 1, length);
  }
}
