import { useLayoutEffect, useRef } from 'preact/hooks';

/** Pixels, as wide as their holder, with hatching where they are transparent. */
export function Picture({ label, image }: { label: string; image: ImageData }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => canvas.current!.getContext('2d')!.putImageData(image, 0, 0), [image]);
  return (
    <canvas
      ref={canvas}
      class="picture"
      role="img"
      aria-label={label}
      width={image.width}
      height={image.height}
    />
  );
}
