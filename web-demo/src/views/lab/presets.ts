// Each preset has a sample of its own name. All but the first are the recipes of docs/recipes.md.
import type { Step } from './steps';

interface Preset {
  title: string;
  story: string;
  kind: 'picture' | 'raster' | 'signal';
  steps: Step[];
  invert?: boolean;
}

const presets = {
  night: {
    title: 'City lights',
    story:
      'A dilation spreads each light into a copy of the footprint. Try another shape, or paint one.',
    kind: 'picture',
    steps: [{ op: 'dilate', shape: 'disk', values: [6] }],
  },
  page: {
    title: 'Scanned page',
    story:
      'A closing wipes out the ink and leaves the lighting. The difference is the ink alone, ready for OCR.',
    kind: 'picture',
    steps: [{ op: 'blackHat', shape: 'disk', values: [15] }],
    invert: true,
  },
  mask: {
    title: 'Noisy mask',
    story: 'An opening drops the specks, a closing fills the holes, and a dilation adds a margin.',
    kind: 'picture',
    steps: [
      { op: 'opening', shape: 'disk', values: [3] },
      { op: 'closing', shape: 'disk', values: [6] },
      { op: 'dilate', shape: 'disk', values: [4] },
    ],
  },
  cells: {
    title: 'Microscopy',
    story:
      'A ball rolled under this 16-bit image follows the glow but cannot enter the cells. The top-hat is what it misses.',
    kind: 'raster',
    steps: [{ op: 'topHat', shape: 'ball', values: [25, 2000] }],
  },
  terrain: {
    title: 'Elevation',
    story:
      'An opening wider than any building leaves the ground. The hatched holes are NaN, which never wins.',
    kind: 'raster',
    steps: [{ op: 'opening', shape: 'square', values: [41] }],
  },
  spectrum: {
    title: 'Spectrum',
    story: 'A top-hat wider than any peak takes away the baseline and keeps the peaks.',
    kind: 'signal',
    steps: [{ op: 'topHat', shape: 'square', values: [101] }],
  },
} satisfies Record<string, Preset>;

export type SampleName = keyof typeof presets;
export const PRESETS: Record<SampleName, Preset> = presets;
