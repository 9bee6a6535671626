// OpenCV.js, on arrays that are one image of up to four channels.
import { ARRAY_TYPES } from '../arrays.js';
import { familyOf, image, layout } from '../families/index.js';

// Its export is a promise, which `import` mistakes for the module. A page gets it from a script tag.
const { createRequire } = globalThis.process?.getBuiltinModule('node:module') ?? {};
const cv = await (globalThis.cv ?? createRequire(import.meta.url)('@techstark/opencv-js'));

const DEPTHS = { uint8: '8U', uint16: '16U', int16: '16S', float32: '32F', float64: '64F' };
const OPERATIONS = {
  dilate: cv.MORPH_DILATE,
  erode: cv.MORPH_ERODE,
  opening: cv.MORPH_OPEN,
  closing: cv.MORPH_CLOSE,
  morphGradient: cv.MORPH_GRADIENT,
  topHat: cv.MORPH_TOPHAT,
  blackHat: cv.MORPH_BLACKHAT,
};
const BORDERS = {
  ignore: cv.BORDER_CONSTANT,
  constant: cv.BORDER_CONSTANT,
  edge: cv.BORDER_REPLICATE,
  reflect: cv.BORDER_REFLECT_101,
  symmetric: cv.BORDER_REFLECT,
  wrap: cv.BORDER_WRAP,
};

const matType = (dtype, channels) => cv[`CV_${DEPTHS[dtype]}C${channels}`];

function put({ data, shape }, { dtype }) {
  const [, height, width, channels] = image.planesOf({ shape });
  const mat = new cv.Mat(height, width, matType(dtype, channels));
  mat.data.set(new Uint8Array(data.buffer));
  return mat;
}

function morphology(problem) {
  const { op, holes, options: { border = 'ignore', value = 0, axes } = {} } = problem;
  const { mask, heights } = image.footprintOf(problem);
  if (axes || holes || heights || border === 'wrap') return undefined;
  const kernel = put({ ...mask, data: Uint8Array.from(mask.data) }, { dtype: 'uint8' });
  const outside = border === 'ignore' ? cv.morphologyDefaultBorderValue() : cv.Scalar.all(value);
  const rest = [OPERATIONS[op], kernel, new cv.Point(-1, -1), 1, BORDERS[border], outside];
  const fill = (source, target) => cv.morphologyEx(source, target, ...rest);
  return Object.assign(fill, { close: () => kernel.delete() });
}

const convert = (code) => (source, target) => cv.cvtColor(source, target, code);

function pad({ dtype, shape, args: [paddings], options: { mode = 'constant', value = 0 } = {} }) {
  const [rows, columns, channels = [0, 0]] = paddings;
  if (`${channels}` === '0,0') {
    const rest = [...rows, ...columns, BORDERS[mode], cv.Scalar.all(value)];
    return (source, target) => cv.copyMakeBorder(source, target, ...rest);
  }
  const opaque = mode === 'constant' && value === { uint8: 255, float32: 1 }[dtype];
  if (opaque && shape[2] === 3 && `${paddings}` === '0,0,0,0,0,1')
    return convert(cv.COLOR_RGB2RGBA);
}

function tile({ dtype, shape, args: [multiples] }) {
  const [down, across, deep = 1] = multiples;
  if (deep === 1) return (source, target) => cv.repeat(source, down, across, target);
  const gray = shape[2] === 1 && (dtype === 'uint8' || dtype === 'float32');
  if (gray && `${multiples}` === '1,1,3') return convert(cv.COLOR_GRAY2RGB);
}

function slice(problem) {
  const [[y, x, first], [height, width, channels]] = layout.rangesOf(problem);
  const pairs = Array.from({ length: channels }, (_, c) => [first + c, c]).flat();
  const fromTo = new cv.IntVector();
  pairs.forEach((index) => fromTo.push_back(index));
  const fill = (source, target) => {
    const region = source.roi(new cv.Rect(x, y, width, height));
    if (channels === problem.shape[2]) {
      region.copyTo(target);
    } else {
      target.create(height, width, matType(problem.dtype, channels));
      const [sources, targets] = [new cv.MatVector(), new cv.MatVector()];
      sources.push_back(region);
      targets.push_back(target);
      cv.mixChannels(sources, targets, fromTo);
      sources.delete();
      targets.delete();
    }
    region.delete();
  };
  return Object.assign(fill, { close: () => fromTo.delete() });
}

const LAYOUT = { pad, tile, slice, narrow: slice };

function bind(problem) {
  const { op, dtype, shape } = problem;
  if (!DEPTHS[dtype] || shape.length > 3 || shape[2] > 4) return undefined;
  const fill =
    familyOf(problem) === image ? morphology(problem) : shape.length > 1 && LAYOUT[op]?.(problem);
  if (!fill) return undefined;
  const call = (source) => {
    const target = new cv.Mat();
    fill(source, target);
    return target;
  };
  return Object.assign(call, { close: fill.close });
}

function get(mat) {
  const dtype = Object.keys(DEPTHS).find((name) => matType(name, 1) === mat.depth());
  return new ARRAY_TYPES[dtype](mat.data.slice().buffer);
}

export const opencv = { bind, put, get, free: (mat) => mat.delete() };
