export type { DataOf, DType, TypedArray } from './arrays/dtype.js';
export type * from './arrays/types.js';
export { info, init, type Info, type InitOptions } from './init.js';
export * from './layout.js';
export { dilation2d, dilation2dGrad, erosion2d, erosion2dGrad } from './max-plus.js';
export type { Gradients, MaxPlusGradOptions, MaxPlusOptions, Steps, Wrt } from './max-plus.js';
export type { PadMode } from './options.js';
export { Tensor } from './tensor.js';
