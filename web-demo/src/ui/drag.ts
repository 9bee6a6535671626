import type { TargetedPointerEvent } from 'preact';

/** Call on `pointerdown`. Reports how far the pointer has gone, until it is lifted. */
export function drag(
  { currentTarget: element, pointerId, clientX, clientY }: TargetedPointerEvent<HTMLElement>,
  onMove: (dx: number, dy: number) => void,
): void {
  const move = (event: PointerEvent) => onMove(event.clientX - clientX, event.clientY - clientY);
  element.setPointerCapture(pointerId);
  element.addEventListener('pointermove', move);
  element.addEventListener(
    'lostpointercapture',
    () => element.removeEventListener('pointermove', move),
    { once: true },
  );
}
