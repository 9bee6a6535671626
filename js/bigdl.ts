// BigDL's layers, with their 1-based parameters.
export { Dilation2D, Dilation2DBackpropFilter, Dilation2DBackpropInput } from './bigdl/dilation.js';
export { Narrow, Pad, Padding, Tile, type IntegerArray } from './bigdl/layout.js';
