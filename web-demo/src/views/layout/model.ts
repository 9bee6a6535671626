// The source holds 1, 2, 3, ..., so each cell of a result names the cell it was copied from.
import { like, type Floats } from '../../arrays';
import { times } from '../../numbers';
import { drawn, fillDisk } from '../../pixels';
import type { Cell, Point } from '../../ui/grid';
import { literal, printCells, rowsLiteral } from '../../ui/source-text';
import type { Plan } from './operations';
import { COLS, ROWS } from './settings';

const SOURCE_ROWS = times(ROWS, (y) => times(COLS, (x) => y * COLS + x + 1));
export const SOURCE: Floats = { shape: [ROWS, COLS], data: Float32Array.from(SOURCE_ROWS.flat()) };

export const originOf = (value: number): Point | undefined =>
  value > 0 ? [Math.floor((value - 1) / COLS), (value - 1) % COLS] : undefined;

export const valueAt = ({ data, shape }: Floats, y: number, x: number) =>
  data[y * shape[1]! + x] ?? 0;

/** Columns run from blue to yellow and rows from light to dark, which every kind of eye tells apart. */
export function sourceCell(value: number, marks: Cell['marks']): Cell {
  const origin = originOf(value);
  if (!origin) return { content: value, marks: { ...marks, padding: true } };
  const [y, x] = origin;
  const [hue, chroma] = [
    [262, 0.085],
    [205, 0.06],
    [105, 0.09],
    [55, 0.1],
  ][x]!;
  const colour = `oklch(${0.92 - 0.095 * y} ${chroma! * (0.7 + 0.3 * y)} ${hue})`;
  return { content: value, colour, marks: { ...marks, coloured: true } };
}

/** Pixels for each cell. */
const SCALE = 64;

/** A boat, with nothing symmetric about it. */
const SCENE = drawn(COLS * SCALE, ROWS * SCALE, (pen) => {
  const fill = (style: string, path: string) => {
    pen.fillStyle = style;
    pen.fill(new Path2D(path));
  };
  fill('#bfe0ff', 'M0 0h256v192H0z');
  fillDisk(pen, '#ffc53d', 212, 40, 24);
  fill('#5f9e7c', 'M0 70Q40 56 96 140H0z');
  fill('#2f74c9', 'M0 136h256v56H0z');
  fill('#1d5199', 'M0 178Q70 160 130 176T256 168V192H0z');
  fill('#fff', 'M128 30v100H84z');
  fill('#e2582f', 'M134 18q56 54 54 112h-54z');
  fill('#18202c', 'M78 135h124l-24 24H94z');
});

export function compute(plan: Plan) {
  const output = plan.forward(SOURCE);
  const gradient = plan.backward(
    SOURCE,
    like(output, () => 1),
  );
  const { data, shape } = plan.onPicture(
    { data: SCENE.data, shape: [SCENE.height, SCENE.width, 4] },
    SCALE,
  );
  return {
    output,
    gradient,
    picture: data.length > 0 ? new ImageData(data, shape[1]!) : undefined,
  };
}

export type Result = ReturnType<typeof compute>;

export function snippet({ code }: Plan, result?: Result): string {
  return `${code.imports}
const input = { shape: ${literal(SOURCE.shape)}, data: new Float32Array(${rowsLiteral(SOURCE_ROWS)}) };

const output = ${code.forward};
${printCells('output', result?.output)}

const ones = { shape: output.shape, data: output.data.map(() => 1) };
const gradient = ${code.backward};
${printCells('gradient', result?.gradient)}`;
}
