"""Cases for the ops of 8-bit graphs."""
import numpy as np
import tensorflow as tf

from recorder import case, floats, main

raw = tf.raw_ops
CLOSE = {"rtol": 1e-6, "atol": 0}
STORAGE = {tf.quint8: tf.uint8, tf.qint8: tf.int8, tf.qint32: tf.int32}


def quantized(c, shape, low, high, dtype=tf.quint8):
    """Random levels, and the ends of their range."""
    storage = STORAGE[dtype].as_numpy_dtype
    levels = (floats(*shape) * (1e8 if dtype == tf.qint32 else 1e3)).astype(np.int64).astype(storage)
    return tf.bitcast(c.feed(levels), dtype), c.feed(np.float32(low)), c.feed(np.float32(high))


def plain(*results):
    """NumPy has no quantized dtypes."""
    return [tf.bitcast(part, STORAGE[part.dtype]) if part.dtype in STORAGE else part
            for part in tf.nest.flatten(results)]


def call(op, *inputs, **attrs):
    """With the inputs in their order."""
    return op.__wrapped__(*inputs, **attrs)


def paired(op, a, b, **attrs):
    return call(op, a[0], b[0], *a[1:], *b[1:], **attrs)


@case
def QuantizedProducts(c):
    images, weights = quantized(c, [2, 5, 6, 3], -1.3, 2.1), quantized(c, [3, 2, 3, 4], -0.4, 0.3)
    c.check(plain([paired(raw.QuantizedConv2D, images, weights, strides=[1, step, step, 1], padding=padding)
                   for step, padding in [(1, "SAME"), (2, "SAME"), (2, "VALID")]]), **CLOSE)
    a, b = quantized(c, [3, 7], 0, 6), quantized(c, [7, 5], -2, 1)
    c.check(plain(paired(raw.QuantizedMatMul, a, b),
                  paired(raw.QuantizedMatMul, b, a, transpose_a=True, transpose_b=True),
                  paired(raw.QuantizedMul, a, quantized(c, [7], 0.5, 3))), **CLOSE)


@case
def QuantizedSums(c):
    a = quantized(c, [3, 7], -1.3, 2.1)
    for shape in ([], [7], [3, 7]):
        b = quantized(c, shape, -5, 0.7)
        c.check(plain(paired(raw.QuantizedAdd, a, b), paired(raw.QuantizedAdd, b, a)), **CLOSE)
    for dtype in (tf.quint8, tf.qint8):
        c.check(plain(paired(raw.QuantizedBiasAdd, quantized(c, [2, 3, 7], -9, 11.5, dtype),
                             quantized(c, [7], -0.3, 0.2, dtype), out_type=tf.qint32)), **CLOSE)


@case
def QuantizedLayers(c):
    for dtype in (tf.quint8, tf.qint32):
        x = quantized(c, [2, 4, 5, 3], -30, 95.5, dtype)
        c.check(plain([call(op, *x, out_type=dtype) for op in (raw.QuantizedRelu, raw.QuantizedRelu6)],
                      call(raw.QuantizedReshape, x[0], [-1, 6], *x[1:])), **CLOSE)
        c.check(plain([call(raw.QuantizedResizeBilinear, x[0], [7, 3], *x[1:], **{flag: True})
                       for flag in ("align_corners", "half_pixel_centers")]), **CLOSE)
        parts = [x, quantized(c, [2, 4, 5, 1], 1, 2, dtype), quantized(c, [2, 4, 5, 2], -40, 7, dtype)]
        c.check(plain(call(raw.QuantizedConcat, 3, *map(list, zip(*parts)))), **CLOSE)
    x = quantized(c, [2, 4, 5, 3], -1, 3)
    c.check(plain([call(op, *x, ksize=[1, 3, 2, 1], strides=[1, 2, 1, 1], padding="SAME")
                   for op in (raw.QuantizedMaxPool, raw.QuantizedAvgPool)]), **CLOSE)


@case
def QuantizedNorms(c):
    x = quantized(c, [2, 4, 5, 3], -1, 3)
    c.check(plain(call(raw.QuantizedInstanceNorm, *x),
                  call(raw.QuantizedInstanceNorm, *x, output_range_given=True, given_y_min=-1, given_y_max=2)), **CLOSE)
    vectors = [part for low in (-1, 0.5, -2, -1) for part in quantized(c, [3], low, 2)]
    c.check(plain([call(raw.QuantizedBatchNormWithGlobalNormalization, *x, *vectors, out_type=tf.qint32,
                        variance_epsilon=0.001, scale_after_normalization=scaled) for scaled in (False, True)]),
            **CLOSE)


@case
def Requantizing(c):
    x = quantized(c, [90], -700.5, 700.5, tf.qint32)
    c.check(plain(call(raw.RequantizationRange, *x), call(raw.QuantizeDownAndShrinkRange, *x, out_type=tf.quint8),
                  [call(raw.Requantize, *x, *ends, out_type=tf.quint8) for ends in [(-20.0, 33.0), (0.0, 0.0)]]),
            **CLOSE)
    c.fails(call(raw.Requantize, *x, 1.0, 2.0, out_type=tf.quint8)[1])


@case
def RoundTripGradient(c):
    x = c.feed(floats(4, 3, 2))
    c.check(raw.QuantizeAndDequantizeV4Grad(gradients=x + 5, input=x, input_min=-0.5, input_max=1.0),
            raw.QuantizeAndDequantizeV4Grad(gradients=x + 5, input=x, input_min=[-1.0, 0, 1], input_max=[0.0, 1, 2],
                                            axis=1))


@case
def DequantizedBits(c):
    for dtype in (tf.quint8, tf.qint8):
        x = quantized(c, [200], -1.3, 2.1, dtype)
        c.check([call(raw.Dequantize, *x, mode=mode) for mode in ("MIN_COMBINED", "MIN_FIRST", "SCALED")], **CLOSE)


if __name__ == "__main__":
    main()
