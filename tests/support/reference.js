// The naive reference: the package's functions by their definitions, one cell at a time.
import * as footprints from './reference/footprints.js';
import { imageOperations } from './reference/image.js';
import * as layout from './reference/layout.js';
import * as maxPlus from './reference/max-plus.js';

export { Refusal, TooLarge } from './reference/arguments.js';
export * as layers from './reference/bigdl.js';
export { offsetsOf } from './reference/footprints.js';
export { BORDERS, exactCells, IMAGE_OPERATIONS, IMAGE_RANGES } from './reference/image.js';
export { PAD_MODES } from './reference/layout.js';

export const reference = { ...footprints, ...imageOperations, ...layout, ...maxPlus };
