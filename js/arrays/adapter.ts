// The one place that knows the forms in which users hold arrays.
import { describe, rangeError, typeError } from '../errors.js';
import { integer, integerList } from '../options.js';
import { isWasmBuffer } from '../runtime/memory.js';
import { CELL_TYPES, cellTypeOf, type CellType, type DType, type TypedArray } from './dtype.js';
import { cellCount, TO_OPERAND, type Operand } from './operand.js';
import { gather } from './gather.js';
import { checkRowMajor, isContiguous, readStrides } from './strided.js';

type Fields = Partial<Record<string, unknown>>;

const BYTE_LIMIT = 2 ** 31;

/** sharp's `info.depth`, by libvips's names. */
const SHARP_DEPTHS = new Map<unknown, DType>([
  ['char', 'int8'],
  ['ushort', 'uint16'],
  ['short', 'int16'],
  ['uint', 'uint32'],
  ['int', 'int32'],
  ['float', 'float32'],
  ['double', 'float64'],
]);

/** Reads the argument `name` of `op`. Only one named `out` is written to. */
export function toOperand(op: string, name: string, value: unknown): Operand {
  if (typeof value !== 'object' || value === null) throw notAnArray(op, name, value);
  if (TO_OPERAND in value) {
    return (value[TO_OPERAND] as (op: string, name: string) => Operand).call(value, op, name);
  }
  const bare = cellTypeOf(value);
  if (bare) {
    const data = attached(op, name, value as TypedArray);
    return viewOf('plain', bare, [data.length], data);
  }

  const source = value as Fields;
  // ONNX Runtime's `data` is a getter, and is read once.
  const held = source.data;
  const type = cellTypeOf(held);
  if (!type) throw notAnArray(op, name, value);
  const data = attached(op, name, held as TypedArray);
  if (source.shape !== undefined) return fromShaped(op, name, source, data, type);
  if (source.dims !== undefined) {
    const shape = lengths(op, `${name}.dims`, source.dims);
    return whole(op, name, 'dims', declaredType(op, name, source, type), shape, data);
  }
  if (source.width !== undefined) return fromPicture(op, name, source, data, type);
  if (typeof source.info === 'object' && source.info !== null) {
    const { format = 'raw' } = source.info as Fields;
    if (format !== 'raw') {
      throw typeError(op, `${name}.info.format is ${describe(format)}; ask sharp for raw() pixels`);
    }
    return fromPicture(op, `${name}.info`, source.info, data, type);
  }
  throw notAnArray(op, name, value);
}

function fromShaped(
  op: string,
  name: string,
  source: Fields,
  data: TypedArray,
  held: CellType,
): Operand {
  const shape = lengths(op, `${name}.shape`, source.shape);
  const type = declaredType(op, name, source, held);
  if (source.stride === undefined) {
    checkRowMajor(op, name, source, shape);
    if (source.offset === undefined) return whole(op, name, 'plain', type, shape, data);
  }
  const view = readStrides(op, name, source, shape, data.length);
  const size = type.Data.BYTES_PER_ELEMENT;
  const byteLength = cellCount(shape) * size;
  if (isContiguous(view)) {
    const start = byteLength > 0 ? view.offset : 0;
    return viewOf('plain', type, shape, data.subarray(start, start + byteLength / size));
  }
  if (name === 'out') {
    throw typeError(
      op,
      `out has stride ${describe(view.stride)}, but must be row-major with no gaps`,
    );
  }
  if (byteLength >= BYTE_LIMIT) {
    throw rangeError(
      op,
      `${name} has shape ${describe(shape)}, but an array must hold less than 2 GiB`,
    );
  }
  return {
    form: 'plain',
    type,
    shape,
    buffer: gather(data, view),
    byteOffset: 0,
    byteLength,
  };
}

function fromPicture(
  op: string,
  name: string,
  source: Fields,
  data: TypedArray,
  held: CellType,
): Operand {
  const type = pictureType(op, name, source.depth, held);
  const height = integer(op, `${name}.height`, source.height);
  const width = integer(op, `${name}.width`, source.width);
  const cells = data.byteLength / type.Data.BYTES_PER_ELEMENT;
  const channels =
    source.channels === undefined
      ? Math.max(Math.floor(cells / (height * width || 1)), 1)
      : integer(op, `${name}.channels`, source.channels);
  const shape = lengths(op, `${name}'s height, width and channels`, [height, width, channels]);
  return whole(op, name, 'picture', type, shape, data);
}

/** An array that fills its data. */
function whole(
  op: string,
  name: string,
  form: Operand['form'],
  type: CellType,
  shape: number[],
  data: TypedArray,
): Operand {
  const cells = data.byteLength / type.Data.BYTES_PER_ELEMENT;
  if (cells !== cellCount(shape)) {
    throw rangeError(
      op,
      `${name} has shape ${describe(shape)}, which needs ${cellCount(shape)} cells, ` +
        `but the length of its data is ${cells} (${type.dtype})`,
    );
  }
  return viewOf(form, type, shape, data);
}

/** For a shape that is known to fill `data`. */
export function viewOf(
  form: Operand['form'],
  type: CellType,
  shape: number[],
  data: TypedArray,
): Operand {
  const { buffer, byteOffset, byteLength } = data;
  return {
    form,
    type,
    shape,
    buffer: isWasmBuffer(buffer) ? undefined : buffer,
    byteOffset,
    byteLength,
  };
}

function lengths(op: string, name: string, value: unknown): number[] {
  const shape = integerList(op, name, value);
  if (shape.some((length) => length < 0)) {
    throw rangeError(op, `${name} must not be negative, but got ${describe(shape)}`);
  }
  return shape;
}

/** The cell type, where the array names one beside its data. */
function declaredType(op: string, name: string, source: Fields, held: CellType): CellType {
  const declared = source.type ?? source.dtype;
  if (declared === held.dtype || typeof declared !== 'string') return held;
  if (declared === 'float16' && held.dtype === 'uint16') return CELL_TYPES.float16;
  // Other names, such as 'bool' or ndarray's 'buffer', leave the data to speak for itself.
  if (!/^(u?int|b?float)\d/.test(declared) || declared === 'uint8_clamped') return held;
  throw typeError(
    op,
    `${name} says that it is ${describe(declared)}, but its data holds ${held.dtype}`,
  );
}

/** sharp names the type of its bytes. pngjs's `depth` is a number, and is the file's, not the data's. */
function pictureType(op: string, name: string, depth: unknown, held: CellType): CellType {
  if (typeof depth !== 'string' || depth === 'uchar') return held;
  const dtype = SHARP_DEPTHS.get(depth);
  if (dtype && (held.dtype === 'uint8' || held.dtype === dtype)) return CELL_TYPES[dtype];
  throw typeError(
    op,
    `${name}.depth is ${describe(depth)}, which cannot be read from ${held.dtype} data`,
  );
}

function attached(op: string, name: string, data: TypedArray): TypedArray {
  try {
    // Only a detached buffer refuses this.
    if (data.byteLength === 0) new Uint8Array(data.buffer, 0, 0);
  } catch {
    throw typeError(op, `${name}'s buffer is detached: it has been transferred`);
  }
  return data;
}

function notAnArray(op: string, name: string, value: unknown): TypeError {
  const source = Object(value) as Fields;
  let [got, advice] = [
    describe(value),
    'pass { data: TypedArray, shape }, a Tensor, a typed array or a picture',
  ];
  if (typeof source.dataSync === 'function') {
    [got, advice] = [
      'a tf.Tensor',
      "pass { data: t.dataSync(), shape: t.shape }, or use 'tensormorph/tfjs'",
    ];
  } else if (Array.isArray(value)) {
    [got, advice] = [
      'a list',
      'pass { data: Float32Array.from(list.flat(Infinity)), shape }, or another typed array',
    ];
  } else if (source.bitmap !== undefined) {
    [got, advice] = ['a Jimp image', 'pass its bitmap'];
  } else if (source.data !== undefined && !cellTypeOf(source.data)) {
    got = `an object whose data is ${Array.isArray(source.data) ? 'a list' : describe(source.data)}`;
  }
  return typeError(op, `${name} is ${got}; ${advice}`);
}
