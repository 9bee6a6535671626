// The same operation on one row, where it can be seen as a shape that slides along a signal.
import { useMemo } from 'preact/hooks';
import { like } from '../../arrays';
import type { Update } from '../../links/use-settings';
import { clamp, times } from '../../numbers';
import { binder, Segmented, Stepper } from '../../ui/controls';
import { Card } from '../../ui/frame';
import { Transport, usePlayer } from '../../ui/player';
import { OPERATIONS, toArray } from './model';
import { fields, type Settings } from './settings';

const LENGTH = 81;
const [WIDTH, HEIGHT, MARGIN] = [640, 220, 10];

const bump = (x: number, centre: number, width: number) => Math.exp(-(((x - centre) / width) ** 2));
const SIGNAL = times(
  LENGTH,
  (x) =>
    3.6 +
    4.4 * bump(x, 14, 1.6) +
    3.4 * bump(x, 38, 9) -
    4 * bump(x, 40, 1.5) -
    1.8 * bump(x, 58, 5) +
    3 * bump(x, 69, 2.5),
);

/** Weights at offsets from -1 to 1. */
const SHAPES = {
  dome: (offset: number) => -2 * offset ** 2,
  flat: () => 0,
  ramp: (offset: number) => offset - 1,
};

const toX = (index: number) => MARGIN + (index / (LENGTH - 1)) * (WIDTH - 2 * MARGIN);
const toY = (value: number) => HEIGHT * (1 - (value + 0.8) / 11.4);
const points = (values: ArrayLike<number>, first = 0) =>
  Array.from(values, (value, index) => `${toX(first + index)},${toY(value)}`).join(' ');

export function Profile({ settings, update }: { settings: Settings; update: Update<Settings> }) {
  const { op, profile, reach } = settings;
  const player = usePlayer(LENGTH, 110, { start: 18 });
  const at = player.position;
  const { forward, backward } = OPERATIONS[op];
  const weights = times(2 * reach + 1, (tap) => SHAPES[profile](tap / reach - 1));
  const [input, filter] = [toArray([SIGNAL]), toArray([weights])];
  const output = useMemo(() => forward(input, filter), [op, profile, reach]);
  const alone = like(output, (index) => Number(index === at));
  const touched = backward(input, filter, alone).input.data.findIndex(Boolean);

  // The signal nowhere crosses this curve, and meets it at the winner.
  const level = output.data[at]!;
  const probe =
    op === 'dilation' ? weights.map((w) => level - w) : weights.toReversed().map((w) => level + w);
  const bind = binder(settings, update);

  return (
    <Card title="The same, in one dimension">
      <p class="hint">
        {op === 'dilation'
          ? 'Turn the filter upside down and lower it until it touches the signal.'
          : 'Mirror the filter and raise it from below until it touches the signal.'}{' '}
        The touching point is the winner, and the filter’s height is the output.
      </p>
      <svg
        class="profile"
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={`At sample ${at} the output is ${level.toFixed(2)}, won by sample ${touched}`}
        onPointerMove={({ currentTarget, offsetX }) =>
          player.seek(
            clamp(Math.round((offsetX / currentTarget.clientWidth) * (LENGTH - 1)), 0, LENGTH - 1),
          )
        }
      >
        <rect class="reach" x={toX(at - reach)} width={toX(2 * reach) - MARGIN} height={HEIGHT} />
        <polygon
          class="signal"
          points={`${toX(0)},${HEIGHT} ${points(SIGNAL)} ${toX(LENGTH - 1)},${HEIGHT}`}
        />
        <polyline class="result" points={points(output.data)} />
        <polyline class="probe" points={points(probe, at - reach)} />
        <circle class="level" cx={toX(at)} cy={toY(level)} r="4.5" />
        <circle class="touch" cx={toX(touched)} cy={toY(SIGNAL[touched]!)} r="6" />
      </svg>
      <p class="legend profile-key">
        <span class="signal">signal</span>
        <span class="result">output</span>
        <span class="probe">filter</span>
        <span class="winner">winner</span>
      </p>
      <Transport player={player} unit="sample" />
      <div class="card-head">
        <Segmented label="Filter shape" options={fields.profile.options} {...bind('profile')} />
        <Stepper label="Reach" limits={fields.reach} {...bind('reach')} />
      </div>
    </Card>
  );
}
