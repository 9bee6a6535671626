// What the lab does to a picture: a few operations in a row, each with a footprint.
import {
  ball,
  blackHat,
  closing,
  cross,
  diamond,
  dilate,
  disk,
  ellipse,
  erode,
  footprint,
  line,
  morphGradient,
  opening,
  rect,
  topHat,
  type Footprint,
  type ImageOptions,
} from 'tensormorph';
import { integer } from '../../links/fields';
import { literal, preamble, rowsLiteral } from '../../ui/source-text';

export const OPERATIONS = {
  dilate: { run: dilate, effect: 'Bright regions grow.' },
  erode: { run: erode, effect: 'Bright regions shrink.' },
  opening: { run: opening, effect: 'Removes bright details that the footprint does not fit in.' },
  closing: { run: closing, effect: 'Fills dark details that the footprint does not fit in.' },
  morphGradient: { run: morphGradient, effect: 'Leaves the outlines.', isDifference: true },
  topHat: { run: topHat, effect: 'Keeps only the small bright details.', isDifference: true },
  blackHat: { run: blackHat, effect: 'Keeps only the small dark details.', isDifference: true },
};

const size = (label: string, initial: number) => ({ label, ...integer(initial, 1, 201) });
const radius = (initial: number, max = 100) => ({ label: 'Radius', ...integer(initial, 0, max) });

interface Shape {
  parameters: ReturnType<typeof size>[];
  /** The footprint, and the code that makes it. */
  make(values: number[], painted: number[][]): [() => Footprint | number, string];
}

function shape<A, B>(
  name: string,
  create: (first: A, second?: B) => Footprint,
  parameters: Shape['parameters'],
  argumentsOf: (first: number, second: number) => [A, B?],
): Shape {
  return {
    parameters,
    make([first = 0, second = 0]) {
      const args = argumentsOf(first, second);
      return [() => create(...args), `${name}(${args.map(literal).join(', ')})`];
    },
  };
}

const box = [size('Width', 21), size('Height', 7)];
const angle = { label: 'Angle', ...integer(45, 0, 180) };
const ballHeight = { label: 'Ball height', ...integer(100, 0, 4000) };

export const SHAPES = {
  disk: shape('disk', disk, [radius(6)], (r) => [r]),
  square: { parameters: [size('Size', 11)], make: ([side]) => [() => side!, String(side)] },
  rect: shape('rect', rect, box, (width, height) => [{ width, height }]),
  ellipse: shape('ellipse', ellipse, box, (width, height) => [{ width, height }]),
  diamond: shape('diamond', diamond, [radius(6)], (r) => [r]),
  cross: shape('cross', cross, [size('Size', 15)], (side) => [side]),
  line: shape('line', line, [size('Length', 25), angle], (length, angle) => [{ length, angle }]),
  ball: shape('ball', ball, [radius(8, 40), ballHeight], (r, height) => [r, { height }]),
  painted: {
    parameters: [],
    make: (_, rows) => [
      () =>
        footprint({ shape: [rows.length, rows[0]!.length], data: Uint8Array.from(rows.flat()) }),
      'painted',
    ],
  },
} satisfies Record<string, Shape>;

export interface Step {
  op: keyof typeof OPERATIONS;
  shape: keyof typeof SHAPES;
  /** One for each of the shape's parameters. */
  values: number[];
}

/** Plain data, so that it can be sent to the worker. */
export interface Job {
  steps: Step[];
  painted: number[][];
  options: ImageOptions;
  /** For RGBA pictures only. */
  invert: boolean;
}

export type Cells =
  Uint8ClampedArray<ArrayBuffer> | Uint16Array<ArrayBuffer> | Float32Array<ArrayBuffer>;
export type Subject = ImageData | { data: Cells; shape: number[] };

const made = ({ shape, values }: Step, painted: number[][]) => SHAPES[shape].make(values, painted);

export const footprintOf = (step: Step, painted: number[][]) => made(step, painted)[0]();
const footprintCode = (step: Step) => made(step, [])[1];

export function runSteps(image: Subject, { steps, painted, options }: Job): Subject {
  return steps.reduce(
    (result, step) => OPERATIONS[step.op].run(result, footprintOf(step, painted), options),
    image,
  );
}

export function invertColours({ data }: Subject): void {
  for (let i = 0; i < data.length; i++) if (i % 4 !== 3) data[i] = 255 - data[i]!;
}

/** `usage` is a comment that says what to pass. */
export function snippet({ steps, painted, options, invert }: Job, usage: string): string {
  const shapes = steps.map((step) => step.shape).filter((name) => name !== 'square');
  const names = [
    ...steps.map(({ op }) => op),
    ...shapes.map((name) => (name === 'painted' ? 'footprint' : name)),
  ];
  const rest = Object.keys(options).length > 0 ? `, ${literal(options)}` : '';
  const maskShape = literal([painted.length, painted[0]!.length]);
  return [
    preamble(names),
    shapes.includes('painted') &&
      `const painted = footprint({ shape: ${maskShape}, data: new Uint8Array(${rowsLiteral(painted)}) });`,
    `\n// ${usage}`,
    'export function transform(image) {',
    ...steps.map((step) => `  image = ${step.op}(image, ${footprintCode(step)}${rest});`),
    invert &&
      '  image.data.set(image.data.map((value, i) => (i % 4 === 3 ? value : 255 - value)));',
    '  return image;',
    '}',
  ]
    .filter(Boolean)
    .join('\n');
}
