import { useMemo, useState } from 'preact/hooks';
import { keysOf } from '../../links/fields';
import { useSettings } from '../../links/use-settings';
import { Arrows } from '../../ui/arrows';
import { attempt } from '../../ui/attempt';
import { binder, Group, Segmented, Select, Stepper } from '../../ui/controls';
import { Card, Frame } from '../../ui/frame';
import { Figure, type Point } from '../../ui/grid';
import { Notice } from '../../ui/notice';
import { Board } from './board';
import { compute, snippet, valueAt, type Result } from './model';
import { OPERATIONS } from './operations';
import { partsOf, SourceGrid } from './parts';
import { fields, type Settings } from './settings';
import './style.css';

const MODES: Record<Settings['mode'], string> = {
  constant: 'fills with one value',
  edge: 'repeats the last cell',
  reflect: 'mirrors about it',
  symmetric: 'mirrors, repeating it',
  wrap: 'starts over',
};

function useResult(settings: Settings) {
  return useMemo(() => {
    const plan = OPERATIONS[settings.op].plan(settings);
    return { plan, ...attempt(() => compute(plan)) };
  }, Object.values(settings));
}

export function View() {
  const { settings, update, link, problem } = useSettings('layout', fields);
  const { plan, result, refusal } = useResult(settings);
  const [picked, pick] = useState<Point>([0, 0]);
  const parts = result && partsOf('', result, picked, pick);
  const { summary, controls: labels } = OPERATIONS[settings.op];
  const bind = binder(settings, update);

  const stage = (
    <>
      {result && parts && <p class="reading">{reading(result, parts.at, parts.origin)}</p>}
      <Notice>{refusal}</Notice>
      <div class="tracing">
        <div class="sides">
          <Figure title="Input">
            <SourceGrid origin={parts?.origin} onPick={parts?.pickSource} />
          </Figure>
          {parts && <Figure title="∂ input">{parts.gradient}</Figure>}
        </div>
        <Figure
          title="Output"
          note={`${result ? `${result.output.shape.join(' × ')}, ` : ''}drag its edges`}
        >
          <Board {...{ plan, settings, update }}>{parts?.output}</Board>
        </Figure>
        <Arrows arrows={parts?.arrows ?? []} />
      </div>
      <p class="legend">
        <span class="home">where the input lay</span>
        <span class="kin">copies of the same cell</span>
        <span class="padding">fill value</span>
      </p>
    </>
  );

  const controls = (
    <>
      <Group title="Operation">
        <Segmented label="Operation" options={fields.op.options} {...bind('op')} />
        <p class="hint">{summary}</p>
        {settings.op === 'pad' && <Select label="Mode" options={keysOf(MODES)} {...bind('mode')} />}
        {keysOf(labels).map((key) => (
          <Stepper key={key} label={labels[key]!} limits={fields[key]} {...bind(key)} />
        ))}
      </Group>
      {parts?.picture && (
        <Group title="On a picture">
          <div class="framed">{parts.picture}</div>
        </Group>
      )}
    </>
  );

  return (
    <Frame
      title="Padding, tiling, narrowing"
      lede="These only copy. Each output cell has the number and colour of its source, and its gradient flows back there: with a gradient of one at every output, ∂ input counts each cell’s copies."
      code={snippet(plan, result)}
      {...{ link, problem, stage, controls }}
    >
      {settings.op === 'pad' && (
        <Card title="The five modes, side by side">
          <div
            class="modes"
            style={{
              '--cols': Math.max(plan.box.right - plan.box.left, 8),
              '--rows': plan.box.bottom - plan.box.top,
            }}
          >
            {keysOf(MODES).map((mode) => (
              <Mode settings={{ ...settings, mode }} picked={picked} onPick={pick} />
            ))}
          </div>
        </Card>
      )}
    </Frame>
  );
}

function reading({ output, gradient }: Result, at: Point, origin?: Point) {
  if (output.data.length === 0) return 'The output is empty, so every gradient is zero.';
  const cell = <b>output[{at.join(', ')}]</b>;
  if (!origin) return <>{cell} is the fill value. It has no source, so its gradient is dropped.</>;
  const copies = valueAt(gradient, ...origin);
  return (
    <>
      {cell} is a copy of <b>input[{origin.join(', ')}]</b>, which appears{' '}
      {copies === 1 ? 'once' : `${copies} times`}, so its gradient is <mark>{copies}</mark>.
    </>
  );
}

function Mode({
  settings,
  picked,
  onPick,
}: {
  settings: Settings;
  picked: Point;
  onPick: (at: Point) => void;
}) {
  const { result, refusal } = useResult(settings);
  const parts = result && partsOf(`${settings.mode} `, result, picked, onPick);
  return (
    <div class="mode">
      <Figure title={settings.mode} note={MODES[settings.mode]}>
        {parts?.output}
      </Figure>
      {refusal && <p class="hint">{refusal}</p>}
      {parts?.picture}
      {parts && <Figure title="∂ input">{parts.gradient}</Figure>}
    </div>
  );
}
