import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { useSettings } from '../../links/use-settings';
import { messageOf } from '../../ui/attempt';
import { binder, Group, Select, Switch } from '../../ui/controls';
import { Frame } from '../../ui/frame';
import { Notice } from '../../ui/notice';
import { Plot } from '../../ui/plot';
import { Stats } from '../../ui/stats';
import { Engine, type Outcome } from './engine';
import { download } from './files';
import { PRESETS, type SampleName } from './presets';
import { fields, jobOf } from './settings';
import { StepEditor } from './step-editor';
import { snippet } from './steps';
import { useOwnPicture } from './use-own-picture';
import { Viewer } from './viewer';
import type { Shown } from './worker';
import './style.css';

const USAGE = {
  picture: 'context.putImageData(transform(context.getImageData(0, 0, width, height)), 0, 0);',
  raster: 'transform({ data, shape: [height, width] }) gives an array of the same shape and dtype.',
  signal: 'transform(samples) takes a Float32Array and gives { data, shape }.',
};

export function View() {
  const { settings, update, link, problem } = useSettings('lab', fields);
  const own = useOwnPicture();
  const picture = own.chosen ? own.picture : undefined;
  const kind = picture ? 'picture' : PRESETS[settings.sample].kind;
  const source = picture?.bitmap ?? settings.sample;
  const request = useMemo(
    () => ({ source, job: jobOf(settings, kind === 'picture') }),
    [source, settings],
  );
  const chooser = useRef<HTMLInputElement>(null);
  const bind = binder(settings, update);

  const [outcome, setOutcome] = useState<Outcome>();
  const [engine] = useState(() => new Engine(setOutcome));
  const { before, after, refusal } = outcome ?? {};
  const busy = outcome?.request !== request;
  useEffect(() => engine.submit(request), [request]);
  useEffect(() => () => engine.stop(), []);
  // A large result is tens of megabytes, and a slider makes them faster than they are collected.
  useEffect(() => () => void (after?.shown instanceof ImageBitmap && after.shown.close()), [after]);

  function choosePreset(sample: SampleName) {
    const { steps, invert = false } = PRESETS[sample];
    own.setChosen(false);
    update({ sample, steps, invert, border: 'ignore', alpha: 'default' });
  }

  const save = () =>
    download(
      after!.shown,
      picture?.name ?? settings.sample,
      settings.steps.map(({ op }) => op).join('-'),
    ).catch((error) =>
      setOutcome({ ...outcome!, refusal: `The result could not be saved: ${messageOf(error)}` }),
    );

  const stage = (
    <>
      <div class="row" role="group" aria-label="Pictures">
        {fields.sample.options.map((name) => (
          <button
            class="button"
            aria-pressed={!picture && name === settings.sample}
            onClick={() => choosePreset(name)}
          >
            {PRESETS[name].title}
          </button>
        ))}
        {own.picture && (
          <button class="button own" aria-pressed={own.chosen} onClick={() => own.setChosen(true)}>
            <span>{own.picture.name}</span>
          </button>
        )}
      </div>
      <Notice>{own.problem}</Notice>
      <Notice>{refusal}</Notice>
      <div class="result" aria-busy={busy}>
        {before && <Comparison before={before.shown} after={after?.shown} engine={engine} />}
      </div>
      <div class="card-head">
        <Stats
          items={{
            Time: after ? `${after.milliseconds.toFixed(1)} ms` : '–',
            Threads: after?.threads ?? '–',
            Input: before?.description ?? '–',
          }}
        />
        <button
          class="button primary"
          disabled={!after || (busy && !own.filming)}
          onClick={() => void save()}
        >
          Download {kind === 'signal' ? 'CSV' : 'PNG'}
        </button>
      </div>
      {!picture && <p class="reading">{PRESETS[settings.sample].story}</p>}
      {!crossOriginIsolated && (
        <p class="hint">This page is not cross-origin isolated, so it has one thread.</p>
      )}
    </>
  );

  const controls = (
    <>
      <Group title="Your picture">
        <div class="row">
          <button class="button" onClick={() => chooser.current!.click()}>
            Choose a file
          </button>
          <button class="button" onClick={own.toggleWebcam}>
            {own.filming ? 'Stop webcam' : 'Use webcam'}
          </button>
        </div>
        <p class="hint">Or drop or paste one anywhere.</p>
        <input
          ref={chooser}
          type="file"
          accept="image/*"
          hidden
          onChange={({ currentTarget: input }) => {
            own.openFile(input.files?.[0]);
            input.value = '';
          }}
        />
      </Group>
      <StepEditor settings={settings} update={update} isSignal={kind === 'signal'} />
      <Group title="Options">
        <Select label="Border" options={fields.border.options} {...bind('border')} />
        {kind === 'picture' && (
          <Select label="Alpha" options={fields.alpha.options} {...bind('alpha')} />
        )}
        {kind === 'picture' && <Switch label="Invert the result" {...bind('invert')} />}
      </Group>
    </>
  );

  return (
    <Frame
      title="Image lab"
      lede="Start from a recipe or bring a picture of your own, and find the operation and footprint that do your job. Pictures never leave your browser."
      code={snippet(request.job, USAGE[kind])}
      {...{ link, problem, stage, controls }}
    />
  );
}

function Comparison({ before, after, engine }: { before: Shown; after?: Shown; engine: Engine }) {
  if (before instanceof ImageBitmap) {
    return (
      <Viewer
        key={`${before.width} ${before.height}`}
        before={before}
        after={after as ImageBitmap | undefined}
        probe={(pixel) => engine.probe(pixel)}
      />
    );
  }
  const lines = [
    { label: 'Before', colour: 'muted', values: before },
    { label: 'After', colour: 'accent', values: (after as typeof before | undefined) ?? [] },
  ];
  return (
    <Plot
      label="The signal, before and after"
      xLabel="Sample"
      lines={lines}
      length={before.length}
      height={400}
    />
  );
}
