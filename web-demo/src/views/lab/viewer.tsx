// Before and after, on either side of a divider, with zoom and pan.
import type { TargetedKeyboardEvent, TargetedMouseEvent } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { clamp } from '../../numbers';
import { drag } from '../../ui/drag';
import { ARROWS } from '../../ui/grid';
import { useSize } from '../../ui/use-size';

/** In CSS pixels for each pixel of the picture. */
const [GRID_SCALE, PIXELS_SCALE, MOST_SCALE] = [12, 24, 64];
const KEY_PAN = 40;

interface Props {
  before: ImageBitmap;
  after?: ImageBitmap;
  probe: (pixel: number) => Promise<number[][]>;
}

export function Viewer({ before, after, probe }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height } = useSize(canvas);
  const [split, setSplit] = useState(50);
  // The picture's point at the centre. A scale of 0 fits the whole picture.
  const [camera, setCamera] = useState({ scale: 0, x: before.width / 2, y: before.height / 2 });
  const [pointed, setPointed] = useState<[x: number, y: number]>();

  const fit = Math.min(width / before.width, height / before.height, MOST_SCALE) || 1;
  const limited = (scale: number) => clamp(scale || fit, Math.min(fit, 1), MOST_SCALE);
  const scale = limited(camera.scale);
  const confine = (at: number, size: number, room: number) => {
    const half = Math.min(room / scale, size) / 2;
    return clamp(at, half, size - half);
  };
  const [x, y] = [confine(camera.x, before.width, width), confine(camera.y, before.height, height)];
  const [left, top] = [width / 2 - x * scale, height / 2 - y * scale];

  useLayoutEffect(() => {
    const pen = canvas.current!.getContext('2d')!;
    canvas.current!.width = width * devicePixelRatio;
    canvas.current!.height = height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.imageSmoothingEnabled = scale < 2;
    const [right, bottom] = [left + before.width * scale, top + before.height * scale];
    const divider = (width * split) / 100;
    for (const [bitmap, from, to] of [
      [before, 0, divider],
      [after, divider, width],
    ] as const) {
      if (!bitmap?.width) continue;
      pen.save();
      pen.beginPath();
      pen.rect(from, 0, to - from, height);
      pen.clip();
      pen.drawImage(bitmap, left, top, right - left, bottom - top);
      pen.restore();
    }
    if (scale < GRID_SCALE) return;
    pen.fillStyle = 'rgb(128 128 128 / 0.4)';
    for (let at = left > 0 ? left : left % scale; at < Math.min(width, right); at += scale)
      pen.fillRect(at, top, 1, bottom - top);
    for (let at = top > 0 ? top : top % scale; at < Math.min(height, bottom); at += scale)
      pen.fillRect(left, at, right - left, 1);
  }, [before, after, width, height, scale, left, top, split]);

  /** Keeps the picture still at a point of the canvas. */
  function zoom(wanted: number, atX = width / 2, atY = height / 2) {
    const shift = 1 / scale - 1 / limited(wanted);
    setCamera({
      scale: limited(wanted),
      x: x + (atX - width / 2) * shift,
      y: y + (atY - height / 2) * shift,
    });
  }
  const pan = (dx: number, dy: number) =>
    setCamera({ ...camera, x: x + dx / scale, y: y + dy / scale });
  const point = ({ offsetX, offsetY }: TargetedMouseEvent<HTMLElement>) =>
    setPointed([(offsetX - left) / scale, (offsetY - top) / scale]);

  function onKeyDown(event: TargetedKeyboardEvent<HTMLElement>) {
    const move = ARROWS[event.key];
    if (!move) return;
    event.preventDefault();
    const distance = scale >= GRID_SCALE ? scale : KEY_PAN;
    pan(move[1] * distance, move[0] * distance);
    setPointed(undefined);
  }

  const [col, row] = (pointed ?? [x, y]).map((at, axis) =>
    clamp(Math.floor(at), 0, (axis ? before.height : before.width) - 1),
  ) as [number, number];
  return (
    <>
      <div class="viewer">
        <canvas
          ref={canvas}
          class={scale > fit ? 'zoomed' : ''}
          role="img"
          aria-label="The picture: before on the left, after on the right. Arrow keys pan."
          tabIndex={0}
          onKeyDown={onKeyDown}
          onPointerMove={point}
          onPointerDown={(event) => {
            point(event);
            drag(event, (dx, dy) => pan(-dx, -dy));
          }}
          onDblClick={(event) =>
            zoom(scale < PIXELS_SCALE ? scale * 4 : fit, event.offsetX, event.offsetY)
          }
          onWheel={(event) => {
            // A pinch on a trackpad comes with ctrlKey. A plain wheel still scrolls the page.
            if (!event.ctrlKey) return;
            event.preventDefault();
            zoom(scale * 2 ** clamp(-event.deltaY / 100, -0.5, 0.5), event.offsetX, event.offsetY);
          }}
        />
        <span class="tag">Before</span>
        <span class="tag after">After</span>
        <div class="divider" style={{ left: `${split}%` }} />
        <input
          type="range"
          aria-label="Divider between before and after"
          value={split}
          onInput={(event) => setSplit(event.currentTarget.valueAsNumber)}
        />
      </div>
      <div class="card-head">
        <div class="row" role="group" aria-label="Zoom">
          <button class="button" onClick={() => setCamera({ ...camera, scale: 0 })}>
            Fit
          </button>
          <button class="button" onClick={() => zoom(1)}>
            1:1
          </button>
          <button class="button" onClick={() => zoom(PIXELS_SCALE)}>
            Pixels
          </button>
          <button class="button" aria-label="Zoom out" onClick={() => zoom(scale / 2)}>
            −
          </button>
          <button class="button" aria-label="Zoom in" onClick={() => zoom(scale * 2)}>
            +
          </button>
          <span class="hint">{Math.round(scale * 100)}%</span>
        </div>
        <PixelValues {...{ col, row, probe, before, after }} />
      </div>
    </>
  );
}

function PixelValues({ col, row, probe, before, after }: Props & { col: number; row: number }) {
  const [text, setText] = useState('');
  useEffect(() => {
    const list = (values: number[]) => values.map((value) => +value.toPrecision(5)).join(' ');
    void probe(row * before.width + col).then((pair) =>
      setText(`x ${col}, y ${row}: ${pair.map(list).join(' → ')}`),
    );
  }, [col, row, before, after]);
  return <p class="hint pixel">{text}</p>;
}
