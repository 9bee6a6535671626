// One result's parts, which the stage and the row of modes both show.
import { extent, fraction } from '../../numbers';
import { cellSelector, Grid, samePoint, type GridProps, type Point } from '../../ui/grid';
import { Picture } from '../../ui/picture';
import { originOf, SOURCE, sourceCell, valueAt, type Result } from './model';

export function SourceGrid({ origin, onPick }: { origin?: Point; onPick?: GridProps['onPick'] }) {
  const cell = (y: number, x: number) =>
    sourceCell(valueAt(SOURCE, y, x), { tap: samePoint(origin, y, x) });
  return <Grid name="source" label="input" shape={SOURCE.shape} cell={cell} onPick={onPick} />;
}

/** `name` prefixes the grids' names. `wanted` is the output cell to trace. */
export function partsOf(name: string, result: Result, wanted: Point, onPick: (at: Point) => void) {
  const { output, gradient, picture } = result;
  const [rows = 0, cols = 0] = output.shape;
  const at: Point = [Math.min(wanted[0], rows - 1), Math.min(wanted[1], cols - 1)];
  const value = rows * cols > 0 ? valueAt(output, ...at) : 0;
  const origin = originOf(value);
  const [, most] = extent(gradient.data);

  /** Picking a source cell traces its first copy. */
  function pickSource(y: number, x: number) {
    const copy = output.data.indexOf(valueAt(SOURCE, y, x));
    if (copy >= 0) onPick([Math.floor(copy / cols), copy % cols]);
  }

  return {
    at,
    origin,
    arrows: origin
      ? [{ from: cellSelector(`${name}output`, at), to: cellSelector('source', origin) }]
      : [],
    pickSource,
    output: (
      <Grid
        name={`${name}output`}
        label={`${name}output`}
        shape={output.shape}
        cell={(y, x) => {
          const [here, held] = [samePoint(at, y, x), valueAt(output, y, x)];
          return sourceCell(held, { tap: here, kin: !here && held === value && held > 0 });
        }}
        onPick={(y, x) => onPick([y, x])}
      />
    ),
    gradient: (
      <Grid
        name={`${name}gradient`}
        label={`${name}gradient`}
        tone="gradient"
        shape={gradient.shape}
        cell={(y, x) => {
          const count = valueAt(gradient, y, x);
          return {
            content: count,
            heat: fraction(count, [0, Math.max(most, 4)]),
            marks: { tap: samePoint(origin, y, x) },
          };
        }}
      />
    ),
    picture: picture && <Picture label={`${name}picture`} image={picture} />,
  };
}
