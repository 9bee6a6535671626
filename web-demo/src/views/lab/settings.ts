import {
  choice,
  flag,
  integer,
  keysOf,
  list,
  matrix,
  type Field,
  type SettingsOf,
} from '../../links/fields';
import { PRESETS } from './presets';
import { OPERATIONS, SHAPES, type Job, type Step } from './steps';

export const MOST_STEPS = 4;
export const operation = choice(keysOf(OPERATIONS));
export const shape = choice(keysOf(SHAPES));

/** As `topHat.ball.25.2000`. */
const step: Field<Step> = {
  initial: PRESETS.night.steps[0]!,
  parse(text) {
    const [first = '', second = '', ...rest] = text.split('.');
    const [op, name] = [operation.parse(first), shape.parse(second)];
    if (!op || !name || rest.length !== SHAPES[name].parameters.length) return undefined;
    const values = SHAPES[name].parameters.map((parameter, i) => parameter.parse(rest[i]!));
    return values.every((value) => value !== undefined) ? { op, shape: name, values } : undefined;
  },
  format: ({ op, shape, values }) => [op, shape, ...values].join('.'),
};

const HEART = [
  '011000110',
  '111101111',
  '111111111',
  '111111111',
  '111111111',
  '011111110',
  '001111100',
  '000111000',
  '000010000',
];

export const fields = {
  sample: choice(keysOf(PRESETS)),
  steps: list(step, ',', MOST_STEPS, [step.initial]),
  border: choice(['ignore', 'constant', 'edge', 'reflect', 'symmetric', 'wrap']),
  alpha: choice(['default', 'keep', 'filter']),
  invert: flag(false),
  painted: matrix(
    integer(0, 0, 1),
    HEART.length,
    HEART.map((row) => [...row].map(Number)),
  ),
};

export type Settings = SettingsOf<typeof fields>;

export function jobOf(
  { steps, painted, border, alpha, invert }: Settings,
  isPicture: boolean,
): Job {
  const options = {
    ...(border !== 'ignore' && { border }),
    ...(isPicture && alpha !== 'default' && { alpha }),
  };
  return { steps, painted, options, invert: invert && isPicture };
}
