// The one way into wasm. bindings/call.h is its other half.
import type { Operand } from '../arrays/operand.js';
import { rangeError, typeError } from '../errors.js';
import { copyInto, findNodeBuffer } from './buffers.js';
import type { Host, Kernels } from './loader.js';
import { heap, heapView } from './memory.js';

/** Status in bindings/call.h. */
const STATUS = { done: 0, typeError: 1, rangeError: 2, hostError: 3, outOfMemory: 4 };

/** kCopyAlignment in src/core/array.h. */
const COPY_ALIGNMENT = 8;

export interface Request {
  /** The operation's public name, for messages. */
  readonly op: string;
  /** Lists of safe integers, of at most MAX_RANK each. */
  readonly lists?: readonly (readonly number[])[];
  readonly inputs: readonly Operand[];
  /** Calls the bound function with its numbers, and returns its status. */
  readonly kernel: (kernels: Kernels) => number;
}

/** Gives the array for a result, once C++ has checked the arguments and the result's size. */
export type ResultProvider = (shape: number[]) => Operand;

let kernels: Kernels | undefined;
let frame: Float64Array;

// The call in progress. No user code runs during one, so there is never a second.
const slots: (Operand | undefined)[] = [];
let provideResult: ResultProvider | undefined;
let hostError: unknown;

export function attach(loaded: Kernels): void {
  kernels = loaded;
  findNodeBuffer();
  const address = loaded.frameAddress();
  frame = new Float64Array(heap(address).buffer, address, loaded.frameLength());
}

export function kernelsFor(op: string): Kernels {
  if (kernels) return kernels;
  throw new Error(`${op}: tensormorph is not loaded yet; await init() first`);
}

function addressOf({ buffer, byteOffset }: Operand): number {
  return buffer ? -1 - (byteOffset % COPY_ALIGNMENT) : byteOffset;
}

function bytesOf(slot: number, offset: number, bytes: number): Uint8Array {
  const { buffer, byteOffset } = slots[slot]!;
  return new Uint8Array(buffer!, byteOffset + offset, bytes);
}

export const host: Host = {
  result(slot) {
    const shape = new Array<number>(frame[0]! | 0);
    // `| 0` keeps the lengths small integers, which V8 stores and compares faster than doubles.
    for (let axis = 0; axis < shape.length; axis++) shape[axis] = frame[axis + 1]! | 0;
    try {
      frame[0] = addressOf((slots[slot] = provideResult!(shape)));
      return true;
    } catch (error) {
      hostError = error;
      return false;
    }
  },
  read(slot, offset, bytes, to) {
    copyInto(heap(to + bytes), to, bytesOf(slot, offset, bytes));
  },
  write(slot, offset, bytes, from) {
    copyInto(bytesOf(slot, offset, bytes), 0, heapView(from, bytes));
  },
  move(to, toPitch, from, fromPitch, rows, bytes) {
    const target = bytesOf(1, 0, slots[1]!.byteLength);
    for (let row = 0; row < rows; row++) {
      const at = to + row * toPitch;
      if (from < 0) target.fill(0, at, at + bytes);
      else target.set(bytesOf(0, from + row * fromPitch, bytes), at);
    }
  },
};

function writeList(at: number, items: readonly number[]): number {
  frame[at++] = items.length;
  for (let i = 0; i < items.length; i++) frame[at++] = items[i]!;
  return at;
}

export function call({ op, lists = [], inputs, kernel }: Request, provide: ResultProvider): void {
  const loaded = kernelsFor(op);
  let at = 0;
  for (let i = 0; i < lists.length; i++) at = writeList(at, lists[i]!);
  for (let i = 0; i < inputs.length; i++) {
    const input = (slots[i] = inputs[i]!);
    frame[at++] = input.type.code;
    frame[at++] = addressOf(input);
    at = writeList(at, input.shape);
  }
  provideResult = provide;
  const status = kernel(loaded);
  // Nothing may keep the user's arrays alive.
  for (let i = 0; i < slots.length; i++) slots[i] = undefined;
  provideResult = undefined;
  if (status === STATUS.done) return;
  if (status === STATUS.hostError) throw hostError;
  if (status === STATUS.outOfMemory) {
    throw rangeError(op, 'out of memory: wasm memory is full; dispose Tensors that are done with');
  }
  throw (status === STATUS.typeError ? typeError : rangeError)(op, loaded.errorMessage());
}

/** The request that copies `source` to its result. */
export function copyOf(op: string, source: Operand): Request {
  return { op, inputs: [source], kernel: (loaded) => loaded.copy() };
}
