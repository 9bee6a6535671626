// Padding, tiling and cropping, and their gradients.
export * from './layout/gradients.js';
export * from './layout/operations.js';
