import { choice, integer, type SettingsOf } from '../../links/fields';

/** The source grid, and the board that its results are laid on. */
export const [ROWS, COLS] = [3, 4];
export const [BOARD_ROWS, BOARD_COLS] = [3 * ROWS, 3 * COLS];

export const fields = {
  op: choice(['pad', 'tile', 'narrow', 'Padding']),
  mode: choice(['reflect', 'constant', 'edge', 'symmetric', 'wrap']),
  top: integer(1, -ROWS, ROWS),
  bottom: integer(2, -ROWS, ROWS),
  left: integer(2, -COLS, COLS),
  right: integer(2, -COLS, COLS),
  down: integer(2, 0, 3),
  across: integer(3, 0, 3),
  axis: integer(1, 0, 1),
  start: integer(1, -COLS, COLS),
  length: integer(2, -COLS, COLS),
  dim: integer(2, 1, 2),
  pad: integer(2, -ROWS, ROWS),
  nIndex: integer(2, 1, COLS + 1),
};

export type Settings = SettingsOf<typeof fields>;
export type NumberKey = Exclude<keyof Settings, 'op' | 'mode'>;
