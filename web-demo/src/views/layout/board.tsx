// The result, laid over the place of its source, with edges to drag.
import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';
import { keysOf } from '../../links/fields';
import type { Update } from '../../links/use-settings';
import { clamp } from '../../numbers';
import { drag } from '../../ui/drag';
import { ARROWS } from '../../ui/grid';
import type { Plan, Side } from './operations';
import {
  BOARD_COLS,
  BOARD_ROWS,
  COLS,
  fields,
  ROWS,
  type NumberKey,
  type Settings,
} from './settings';

interface Props {
  plan: Plan;
  settings: Settings;
  update: Update<Settings>;
  children: ComponentChildren;
}

const placed = (top: number, left: number, rows: number, cols: number) => ({
  '--top': top,
  '--left': left,
  '--rows': Math.max(rows, 0),
  '--cols': Math.max(cols, 0),
});

export function Board({ plan: { anchor, box, edges }, settings, update, children }: Props) {
  const board = useRef<HTMLDivElement>(null);
  const [rows, cols] = [box.bottom - box.top, box.right - box.left];

  function changeFor(side: Side, line: number): Partial<Settings> {
    const entries = Object.entries(edges[side]!(line)) as [NumberKey, number][];
    return Object.fromEntries(
      entries.map(([key, value]) => [key, clamp(value, fields[key].min, fields[key].max) || 0]),
    );
  }

  function handle(side: Side) {
    const axis = side === 'top' || side === 'bottom' ? 0 : 1;
    const line = box[side];
    return (
      <div
        key={side}
        class={`handle ${side}`}
        style={axis ? placed(box.top, line, rows, 0) : placed(line, box.left, 0, cols)}
        role="slider"
        tabIndex={0}
        aria-label={`${side} edge`}
        aria-orientation={axis ? 'horizontal' : 'vertical'}
        aria-valuemin={0}
        aria-valuemax={axis ? BOARD_COLS : BOARD_ROWS}
        aria-valuenow={line}
        aria-valuetext={`${Math.max(axis ? cols : rows, 0)} ${axis ? 'columns' : 'rows'}`}
        onPointerDown={(event) => {
          const cell = board.current!.clientWidth / BOARD_COLS;
          drag(event, (dx, dy) =>
            update(changeFor(side, line + Math.round((axis ? dx : dy) / cell))),
          );
        }}
        onKeyDown={(event) => {
          const direction = ARROWS[event.key]?.[axis];
          if (!direction) return;
          event.preventDefault();
          // A tile's edge moves by a whole source at a time.
          const stride = settings.op === 'tile' ? [ROWS, COLS][axis]! : 1;
          update(changeFor(side, line + direction * stride));
        }}
      />
    );
  }

  return (
    <div ref={board} class="board" style={placed(0, 0, BOARD_ROWS, BOARD_COLS)}>
      <div style={placed(box.top, box.left, rows, cols)}>{children}</div>
      <div class="home" style={placed(...anchor, ROWS, COLS)} />
      {keysOf(edges).map(handle)}
    </div>
  );
}
