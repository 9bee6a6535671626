// Holds the lab's picture and its latest result, and does all work on them.
import { expose, transfer } from 'comlink';
import { info, init } from 'tensormorph';
import { extent } from '../../numbers';
import { drawn, toGreys } from '../../pixels';
import type { SampleName } from './presets';
import { drawSample } from './samples';
import { invertColours, OPERATIONS, runSteps, type Cells, type Job, type Subject } from './steps';

export type Source = SampleName | ImageBitmap;

/** A picture to draw, or a signal to plot. */
export type Shown = ImageBitmap | Cells;

let input: Subject;
let output: Subject | undefined;

/** A raster is shown from black to white over the range of `scale`. */
async function show(subject: Subject, scale: Subject): Promise<Shown> {
  if (subject instanceof ImageData) return createImageBitmap(subject);
  const [, width] = subject.shape;
  return width ? createImageBitmap(toGreys(subject.data, width, extent(scale.data))) : subject.data;
}

const handOver = <T extends { shown: Shown }>(message: T) =>
  transfer(message, message.shown instanceof ImageBitmap ? [message.shown] : []);

const lab = {
  async open(source: Source) {
    await init();
    output = undefined;
    if (typeof source === 'string') input = drawSample(source);
    else {
      input = drawn(source.width, source.height, (pen) => pen.drawImage(source, 0, 0));
      source.close();
    }
    const description =
      input instanceof ImageData
        ? `${input.width} × ${input.height} RGBA`
        : `${input.shape.toReversed().join(' × ')} ${input.data instanceof Uint16Array ? 'uint16' : 'float32'}`;
    return handOver({ shown: await show(input, input), description });
  },

  async run(job: Job) {
    output = undefined;
    const start = performance.now();
    const result = runSteps(input, job);
    const milliseconds = performance.now() - start;
    if (job.invert) invertColours(result);
    output = result;
    const rescaled = job.steps.some(({ op }) => 'isDifference' in OPERATIONS[op]);
    return handOver({
      shown: await show(result, rescaled ? result : input),
      milliseconds,
      threads: info().threads,
    });
  },

  /** The channels of one pixel, before and after. */
  probe(pixel: number) {
    const channels = input instanceof ImageData ? 4 : 1;
    return [input, output].map((subject) => [
      ...(subject?.data.subarray(pixel * channels, (pixel + 1) * channels) ?? []),
    ]);
  },
};

export type Lab = typeof lab;

expose(lab);
