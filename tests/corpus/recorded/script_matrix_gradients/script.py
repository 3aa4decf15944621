import numpy as np
import tensorflow as tf


def slopes(f, x):
    x = tf.constant(x)
    with tf.GradientTape() as t:
        t.watch(x)
        y = f(x)
    return tf.convert_to_tensor(t.gradient(y, x)).numpy().ravel().tolist()


matrix = np.array([[2.0, 0.5], [0.5, 1]], "f")
print(
    slopes(lambda x: tf.linalg.cholesky(x), matrix),
    slopes(lambda x: tf.linalg.eigh(x)[0] ** 2, matrix),
    slopes(lambda x: tf.linalg.svd(x)[0], matrix),
    slopes(lambda x: tf.linalg.lstsq(x, matrix), matrix),
    slopes(tf.linalg.expm, matrix),
    slopes(tf.linalg.pinv, matrix),
)
print(
    slopes(lambda x: tf.abs(tf.signal.rfft(x)), [1.0, 2, 4, 3]),
    slopes(lambda x: tf.abs(tf.signal.fft(tf.cast(x, tf.complex64))) ** 2, [1.0, 2, 4]),
    slopes(lambda x: tf.math.real(x * x), [1 + 2j]),
    slopes(lambda x: tf.clip_by_norm(x, 1.0), [0.0, 0]),
    slopes(lambda x: tf.norm(x, axis=0), matrix),
)
print(
    slopes(lambda x: tf.sort(x) * [1, 2, 3], [3.0, 1, 2]),
    slopes(lambda x: tf.math.cumulative_logsumexp(x), [1.0, 2]),
    slopes(lambda x: tf.tensor_scatter_nd_max(x, [[0]], [1.0]), [1.0, 2]),
    slopes(lambda x: tf.reduce_sum(tf.RaggedTensor.from_row_lengths(x, [1, 2]), 1) ** 2, [1.0, 2, 3]),
)
