import fc from 'fast-check';
import { init, Tensor } from 'tensormorph';
import { expect, test } from 'vitest';
import { cellCount, DATA_CLASSES, expectSameArray, randomArray } from '../support/arrays.js';

await init();

/** A view of random bits, whose axes lie in memory by `order` and move by `step`. */
function viewOf(dtype, axes) {
  const stride = [];
  let [size, offset] = [1, 0];
  for (const axis of axes.toSorted((a, b) => a.order - b.order)) {
    const reach = Math.max(axis.length - 1, 0) * Math.abs(axis.step) * size;
    stride[axes.indexOf(axis)] = axis.step * size;
    if (axis.step < 0) offset += reach;
    size += reach;
  }
  const Data = DATA_CLASSES[dtype];
  const { buffer } = randomArray('uint8', [(size + 1) * Data.BYTES_PER_ELEMENT], size, 0, 256).data;
  return { data: new Data(buffer).subarray(1), shape: axes.map((a) => a.length), stride, offset };
}

function bytesInOrder({ data, shape, stride, offset }) {
  const size = data.BYTES_PER_ELEMENT;
  const bytes = new Uint8Array(data.buffer, data.byteOffset);
  return new Uint8Array(cellCount(shape) * size).map((_, i) => {
    let [rest, cell] = [Math.floor(i / size), offset];
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      cell += (rest % shape[axis]) * stride[axis];
      rest = Math.floor(rest / shape[axis]);
    }
    return bytes[cell * size + (i % size)];
  });
}

test('any strided view is read bit for bit', () => {
  const axis = fc.record({
    length: fc.constantFrom(0, 1, 2, 3, 5, 63, 64, 70, 131),
    step: fc.constantFrom(1, 1, 1, -1, 2, -2, 0),
    order: fc.nat(9),
  });
  const axes = fc.array(axis, { maxLength: 4 }).filter((all) => {
    return cellCount(all.map(({ length }) => length || 1)) < 60_000;
  });
  const dtype = fc.constantFrom('uint8', 'int16', 'float32', 'float64', 'int64');
  const property = fc.property(dtype, axes, (dtype, axes) => {
    const view = viewOf(dtype, axes);
    const tensor = Tensor.from(view);
    const { data, shape } = tensor.read();
    tensor.dispose();
    expect(data).toBeInstanceOf(DATA_CLASSES[dtype]);
    expectSameArray(
      { data: new Uint8Array(data.buffer), shape },
      { data: bytesInOrder(view), shape: view.shape },
    );
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
});
