// Other libraries' own declarations fit ours.
import * as tf from '@tensorflow/tfjs';
import * as core from '@tensorflow/tfjs-core';
import { Image, Mask } from 'image-js';
import { Jimp } from 'jimp';
import { Tensor as OnnxTensor } from 'onnxruntime-common';
import sharp from 'sharp';
import { dilate, tile, type Picture } from 'tensormorph';
import { erosion2d, registerKernels } from 'tensormorph/tfjs';
import { typeOf } from './expect.js';

type Bytes = Uint8Array<ArrayBuffer>;

typeOf(dilate(new ImageData(1, 1), 3)).is<ImageData>(true);
typeOf(dilate(Buffer.alloc(1), 3).data).is<Bytes>(true);
typeOf(dilate(new Jimp({ width: 1, height: 1 }).bitmap, 3)).is<Picture<Bytes>>(true);
typeOf(dilate(new Image(1, 1), 3).width).is<number>(true);
typeOf(dilate(new Mask(1, 1), 3)).is<Picture<Bytes>>(true);
typeOf(dilate(await sharp().raw().toBuffer({ resolveWithObject: true }), 3).width).is<number>(true);
typeOf(tile(new OnnxTensor('float32', [1]), [2]).data).is<Float32Array<ArrayBuffer>>(true);

typeOf(await registerKernels(tf)).is<() => void>(true);
typeOf(
  erosion2d(core, core.tensor4d([[[[1]]]]), core.tensor3d([[[1]]]), [1, 1], 'same'),
).is<core.Tensor4D>(true);
