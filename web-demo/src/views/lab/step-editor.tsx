import { useMemo, useRef, useState } from 'preact/hooks';
import { rect } from 'tensormorph';
import type { Update } from '../../links/use-settings';
import { extent, fraction } from '../../numbers';
import { Group, Select, Slider } from '../../ui/controls';
import { Grid } from '../../ui/grid';
import { Picture } from '../../ui/picture';
import { MOST_STEPS, operation, shape, type Settings } from './settings';
import { footprintOf, OPERATIONS, SHAPES, type Step } from './steps';

interface Props {
  settings: Settings;
  update: Update<Settings>;
}

export function StepEditor({ settings, update, isSignal }: Props & { isSignal: boolean }) {
  const { steps } = settings;
  const [selected, select] = useState(0);
  const index = Math.min(selected, steps.length - 1);
  const step = steps[index]!;
  const change = (part: Partial<Step>) =>
    update({ steps: steps.with(index, { ...step, ...part }) });

  return (
    <>
      <Group title="Steps">
        <div class="row">
          {steps.map(({ op }, i) => (
            <button class="button" aria-pressed={i === index} onClick={() => select(i)}>
              {i + 1}. {op}
            </button>
          ))}
          <button
            class="button"
            aria-label="Add a step"
            disabled={steps.length === MOST_STEPS}
            onClick={() => {
              update({ steps: [...steps, step] });
              select(steps.length);
            }}
          >
            +
          </button>
          <button
            class="button"
            aria-label="Remove this step"
            disabled={steps.length === 1}
            onClick={() => update({ steps: steps.toSpliced(index, 1) })}
          >
            −
          </button>
        </div>
        <Select
          label="Operation"
          options={operation.options}
          value={step.op}
          onChange={(op) => change({ op })}
        />
        <p class="hint">{OPERATIONS[step.op].effect}</p>
      </Group>
      <Group title="Footprint">
        <Select
          label="Shape"
          options={shape.options}
          value={step.shape}
          onChange={(name) =>
            change({ shape: name, values: SHAPES[name].parameters.map(({ initial }) => initial) })
          }
        />
        {SHAPES[step.shape].parameters.map((parameter, i) => (
          <Slider
            label={parameter.label}
            limits={parameter}
            value={step.values[i]!}
            onChange={(value) => change({ values: step.values.with(i, value) })}
          />
        ))}
        {step.shape === 'painted' ? (
          <Painter settings={settings} update={update} />
        ) : (
          <Preview step={step} isSignal={isSignal} />
        )}
      </Group>
    </>
  );
}

function Preview({ step, isSignal }: { step: Step; isSignal: boolean }) {
  const { image, count } = useMemo(() => {
    const made = footprintOf(step, []);
    const { width, height, mask, heights } =
      typeof made === 'number' ? rect({ width: made, height: isSignal ? 1 : made }) : made;
    const range = extent(heights?.data ?? []);
    const image = new ImageData(width, height);
    mask.data.forEach((cell, i) => {
      const strength = heights ? 0.2 + 0.8 * fraction(heights.data[i]!, range) : 1;
      image.data.set([59, 130, 214, 255 * cell * strength], 4 * i);
    });
    return { image, count: mask.data.reduce((sum, cell) => sum + cell, 0) };
  }, [step, isSignal]);
  return (
    <div class="preview">
      <Picture label="The footprint" image={image} />
      <p class="hint">
        {image.width} × {image.height}
        <br />
        {count} {count === 1 ? 'cell' : 'cells'}
      </p>
    </div>
  );
}

function Painter({ settings: { painted }, update }: Props) {
  const ink = useRef(1);
  return (
    <div class="painter">
      <Grid
        name="painted"
        label="Painted footprint"
        shape={[painted.length, painted[0]!.length]}
        cell={(y, x) => ({
          label: painted[y]![x] ? 'in' : 'out',
          colour: painted[y]![x] ? 'var(--accent)' : undefined,
        })}
        onPaint={(y, x, starting) => {
          if (starting) ink.current = 1 - painted[y]![x]!;
          else if (painted[y]![x] === ink.current) return;
          update((old) => ({ painted: old.painted.with(y, old.painted[y]!.with(x, ink.current)) }));
        }}
      />
      <button
        class="button"
        onClick={() => update({ painted: painted.map((row) => row.map(() => 0)) })}
      >
        Clear
      </button>
    </div>
  );
}
