// Steps through positions 0 to count - 1, by the clock or by hand.
import { useEffect, useState } from 'preact/hooks';

export interface Player {
  position: number;
  count: number;
  playing: boolean;
  toggle: () => void;
  restart: () => void;
  /** Pauses there. */
  seek: (position: number) => void;
}

const mayMove = () => !matchMedia('(prefers-reduced-motion)').matches;

/** It starts by itself unless the reader prefers reduced motion. Without `loop` it stops at the end. */
export function usePlayer(
  count: number,
  intervalMs: number,
  { loop = true, start = 0 } = {},
): Player {
  const [playing, setPlaying] = useState(mayMove);
  const [stored, setPosition] = useState(start);
  const position = Math.max(0, Math.min(stored, count - 1));
  const ended = !loop && position === count - 1;

  useEffect(() => {
    if (!playing || count === 0) return;
    if (ended) return setPlaying(false);
    const timer = setTimeout(() => setPosition((position + 1) % count), intervalMs);
    return () => clearTimeout(timer);
  }, [playing, position, count, ended, intervalMs]);

  return {
    position,
    count,
    playing,
    toggle() {
      if (ended) setPosition(0);
      setPlaying(!playing);
    },
    restart() {
      setPosition(start);
      setPlaying(mayMove());
    },
    seek(next) {
      setPlaying(false);
      if (count > 0) setPosition((next + count) % count);
    },
  };
}

const Icon = ({ path }: { path: string }) => (
  <svg viewBox="0 0 16 16" width="14" height="14" aria-hidden="true">
    <path d={path} fill="currentColor" />
  </svg>
);

/** `unit` names one position, as in "Next window". */
export function Transport({ player, unit }: { player: Player; unit: string }) {
  const { position, count, playing, toggle, seek } = player;
  return (
    <div class="transport" role="group" aria-label={`Move by ${unit}`}>
      <button class="button primary" onClick={toggle}>
        <Icon path={playing ? 'M3 2h4v12H3zM9 2h4v12H9z' : 'M4 2l10 6-10 6z'} />
        {playing ? 'Pause' : 'Play'}
      </button>
      <button class="button" aria-label={`Previous ${unit}`} onClick={() => seek(position - 1)}>
        <Icon path="M3 3h2v10H3zM13 3v10L6 8z" />
      </button>
      <button class="button" aria-label={`Next ${unit}`} onClick={() => seek(position + 1)}>
        <Icon path="M11 3h2v10h-2zM3 3v10l7-5z" />
      </button>
      <input
        type="range"
        aria-label={`Current ${unit}`}
        max={Math.max(0, count - 1)}
        value={position}
        onInput={(event) => seek(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}
