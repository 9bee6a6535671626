// The grids of the forward pass and, under them, those of the backward pass.
import { type Floats } from '../../arrays';
import type { Update } from '../../links/use-settings';
import { extent, fraction, typeset } from '../../numbers';
import { Arrows, type Arrow } from '../../ui/arrows';
import { cellSelector, GridFigure, samePoint, type Cell, type Point } from '../../ui/grid';
import { CellInput } from './cell-input';
import { axisGeometry, isEmptyWindow, OPERATIONS, sizeOf, type Result, type Window } from './model';
import { inputCell, weightCell, type Settings } from './settings';

interface Props {
  settings: Settings;
  update: Update<Settings>;
  result?: Result;
  current?: Window;
  /** The value that a drag paints, if that is the tool. */
  brush?: number;
  onPick: (index: number) => void;
}

const bracketed = (value: number) => (value < 0 ? `(${typeset(value)})` : value);

/** As in `7 + 2`. */
export function sumText(settings: Settings, [y, x]: Point, [dy, dx]: Point): string {
  const [value, weight] = [settings.input[y]![x]!, settings.filter[dy]![dx]!];
  return `${typeset(value)} ${OPERATIONS[settings.op].sign} ${bracketed(weight)}`;
}

export function Diagram({ settings, update, result, current, brush, onPick }: Props) {
  const [vertical, horizontal] = [axisGeometry(settings, 0), axisGeometry(settings, 1)];
  const [top, left] = [vertical.before, horizontal.before];
  const padded = [vertical.size + vertical.total, horizontal.size + horizontal.total] as const;
  const taps = current?.taps.flat() ?? [];
  const winner = taps.find((tap) => tap.wins);
  const outputs = result?.windows
    .map(({ value }) => value)
    .filter((value) => !isEmptyWindow(value));
  const range = extent([...settings.input.flat(), ...(outputs ?? [])]);
  const weightRange = extent(settings.filter.flat());
  const outputCols = result?.output.shape[1] ?? 0;
  const pick = (y: number, x: number) => onPick(y * outputCols + x);

  const write = (key: 'input' | 'filter', y: number, x: number, value: number) =>
    update((old) => {
      const row = old[key][y];
      return row?.[x] === undefined ? {} : { [key]: old[key].with(y, row.with(x, value)) };
    });

  const editor = (key: 'input' | 'filter', y: number, x: number) => (
    <CellInput
      label={`${key} row ${y}, column ${x}`}
      field={key === 'input' ? inputCell : weightCell}
      value={settings[key][y]![x]!}
      first={y + x === 0}
      onChange={(value) => write(key, y, x, value)}
    />
  );

  function paddedInputCell(row: number, col: number): Cell {
    const [y, x] = [row - top, col - left];
    const value = settings.input[y]?.[x];
    const tap = taps.find(({ inputAt }) => samePoint(inputAt, y, x));
    const marks = { tap: Boolean(tap), winner: tap?.wins, padding: value === undefined };
    if (value === undefined) return { marks, label: 'padding' };
    return { marks, content: editor('input', y, x), heat: fraction(value, range) };
  }

  function sumCell(dy: number, dx: number): Cell {
    const tap = current?.taps[dy]![dx];
    if (!tap) return {};
    if (tap.sum === undefined) {
      const [y, x] = tap.inputAt;
      const padding = settings.input[y]?.[x] === undefined;
      return { marks: { padding }, content: <small>{padding ? 'pad' : 'off'}</small> };
    }
    const content = [
      <small>{sumText(settings, tap.inputAt, tap.weightAt)}</small>,
      ' ',
      typeset(tap.sum),
    ];
    return { content, marks: { winner: tap.wins }, heat: fraction(tap.sum, range) };
  }

  function outputCell(y: number, x: number): Cell {
    const { value } = result!.windows[y * outputCols + x]!;
    const marks = { winner: samePoint(current?.at, y, x) };
    if (isEmptyWindow(value)) return { marks, content: '∅', label: 'no usable tap' };
    return { marks, content: typeset(value), heat: fraction(value, range) };
  }

  const arrows: Arrow[] = [];
  if (current && settings.backward) {
    const from = cellSelector('grad-output', current.at);
    for (const key of ['input', 'filter'] as const) {
      arrows.push({
        from,
        to: cellSelector(`grad-${key}`, current.credited[key]),
        tone: 'gradient',
      });
    }
  } else if (current && winner) {
    const sum = '[data-grid="sums"] .winner';
    arrows.push({ from: '[data-grid="input"] .winner', to: sum });
    arrows.push({ from: sum, to: cellSelector('output', current.at) });
  }

  const columns = { '--input': padded[1], '--filter': horizontal.taps, '--output': outputCols };
  return (
    <div class="scroller">
      <div class="diagram" style={columns}>
        <GridFigure
          name="input"
          label="Input"
          note={sizeOf(settings.input).join(' × ')}
          shape={padded}
          cell={paddedInputCell}
          editable
          onPaint={
            brush === undefined ? undefined : (y, x) => write('input', y - top, x - left, brush)
          }
        />
        <div class="middle">
          <GridFigure
            name="filter"
            label="Filter"
            tone="weights"
            shape={sizeOf(settings.filter)}
            cell={(y, x) => ({
              content: editor('filter', y, x),
              heat: fraction(settings.filter[y]![x]!, weightRange),
              marks: { winner: samePoint(winner?.weightAt, y, x) },
            })}
            editable
            onPaint={brush === undefined ? undefined : (y, x) => write('filter', y, x, brush)}
          />
          <GridFigure
            name="sums"
            label="Window"
            note={`input ${OPERATIONS[settings.op].sign} weight`}
            shape={sizeOf(settings.filter)}
            cell={sumCell}
          />
        </div>
        {result && (
          <GridFigure
            name="output"
            label="Output"
            shape={result.output.shape}
            cell={outputCell}
            onPick={pick}
          />
        )}
        {result && settings.backward && (
          <Backward result={result} current={current} onPick={pick} />
        )}
        <Arrows arrows={arrows} />
      </div>
    </div>
  );
}

function Backward(props: {
  result: Result;
  current?: Window;
  onPick: (y: number, x: number) => void;
}) {
  const { result, current, onPick } = props;
  const gradientGrid = (key: 'input' | 'filter', { data, shape }: Floats) => {
    const [, most] = extent(data.map(Math.abs));
    const cell = (y: number, x: number): Cell => {
      const value = data[y * shape[1]! + x]!;
      const marks = { tap: samePoint(current?.credited[key], y, x) };
      return { content: typeset(value), heat: fraction(Math.abs(value), [0, most]), marks };
    };
    return (
      <GridFigure
        name={`grad-${key}`}
        label={`∂ ${key}`}
        note=""
        tone="gradient"
        shape={shape}
        cell={cell}
      />
    );
  };
  const { shape } = result.output;
  const incoming = (y: number, x: number): Cell => {
    const here = samePoint(current?.at, y, x);
    const { input } = result.windows[y * shape[1]! + x]!.credited;
    return {
      content: 1,
      heat: 0.2,
      marks: { tap: here, kin: !here && samePoint(current?.credited.input, ...input) },
    };
  };
  return (
    <>
      {gradientGrid('input', result.gradients.input)}
      {gradientGrid('filter', result.gradients.filter)}
      <GridFigure
        name="grad-output"
        label="∂ output"
        note="all ones"
        tone="gradient"
        shape={shape}
        cell={incoming}
        onPick={onPick}
      />
    </>
  );
}
