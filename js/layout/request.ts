// Reads the arguments of a layout operation, and runs it forward or backward. `op` names the
// operation in messages. bindings/layout.cc is the other half.
import { toCell } from '../arrays/cell.js';
import { CELL_TYPES, type DType } from '../arrays/dtype.js';
import type { Operand } from '../arrays/operand.js';
import { describe, rangeError } from '../errors.js';
import { choice, integer, integerList, list, PAD_MODES } from '../options.js';
import { run } from '../run.js';

/** Kind in bindings/layout.cc. */
const KINDS = { pad: 0, padAt: 1, tile: 2, narrow: 3, slice: 4 };

/** An operation with its arguments, which is the same for it and for its gradient. */
export interface Layout {
  readonly op: string;
  readonly kind: number;
  readonly first: readonly number[];
  readonly second: readonly number[];
  readonly border: number;
}

function layoutOf(op: string, kind: number, first: number[], second: number[] = [], border = 0) {
  return { op, kind, first, second, border };
}

export function padLayout(op: string, paddings: unknown, mode: unknown = 'constant'): Layout {
  const pairs = list(op, 'paddings', paddings);
  const before = new Array<number>(pairs.length);
  const after = new Array<number>(pairs.length);
  for (let axis = 0; axis < before.length; axis++) {
    const pair = pairs[axis];
    // The pair's name is built only where it may be needed.
    const amounts =
      Array.isArray(pair) && Number.isSafeInteger(pair[0]) && Number.isSafeInteger(pair[1])
        ? (pair as number[])
        : integerList(op, `paddings[${axis}]`, pair);
    if (amounts.length !== 2) {
      throw rangeError(
        op,
        `paddings[${axis}] must be [before, after], but got ${describe(amounts)}`,
      );
    }
    before[axis] = amounts[0]!;
    after[axis] = amounts[1]!;
  }
  return layoutOf(op, KINDS.pad, before, after, choice(op, 'mode', mode, PAD_MODES));
}

export function padAtLayout(op: string, axis: unknown, index: unknown, count: unknown): Layout {
  return layoutOf(op, KINDS.padAt, [
    integer(op, 'axis', axis),
    integer(op, 'index', index),
    integer(op, 'count', count),
  ]);
}

export function tileLayout(op: string, multiples: unknown): Layout {
  return layoutOf(op, KINDS.tile, integerList(op, 'multiples', multiples));
}

export function narrowLayout(op: string, axis: unknown, start: unknown, length: unknown): Layout {
  return layoutOf(op, KINDS.narrow, [
    integer(op, 'axis', axis),
    integer(op, 'start', start),
    integer(op, 'length', length),
  ]);
}

export function sliceLayout(op: string, begin: unknown, size: unknown): Layout {
  const begins = integerList(op, 'begin', begin);
  return layoutOf(op, KINDS.slice, begins, integerList(op, 'size', size));
}

const valueWords = /* @__PURE__ */ new Uint32Array(2);
const valueViews: Partial<Record<DType, { [index: number]: unknown }>> = {};

/** Leaves the bits of `value`, as a cell of `dtype`, at the start of `valueWords`. */
function encode(op: string, value: unknown, dtype: DType): void {
  valueWords[0] = valueWords[1] = 0;
  if (Object.is(value, 0)) return;
  const view = (valueViews[dtype] ??= new CELL_TYPES[dtype].Data(valueWords.buffer, 0, 1));
  view[0] = toCell(op, value, dtype)[0];
}

export function forward<R>(layout: Layout, input: Operand, out?: unknown, value: unknown = 0): R {
  const { op, kind, first, second, border } = layout;
  encode(op, value, input.type.dtype);
  const low = valueWords[0]!;
  const high = valueWords[1]!;
  return run(
    {
      op,
      lists: [first, second],
      inputs: [input],
      kernel: (k) => k.layout(kind, border, low, high),
    },
    out,
  );
}

export function backward<R>(
  { op, kind, first, second, border }: Layout,
  inputShape: unknown,
  gradOutput: Operand,
  out?: unknown,
): R {
  const lists = [first, second, integerList(op, 'inputShape', inputShape)];
  return run({ op, lists, inputs: [gradOutput], kernel: (k) => k.layoutGrad(kind, border) }, out);
}
