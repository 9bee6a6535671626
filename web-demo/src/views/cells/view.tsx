import { useMemo, useState } from 'preact/hooks';
import { useSettings } from '../../links/use-settings';
import { times, typeset } from '../../numbers';
import { attempt } from '../../ui/attempt';
import { binder, Group, Segmented, Stepper, Switch } from '../../ui/controls';
import { Frame } from '../../ui/frame';
import { Notice } from '../../ui/notice';
import { Transport, usePlayer } from '../../ui/player';
import { Diagram, sumText } from './diagram';
import { Formulas } from './formulas';
import { compute, OPERATIONS, sizeOf, snippet, type Window } from './model';
import { Profile } from './profile';
import { fields, FILTER_SIZE, INPUT_SIZE, inputCell, type Settings } from './settings';
import './style.css';

export function View() {
  const { settings, update, link, problem } = useSettings('cells', fields);
  const { result, refusal } = useMemo(() => attempt(() => compute(settings)), [settings]);
  const player = usePlayer(result?.windows.length ?? 0, 1100);
  const current = result?.windows[player.position];
  const [tool, setTool] = useState<'Type' | 'Paint'>('Type');
  const [brush, setBrush] = useState(8);
  const bind = binder(settings, update);

  const resizer = (key: 'input' | 'filter', axis: 0 | 1) => ({
    value: sizeOf(settings[key])[axis],
    limits: key === 'input' ? INPUT_SIZE : FILTER_SIZE,
    onChange(length: number) {
      const [rows, cols] = sizeOf(settings[key]).with(axis, length);
      update({ [key]: times(rows!, (y) => times(cols!, (x) => settings[key][y]?.[x] ?? 0)) });
    },
  });

  const stage = (
    <>
      <Transport player={player} unit="window" />
      <Notice>{refusal}</Notice>
      {current && (
        <p class="reading" aria-live={player.playing ? 'off' : 'polite'}>
          <Reading settings={settings} current={current} />
        </p>
      )}
      <Diagram
        {...{ settings, update, result, current }}
        brush={tool === 'Paint' ? brush : undefined}
        onPick={player.seek}
      />
      <p class="legend">
        <span class="tap">window</span>
        <span class="winner">winner</span>
        <span class="padding">padding, which never wins</span>
        {settings.backward && <span class="kin">won by the same input cell</span>}
      </p>
    </>
  );

  const controls = (
    <>
      <Group title="Operation">
        <Segmented label="Operation" options={fields.op.options} {...bind('op')} />
        <Segmented label="Padding" options={fields.padding.options} {...bind('padding')} />
        <Stepper label="Stride" limits={fields.stride} {...bind('stride')} />
        <Stepper label="Rate" limits={fields.rate} {...bind('rate')} />
        <Switch label="Backward pass" {...bind('backward')} />
      </Group>
      <Group title="Sizes">
        <Stepper label="Input rows" {...resizer('input', 0)} />
        <Stepper label="Input columns" {...resizer('input', 1)} />
        <Stepper label="Filter rows" {...resizer('filter', 0)} />
        <Stepper label="Filter columns" {...resizer('filter', 1)} />
      </Group>
      <Group title="Edit cells">
        <Segmented label="Tool" options={['Type', 'Paint']} value={tool} onChange={setTool} />
        {tool === 'Paint' ? (
          <Stepper label="Brush" limits={inputCell} value={brush} onChange={setBrush} />
        ) : (
          <p class="hint">Whole numbers, −99 to 99. A weight of x switches its tap off.</p>
        )}
      </Group>
    </>
  );

  return (
    <Frame
      title={settings.op === 'dilation' ? 'Dilation, cell by cell' : 'Erosion, cell by cell'}
      lede={`${
        settings.op === 'dilation'
          ? 'A convolution multiplies and sums. A dilation adds each weight to the cell under it and keeps the greatest.'
          : 'An erosion turns the filter half round, takes each weight from the cell under it and keeps the least.'
      } Point at an output cell to see where it came from.`}
      code={snippet(settings, result)}
      {...{ link, problem, stage, controls }}
    >
      <div class="pair">
        <Formulas settings={settings} />
        <Profile settings={settings} update={update} />
      </div>
    </Frame>
  );
}

function Reading({ settings, current }: { settings: Settings; current: Window }) {
  const { at, value, credited } = current;
  const taps = current.taps.flat();
  const winner = taps.find((tap) => tap.wins);
  const [output, input, filter] = [at, credited.input, credited.filter].map(
    (point) => `[${point.join(',\u00a0')}]`,
  );
  const gradient =
    settings.backward &&
    ` Its gradient goes to input${input} and${settings.op === 'erosion' ? ', negated,' : ''} to filter${filter}.`;
  if (!winner) {
    return (
      <>
        <b>output{output}</b> has no usable tap, so it stays at {typeset(value.toPrecision(2))}.
        {gradient}
      </>
    );
  }
  const sums = taps.filter((tap) => tap.sum !== undefined);
  const tied = sums.filter((tap) => tap.sum === value).length > 1;
  return (
    <>
      <b>output{output}</b> = input{input} {OPERATIONS[settings.op].sign} filter{filter} ={' '}
      {sumText(settings, winner.inputAt, winner.weightAt)} = <mark>{typeset(value)}</mark>, the{' '}
      {sums.length > 1
        ? `${OPERATIONS[settings.op].best} of ${sums.length} candidates`
        : 'only candidate'}
      .{tied && ' In a tie the first wins.'}
      {gradient}
    </>
  );
}
