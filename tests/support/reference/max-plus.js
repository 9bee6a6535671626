import * as read from './arguments.js';

const { array, integer, integers, need, oneOf, options, zeros } = read;

const LOWEST = { float32: -3.4028234663852886e38, float64: -Number.MAX_VALUE };

function steps(value = 1) {
  if (typeof value !== 'object') return [integer(value, 1), value];
  const items = integers(value, undefined, 1);
  if (items.length === 2) return items;
  need(items.length === 4 && items[0] === 1 && items[3] === 1);
  return items.slice(1, 3);
}

/** In bigints, since strides and rates go up to 2^53. */
function windowAxis(sizes, isSame) {
  const [n, taps, stride, rate] = sizes.map(BigInt);
  const span = (taps - 1n) * rate + 1n;
  need(span <= 2n ** 53n && (isSame || n + stride >= span));
  const outputs = isSame ? (n + stride - 1n) / stride : (n + stride - span) / stride;
  const excess = (outputs - 1n) * stride + span - n;
  const pad = isSame && excess > 0n ? excess / 2n : 0n;
  const tapsOf = (output) =>
    Array.from({ length: sizes[1] }, (_, tap) =>
      Number(BigInt(output) * stride - pad + BigInt(tap) * rate),
    );
  return { outputs: Number(outputs), tapsOf };
}

/** `sign` is 1 for dilation and -1 for erosion. */
function windows(sign, input, filter, { strides, rates, padding = 'same' }) {
  const { dtype, shape } = input;
  need(read.isFloat(dtype) && filter.dtype === dtype && [3, 4].includes(shape.length));
  const [height, width, depth] = shape.slice(-3);
  const [rows, cols] = filter.shape;
  need(filter.shape.length === 3 && filter.shape[2] === depth && rows * cols > 0);
  const isSame = oneOf(padding?.toLowerCase?.(), ['same', 'valid']) === 'same';
  const [y, x] = [height, width].map((n, i) =>
    windowAxis([n, filter.shape[i], steps(strides)[i], steps(rates)[i]], isSame),
  );
  const round = dtype === 'float32' ? Math.fround : Number;

  /** The value of output cell `index`, and the cells of the input and filter that give it. */
  function winner(index) {
    const [channel, pixel] = [index % depth, Math.floor(index / depth)];
    const [col, row] = [pixel % x.outputs, Math.floor(pixel / x.outputs)];
    const [ys, xs] = [y.tapsOf(row % y.outputs), x.tapsOf(col)];
    const top = Math.floor(row / y.outputs) * height;
    const cellAt = (i, j) => ((top + i) * width + j) * depth + channel;
    const tapAt = (tap) => (sign > 0 ? tap : rows * cols - 1 - tap) * depth + channel;
    let best = [LOWEST[dtype], cellAt(Math.max(ys[0], 0), Math.max(xs[0], 0)), tapAt(0)];
    ys.forEach((i, dy) =>
      xs.forEach((j, dx) => {
        if (i < 0 || i >= height || j < 0 || j >= width) return;
        const [cell, tap] = [cellAt(i, j), tapAt(dy * cols + dx)];
        const sum = round(sign * input.data[cell] + filter.data[tap]);
        if (sum > best[0]) best = [sum, cell, tap];
      }),
    );
    return { value: sign * best[0], cell: best[1], tap: best[2] };
  }
  return { shape: [...shape.slice(0, -3), y.outputs, x.outputs, depth], winner };
}

const KEYS = ['strides', 'rates', 'padding'];

const forward = (sign) => (given, filter, settings) => {
  const [input, chosen] = [array(given), options(settings, [...KEYS, 'out'])];
  const { shape, winner } = windows(sign, input, array(filter), chosen);
  const result = read.into(chosen.out, zeros(input.dtype, shape));
  for (let i = 0; i < result.data.length; i++) result.data[i] = winner(i).value;
  return result;
};

const backward =
  (sign) =>
  (...args) => {
    const [input, filter, gradOutput] = [0, 1, 2].map((i) => array(args[i]));
    const { wrt = 'both', ...chosen } = options(args[3], [...KEYS, 'wrt']);
    const { shape, winner } = windows(sign, input, filter, chosen);
    read.needShape(gradOutput, input.dtype, shape);
    const sums = [input, filter].map(({ data }) => new Float64Array(data.length));
    gradOutput.data.forEach((term, i) => {
      const { cell, tap } = winner(i);
      sums[0][cell] += term;
      sums[1][tap] += sign * term;
    });
    const [ofInput, ofFilter] = [input, filter].map(({ data, shape }, i) => ({
      data: new data.constructor(sums[i]),
      shape,
    }));
    const both = { input: ofInput, filter: ofFilter };
    return oneOf(wrt, ['both', 'input', 'filter']) === 'both' ? both : { [wrt]: both[wrt] };
  };

export const [dilation2d, erosion2d] = [1, -1].map(forward);
export const [dilation2dGrad, erosion2dGrad] = [1, -1].map(backward);
