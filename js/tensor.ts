import { toOperand } from './arrays/adapter.js';
import {
  CELL_TYPES,
  DTYPES,
  type CellType,
  type DataOf,
  type DType,
  type TypedArray,
} from './arrays/dtype.js';
import { cellCount, isSameShape, TO_OPERAND, type Operand } from './arrays/operand.js';
import { createPlain } from './arrays/plain.js';
import type { ArrayInput, DataFor, PlainArray, SameClass } from './arrays/types.js';
import { rangeError, typeError } from './errors.js';
import { choice, integerList } from './options.js';
import { call, copyOf, kernelsFor, type Request } from './runtime/call.js';
import { heap } from './runtime/memory.js';

let live = 0;

/** @internal */
export function liveBytes(): number {
  return live;
}

function release({ byteOffset, byteLength }: Operand): void {
  kernelsFor('dispose').release(byteOffset);
  live -= byteLength;
}

const forgotten = /* @__PURE__ */ new FinalizationRegistry(release);

/**
 * Registering a `Tensor` costs more than a small operation, and many are disposed at once. So new
 * ones wait until the program yields, which it must before any is finalised, or until this many do.
 */
const MOST_WAITING = 64;
const waiting: Tensor[] = [];
let willRegister = false;

/** Freezing is slow too, and results often have the shape of the one before. */
let lastShape: readonly number[] | undefined;
let lastFrozen: readonly number[];

function frozen(shape: readonly number[]): readonly number[] {
  if (!lastShape || !isSameShape(shape, lastShape)) {
    lastShape = shape;
    lastFrozen = Object.freeze(shape.slice());
  }
  return lastFrozen;
}

const CREATING = Symbol();

/** An array that lives in wasm memory, so that a chain of operations copies nothing. */
export class Tensor<D extends TypedArray = TypedArray> {
  /** The length of each axis. Cells are in row-major order. */
  readonly shape: readonly number[];
  /** The type of its cells. */
  readonly dtype: DType;
  #operand: Operand | undefined;
  #data: D | undefined;
  #isRegistered = false;

  private constructor(key: symbol, operand: Operand) {
    if (key !== CREATING) throw typeError('Tensor', 'create one with Tensor.from or Tensor.zeros');
    this.shape = frozen(operand.shape);
    this.dtype = operand.type.dtype;
    this.#operand = operand;
    live += operand.byteLength;
    if (waiting.length === MOST_WAITING) Tensor.#registerWaiting();
    waiting.push(this);
    if (willRegister) return;
    willRegister = true;
    void Promise.resolve().then(Tensor.#onYield);
  }

  static #onYield(this: void): void {
    willRegister = false;
    Tensor.#registerWaiting();
  }

  static #registerWaiting(): void {
    for (let tensor; (tensor = waiting.pop());) {
      if (!tensor.#operand || tensor.#data) continue;
      forgotten.register(tensor, tensor.#operand, tensor);
      tensor.#isRegistered = true;
    }
  }

  /** Copies any array that the operations accept. */
  static from<I extends ArrayInput>(array: I): Tensor<DataFor<I, ArrayBufferLike>> {
    const source = toOperand('Tensor.from', 'array', array);
    return Tensor.#resultOf(copyOf('Tensor.from', source), source.type);
  }

  /** A tensor filled with zeros; float32 by default. */
  static zeros<T extends DType = 'float32'>(
    shape: ArrayLike<number>,
    dtype = 'float32' as T,
  ): Tensor<DataOf[T]> {
    const op = 'Tensor.zeros';
    const lists = [integerList(op, 'shape', shape)];
    const code = choice(op, 'dtype', dtype, DTYPES);
    return Tensor.#resultOf(
      { op, lists, inputs: [], kernel: (k) => k.zeros(code) },
      CELL_TYPES[dtype],
    );
  }

  static #resultOf<D extends TypedArray>(request: Request, type: CellType): Tensor<D> {
    let tensor: Tensor | undefined;
    try {
      call(request, (shape) => {
        const [created, operand] = Tensor.create(request.op, type, shape);
        tensor = created;
        return operand;
      });
    } catch (error) {
      tensor?.dispose();
      throw error;
    }
    return tensor as Tensor<D>;
  }

  /** @internal An uninitialised tensor, and its operand. The size must have been checked. */
  static create(op: string, type: CellType, shape: readonly number[]): [Tensor, Operand] {
    const byteLength = cellCount(shape) * type.Data.BYTES_PER_ELEMENT;
    const byteOffset = kernelsFor(op).allocate(byteLength);
    if (byteOffset === 0) {
      throw rangeError(
        op,
        `out of memory: the result needs ${byteLength} bytes, Tensors hold ${live} already, ` +
          'and wasm memory holds 4 GiB at most; dispose those that are done with',
      );
    }
    const operand: Operand = {
      form: 'tensor',
      type,
      shape,
      buffer: undefined,
      byteOffset,
      byteLength,
    };
    return [new Tensor(CREATING, operand), operand];
  }

  /**
   * A writable view of the cells, valid until `dispose()`. A view may outlive its tensor, so a
   * tensor whose `data` has been taken is freed by `dispose()` alone.
   */
  get data(): D {
    const { type, shape, byteOffset, byteLength } = this[TO_OPERAND]('Tensor.data', 'the tensor');
    if (!this.#data) {
      if (this.#isRegistered) forgotten.unregister(this);
      this.#data = new type.Data(
        heap(byteOffset + byteLength).buffer,
        byteOffset,
        cellCount(shape),
      ) as D;
    }
    return this.#data;
  }

  /** A copy as a plain array. */
  read(): PlainArray<SameClass<D, ArrayBuffer>> {
    const source = this[TO_OPERAND]('Tensor.read', 'the tensor');
    const [array, operand] = createPlain('Tensor.read', source.type, source.shape);
    call(copyOf('Tensor.read', source), () => operand);
    return array as PlainArray<SameClass<D, ArrayBuffer>>;
  }

  /** Frees the memory. A second call does nothing; any other later use throws. */
  dispose(): void {
    if (!this.#operand) return;
    if (this.#isRegistered) forgotten.unregister(this);
    release(this.#operand);
    this.#operand = this.#data = undefined;
  }

  /** For `using`. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal */
  [TO_OPERAND](op: string, name: string): Operand {
    if (this.#operand) return this.#operand;
    throw typeError(op, `${name} has been disposed`);
  }
}
