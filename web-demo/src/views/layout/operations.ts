// For each operation: how the settings become a call, and where its result lies on the board.
import { narrow, narrowGrad, pad, padGrad, tile, tileGrad, type PlainArray } from 'tensormorph';
import { Padding } from 'tensormorph/bigdl';
import type { Floats } from '../../arrays';
import { clamp } from '../../numbers';
import { literal, preamble } from '../../ui/source-text';
import { COLS, ROWS, type NumberKey, type Settings } from './settings';

type Pixels = PlainArray<ImageDataArray>;
export type Side = 'top' | 'bottom' | 'left' | 'right';

export interface Plan {
  forward(input: Floats): Floats;
  backward(input: Floats, gradOutput: Floats): Floats;
  /** The same on `[height, width, channels]`, where a cell is `scale` pixels. */
  onPicture(picture: Pixels, scale: number): Pixels;
  code: { imports: string; forward: string; backward: string };
  /** Where the source starts, and where the result's edges are, in lines of the board. */
  anchor: [y: number, x: number];
  box: Record<Side, number>;
  /** The settings that put an edge on a line. */
  edges: Partial<Record<Side, (line: number) => Partial<Settings>>>;
}

interface Operation {
  summary: string;
  controls: Partial<Record<NumberKey, string>>;
  plan(settings: Settings): Plan;
}

/** The source at the middle of the board. */
const HOME = { top: ROWS, bottom: 2 * ROWS, left: COLS, right: 2 * COLS };
const anchor: Plan['anchor'] = [ROWS, COLS];
const SIDES = [
  ['top', 'bottom'],
  ['left', 'right'],
] as const;

function callCode(name: string, args: unknown[], options?: object): Plan['code'] {
  const [list, rest] = [args.map(literal).join(', '), options ? `, ${literal(options)}` : ''];
  return {
    imports: preamble([name, `${name}Grad`]),
    forward: `${name}(input, ${list}${rest})`,
    backward: `${name}Grad(input.shape, ${list}, ones${rest})`,
  };
}

function planPad({ top, bottom, left, right, mode }: Settings): Plan {
  const paddings = [
    [top, bottom],
    [left, right],
  ];
  return {
    forward: (input) => pad(input, paddings, { mode }),
    backward: (input, gradOutput) => padGrad(input.shape, paddings, gradOutput, { mode }),
    onPicture: (picture, scale) =>
      pad(picture, [...paddings.map((pair) => pair.map((cells) => cells * scale)), [0, 0]], {
        mode,
      }),
    code: callCode('pad', [paddings], { mode }),
    anchor,
    box: {
      top: HOME.top - top,
      bottom: HOME.bottom + bottom,
      left: HOME.left - left,
      right: HOME.right + right,
    },
    edges: {
      top: (line) => ({ top: HOME.top - line }),
      bottom: (line) => ({ bottom: line - HOME.bottom }),
      left: (line) => ({ left: HOME.left - line }),
      right: (line) => ({ right: line - HOME.right }),
    },
  };
}

function planTile({ down, across }: Settings): Plan {
  return {
    forward: (input) => tile(input, [down, across]),
    backward: (input, gradOutput) => tileGrad(input.shape, [down, across], gradOutput),
    onPicture: (picture) => tile(picture, [down, across, 1]),
    code: callCode('tile', [[down, across]]),
    anchor: [0, 0],
    box: { top: 0, bottom: down * ROWS, left: 0, right: across * COLS },
    edges: {
      bottom: (line) => ({ down: Math.round(line / ROWS) }),
      right: (line) => ({ across: Math.round(line / COLS) }),
    },
  };
}

function planNarrow({ axis, start, length }: Settings): Plan {
  const [near, far] = SIDES[axis]!;
  const size = HOME[far] - HOME[near];
  const first = clamp(start < 0 ? size + start : start, 0, size);
  const end = clamp(length < 0 ? size + length + 1 : first + length, first, size);
  return {
    forward: (input) => narrow(input, axis, start, length),
    backward: (input, gradOutput) => narrowGrad(input.shape, axis, start, length, gradOutput),
    onPicture: (picture, scale) => narrow(picture, axis, first * scale, (end - first) * scale),
    code: callCode('narrow', [axis, start, length]),
    anchor,
    box: { ...HOME, [near]: HOME[near] + first, [far]: HOME[near] + end },
    edges: {
      [near](line: number) {
        const moved = clamp(line - HOME[near], 0, end);
        return { start: moved, length: end - moved };
      },
      [far]: (line: number) => ({
        start: first,
        length: clamp(line - HOME[near], first, size) - first,
      }),
    },
  };
}

function planPadding({ dim, pad: count, nIndex }: Settings): Plan {
  const [near, far] = SIDES[dim - 1]!;
  const layer = new Padding(dim, count, 2, 0, nIndex);
  return {
    forward: (input) => layer.forward(input),
    backward: (input, gradOutput) => layer.backward(input, gradOutput),
    onPicture: (picture, scale) =>
      new Padding(dim, count * scale, 3, 0, (nIndex - 1) * scale + 1).forward(picture),
    code: {
      imports: `${preamble([], "import { Padding } from 'tensormorph/bigdl';")}\nconst layer = new Padding(${dim}, ${count}, 2, 0, ${nIndex});`,
      forward: 'layer.forward(input)',
      backward: 'layer.backward(input, ones)',
    },
    anchor,
    box: {
      ...HOME,
      [near]: HOME[near] + Math.min(count, 0),
      [far]: HOME[far] + Math.max(count, 0),
    },
    edges: {
      [near]: (line: number) => ({ pad: Math.min(line - HOME[near], 0) }),
      [far]: (line: number) => ({ pad: Math.max(line - HOME[far], 0) }),
    },
  };
}

export const OPERATIONS: Record<Settings['op'], Operation> = {
  pad: {
    summary: 'Adds cells beyond each edge. A negative amount crops, and cropping comes first.',
    controls: { top: 'Top', bottom: 'Bottom', left: 'Left', right: 'Right' },
    plan: planPad,
  },
  tile: {
    summary: 'Repeats the whole input along each axis. Zero times gives an empty result.',
    controls: { down: 'Times down', across: 'Times across' },
    plan: planTile,
  },
  narrow: {
    summary:
      'Keeps a range of one axis. A negative start counts from the end; a length of −1 runs through the last cell.',
    controls: { axis: 'axis', start: 'start', length: 'length' },
    plan: planNarrow,
  },
  Padding: {
    summary:
      'BigDL’s layer, which counts from 1. It inserts slices at nIndex: from the start if pad is negative, else from the end.',
    controls: { dim: 'dim', pad: 'pad', nIndex: 'nIndex' },
    plan: planPadding,
  },
};
