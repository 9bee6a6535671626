"""Times the native peers. Reads one JSON request a line, and writes one JSON reply a line."""

import base64
import json
import statistics
import sys
import timeit

import numpy as np


def tensorflow(request, *arrays):
    import tensorflow as tf

    if not request["op"].startswith("dilation2d"):
        return None
    windows = request["windows"]
    x, taps, *gradient = map(tf.constant, arrays)
    common = {
        "input": x,
        "filter": taps,
        "strides": [1, *windows["strides"], 1],
        "rates": [1, *windows["rates"], 1],
        "padding": windows["padding"].upper(),
    }
    if not gradient:
        return lambda: [tf.raw_ops.Dilation2D(**common)]
    kernels = [tf.raw_ops.Dilation2DBackpropInput, tf.raw_ops.Dilation2DBackpropFilter]
    return lambda: [kernel(**common, out_backprop=gradient[0]) for kernel in kernels]


def opencv(request, image):
    import cv2

    if request["weighted"]:
        return None
    operation = {
        "dilate": cv2.MORPH_DILATE,
        "erode": cv2.MORPH_ERODE,
        "opening": cv2.MORPH_OPEN,
        "closing": cv2.MORPH_CLOSE,
        "topHat": cv2.MORPH_TOPHAT,
    }[request["op"]]
    mask = decode(request["mask"])
    image = np.atleast_2d(image)
    return lambda: [cv2.morphologyEx(image, operation, mask)]


def skimage(request, image):
    from skimage.restoration import rolling_ball

    name, radius = request["footprint"]
    if (request["op"], name) != ("erode", "ball"):
        return None
    # It computes in floats anyway, and would truncate an integer result where we round.
    image = image.astype(np.float32)
    return lambda: [rolling_ball(image, radius=radius)]


def numpy(request, array):
    op, args, options = request["op"], request["args"], request.get("options", {})
    if op == "tile":
        return lambda: [np.tile(array, args[0])]
    if op == "narrow":
        axis, start, length = args
        index = (slice(None),) * axis + (slice(start, start + length),)
        return lambda: [array[index].copy()]
    mode = options.get("mode", "constant")
    fill = {"constant_values": options.get("value", 0)} if mode == "constant" else {}
    return lambda: [np.pad(array, args[0], mode, **fill)]


def decode(array):
    cells = np.frombuffer(base64.b64decode(array["bytes"]), array["dtype"])
    return cells.reshape(array["shape"]).copy()


def encode(result):
    array = np.asarray(result)
    return {"dtype": array.dtype.name, "bytes": base64.b64encode(array.tobytes()).decode()}


def median_ms(call, budget_ms):
    """The method of `time` in measure.js."""
    timer = timeit.Timer(call)

    def sample(seconds, least):
        times = timer.repeat(least, 1)
        times += timer.repeat(int(max(0, seconds - sum(times)) / statistics.median(times)), 1)
        return 1000 * statistics.median(times)

    warm = sample(budget_ms / 2000, 1)
    return warm if warm > 500 else sample(budget_ms / 1000, 3 if warm > budget_ms / 2 else 7)


def versions():
    from importlib import import_module

    names = {"TensorFlow": "tensorflow", "OpenCV": "cv2", "NumPy": "numpy", "scikit-image": "skimage"}
    return [f"{name} {import_module(module).__version__}" for name, module in names.items()]


def answer(request):
    if request == "versions":
        return versions()
    peers = {peer.__name__: peer for peer in (tensorflow, opencv, skimage, numpy)}
    call = peers[request["contestant"]](request, *map(decode, request["inputs"]))
    if call is None:
        return {}
    return {"results": [encode(result) for result in call()], "ms": median_ms(call, request["budget"])}


for line in sys.stdin:
    print(json.dumps(answer(json.loads(line))), flush=True)
