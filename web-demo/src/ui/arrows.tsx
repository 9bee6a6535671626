// Draws arrows between cells, over whatever element holds it.
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useSize } from './use-size';

export interface Arrow {
  /** Selectors. */
  from: string;
  to: string;
  tone?: 'winner' | 'gradient';
}

const HEAD = 7;

/** A gentle arc from the rim of one box to the rim of another, with its head. */
function arc(from: DOMRect, to: DOMRect, origin: DOMRect): string {
  const centre = (box: DOMRect) =>
    [box.x + box.width / 2 - origin.x, box.y + box.height / 2 - origin.y] as const;
  const [[ax, ay], [bx, by]] = [centre(from), centre(to)];
  const bend = bx >= ax ? 0.16 : -0.16;
  const [cx, cy] = [(ax + bx) / 2 + (by - ay) * bend, (ay + by) / 2 - (bx - ax) * bend];
  const rim = (box: DOMRect, x: number, y: number) => {
    const reach = Math.min(box.width / 2 / Math.abs(cx - x), box.height / 2 / Math.abs(cy - y));
    return [x + (cx - x) * reach, y + (cy - y) * reach] as const;
  };
  const [start, [ex, ey]] = [rim(from, ax, ay), rim(to, bx, by)];
  const back = Math.atan2(cy - ey, cx - ex);
  const barb = (turn: number) =>
    `${ex + HEAD * Math.cos(back + turn)} ${ey + HEAD * Math.sin(back + turn)}`;
  return `M${start.join(' ')}Q${cx} ${cy} ${ex} ${ey}M${barb(0.5)}L${ex} ${ey}L${barb(-0.5)}`;
}

export function Arrows({ arrows }: { arrows: Arrow[] }) {
  const svg = useRef<SVGSVGElement>(null);
  useSize(svg);

  useLayoutEffect(() => {
    const origin = svg.current!.getBoundingClientRect();
    const boxOf = (selector: string) => document.querySelector(selector)?.getBoundingClientRect();
    arrows.forEach((arrow, index) => {
      const [from, to] = [boxOf(arrow.from), boxOf(arrow.to)];
      svg.current!.children[index]!.setAttribute('d', from && to ? arc(from, to, origin) : '');
    });
  });

  return (
    <svg ref={svg} class="arrows" aria-hidden="true">
      {arrows.map(({ tone = 'winner' }) => (
        <path class={tone} />
      ))}
    </svg>
  );
}
