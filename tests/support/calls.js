// Small valid calls of every export, drawn from a seed.
import * as tensormorph from 'tensormorph';
import * as bigdl from 'tensormorph/bigdl';
import { arrayOf, DATA_CLASSES, seededRandom } from './arrays.js';
import { array, oneOf, zeros, integers } from './reference/arguments.js';
import * as naive from './reference.js';

const { reference } = naive;
const DTYPES = Object.keys(DATA_CLASSES);
const FLOATS = ['float32', 'float64'];

/** Seeded choices. Cells are small integers, so that sums are exact in any order. */
export function drawer(seed) {
  const random = seededRandom(seed);
  random();
  const int = (least, most) => least + Math.floor(random() * (most - least + 1));
  const pick = (items) => items[int(0, items.length - 1)];
  const shape = (rank, longest = 5) =>
    Array.from({ length: rank }, () => (random() < 0.03 ? 0 : int(1, longest)));
  const cells = (dtype, lengths) =>
    arrayOf(dtype, lengths, () => (dtype.endsWith('int64') ? BigInt(int(0, 9)) : int(0, 9)));
  return { random, int, pick, shape, cells };
}

/** Any cells and any origin; heights are quarters, which every dtype adds exactly. */
export function maskArguments({ random, int, pick }, longest, isFlat = random() < 0.5) {
  const shape = [int(1, longest), int(1, longest)];
  const density = pick([0.1, 0.5, 0.9, 1]);
  const mask = arrayOf('uint8', shape, () => (random() < density ? 1 : 0));
  mask.data[int(0, mask.data.length - 1)] = 1;
  const heights = isFlat ? undefined : arrayOf('float64', shape, () => int(-40, 40) / 4);
  return [mask, { origin: shape.map((n) => int(0, n - 1)), heights }];
}

function windows({ int, pick, shape, cells }) {
  const [dtype, lengths] = [pick(FLOATS), shape(int(3, 4), 7)];
  const filter = cells(dtype, [int(1, 3), int(1, 3), lengths.at(-1)]);
  const steps = () => [1, int(1, 3), int(1, 3), 1];
  const options = { strides: steps(), rates: steps(), padding: 'same' };
  const fits = [0, 1].every((i) => filter.shape[i] * options.rates[i + 1] <= lengths.at(i - 3));
  if (fits) options.padding = pick(['valid', 'VALID', 'Same']);
  const input = cells(dtype, lengths);
  const gradOutput = cells(dtype, reference.dilation2d(input, filter, options).shape);
  return { input, filter, gradOutput, options };
}

const rangeOf = ({ int }, n, start = int(0, n)) => [start, int(-1, n - start)];
const onAxis = (draw, shape, rest, axis = draw.int(-shape.length, shape.length - 1)) => [
  axis,
  ...rest(shape.at(axis)),
];

/** The arguments between the array and the options. */
const LAYOUT = {
  pad: ({ int }, shape) => [shape.map((n) => (n ? [int(n > 1 ? -1 : 0, 4), int(0, 4)] : [0, 0]))],
  padAt: (draw, shape) => onAxis(draw, shape, (n) => [draw.int(0, n), draw.int(0, 3)]),
  tile: ({ int }, shape) => [shape.map(() => int(0, 3))],
  narrow: (draw, shape) => onAxis(draw, shape, (n) => rangeOf(draw, n)),
  slice(draw, shape) {
    const ranges = shape.map((n) => rangeOf(draw, n));
    return [0, 1].map((i) => ranges.map((range) => range[i]));
  },
};

const anyArray = ({ int, pick, shape, cells }, dtypes = DTYPES) =>
  cells(pick(dtypes), shape(int(1, 4), 4));

/** For each function, its arguments. */
const FUNCTIONS = {
  padToMultiple: (draw) => [anyArray(draw), draw.pick([3, [4]]), { axes: [-1], value: 1 }],
  cropTo(draw, input = anyArray(draw)) {
    return [input, [draw.int(0, input.shape[0])], { axes: [0] }];
  },
  rect: ({ int }) => [{ width: int(1, 9), height: int(1, 9) }],
  ellipse: ({ int }) => [{ width: int(1, 9), height: int(1, 9) }],
  cross: ({ int }) => [int(1, 9)],
  disk: ({ int }) => [int(0, 20) / 2],
  diamond: ({ int }) => [int(0, 20) / 2],
  ball: ({ int }) => [int(0, 20) / 2, { height: int(-5, 50) }],
  line: ({ int }) => [{ length: int(1, 20), angle: int(-400, 400) }],
  footprint: (draw) => maskArguments(draw, 5),
};
for (const op of ['dilation2d', 'erosion2d']) {
  FUNCTIONS[op] = (draw, { input, filter, options } = windows(draw)) => [
    input,
    filter,
    { ...options, strides: options.strides.slice(1, 3) },
  ];
  FUNCTIONS[`${op}Grad`] = (draw, { input, filter, gradOutput, options } = windows(draw)) => [
    input,
    filter,
    gradOutput,
    { ...options, wrt: draw.pick(['both', 'input', 'filter']) },
  ];
}
for (const op in LAYOUT) {
  const modeOf = ({ pick }) => (op === 'pad' ? { mode: pick(naive.PAD_MODES) } : {});
  FUNCTIONS[op] = (draw, input = anyArray(draw)) => [
    input,
    ...LAYOUT[op](draw, input.shape),
    { ...modeOf(draw), ...(op.startsWith('pad') && { value: 7 }) },
  ];
  FUNCTIONS[`${op}Grad`] = (draw, input = anyArray(draw)) => {
    const args = LAYOUT[op](draw, input.shape);
    const gradOutput = draw.cells(draw.pick(FLOATS), reference[op](input, ...args).shape);
    return [input.shape, ...args, gradOutput, modeOf(draw)];
  };
}
for (const op of naive.IMAGE_OPERATIONS) {
  FUNCTIONS[op] = (draw, image = anyArray(draw, Object.keys(naive.IMAGE_RANGES))) => [
    image,
    draw.pick([draw.int(1, 4), tensormorph.footprint(...maskArguments(draw, 4))]),
    {
      border: draw.pick(naive.BORDERS),
      value: 3,
      alpha: draw.pick([undefined, 'keep', 'filter']),
      axes: image.shape.length === 4 ? [1, 2] : undefined,
    },
  ];
}

const dilationLayer = (count) => (draw) => {
  const { input, filter, gradOutput, options } = windows(draw);
  return [Object.values(options), [input, filter, gradOutput].slice(0, count)];
};

/** For each class, its parameters and the argument of `forward`. */
const LAYERS = {
  Dilation2D: dilationLayer(2),
  Dilation2DBackpropInput: dilationLayer(3),
  Dilation2DBackpropFilter: dilationLayer(3),
  Pad: (draw, input = anyArray(draw)) => [
    [draw.pick(['CONSTANT', 'REFLECT', 'SYMMETRIC']), 2],
    [input, ...LAYOUT.pad(draw, input.shape)],
  ],
  Tile: (draw, input = anyArray(draw)) => [
    [],
    [input, Int32Array.from(...LAYOUT.tile(draw, input.shape))],
  ],
  Padding(draw, input = anyArray(draw, FLOATS), dim = draw.int(1, input.shape.length)) {
    const nIndex = draw.int(1, input.shape[dim - 1] + 1);
    return [[dim, draw.int(-3, 3), input.shape.length, 5, nIndex], input];
  },
  Narrow(draw, input = anyArray(draw, FLOATS), dim = draw.int(1, input.shape.length)) {
    const [start, length] = rangeOf(draw, input.shape[dim - 1]);
    return [[dim, start + 1, length], input];
  },
};

function layerCall(op, method, draw) {
  const invoke = (create) => (args) => create(args.slice(0, -2))[method](...args.slice(-2));
  const run = invoke((parameters) => new bigdl[op](...parameters));
  return { op, draw, run, want: invoke((parameters) => naive.layers[op](...parameters)) };
}

/** `draw(drawer)` gives the list of arguments that `run` and, by the reference, `want` take. */
export const CALLS = [
  ...Object.entries(FUNCTIONS).map(([op, draw]) => ({
    op,
    draw,
    run: (args) => tensormorph[op](...args),
    want: (args) => reference[op](...args),
  })),
  ...Object.keys(LAYERS).map((op) =>
    layerCall(op, 'forward', (draw) => {
      const [parameters, input] = LAYERS[op](draw);
      return [...parameters, input, undefined];
    }),
  ),
  ...['Padding', 'Narrow'].map((op) =>
    layerCall(op, 'backward', (draw) => {
      const [parameters, input] = LAYERS[op](draw);
      const { shape } = naive.layers[op](...parameters).forward(input);
      return [...parameters, input, draw.cells(draw.pick(FLOATS), shape)];
    }),
  ),
  {
    op: 'Tensor.from',
    draw: (draw) => [anyArray(draw)],
    run: ([source]) => tensormorph.Tensor.from(source),
    want: ([source]) => array(source),
  },
  {
    op: 'Tensor.zeros',
    draw: ({ int, pick, shape }) => [shape(int(0, 4)), pick(DTYPES)],
    run: (args) => tensormorph.Tensor.zeros(...args),
    want: ([shape, dtype = 'float32']) => zeros(oneOf(dtype, DTYPES), integers(shape)),
  },
];

/** The arrays in a result: itself, or its gradients. */
export const arraysOf = (result) => (result.shape ? [result] : Object.values(result));
