import numpy as np
import tensorflow as tf

t = tf.constant([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
print(tf.linspace([0.0, 5.0], [10.0, 40.0], 3, axis=-1), tf.math.reduce_std(t, 0), tf.math.cumsum(t, 1, reverse=True))
print(tf.nn.conv2d(t[None, :, :, None], tf.ones([2, 2, 1, 1]), 1, "SAME")[0, ..., 0])
print(tf.nn.convolution(t[..., None], tf.ones([2, 1, 1]), padding="VALID")[..., 0])
print(tf.nn.max_pool1d(t[..., None], 2, 1, "VALID")[..., 0], tf.nn.crelu(t[0] - 2))
print(tf.nn.separable_conv2d(tf.ones([1, 3, 3, 2]), tf.ones([2, 2, 2, 1]), tf.ones([1, 1, 2, 1]), [1] * 4, "VALID").shape)
print(tf.saturate_cast(t * 60, tf.uint8), tf.math.is_strictly_increasing(t[0]), tf.linalg.diag(t[0], k=1).shape)
print(tf.image.resize(t[..., None], [2, 2])[..., 0], tf.signal.rfft(t[0]).shape, tf.signal.frame(t[0], 2, 1))
print(tf.keras.utils.to_categorical([0, 2], 3), tf.keras.activations.relu(t - 3), tf.keras.backend.epsilon())
print(tf.strings.length(["a", "bcd"]), tf.strings.split("one two  three"), tf.strings.unicode_decode("hé", "UTF-8"))
v = tf.Variable(t)
v[0, 1].assign(9.0)
v.scatter_add(tf.IndexedSlices(tf.ones([1, 3]), [1]))
print(v.numpy(), v.read_value().shape, v.sparse_read([1]), v.dtype.is_floating, v.shape.rank, len(t), +t[0, 0].numpy())
print(tf.float32.max, tf.int8.min, tf.as_dtype(np.float64), t.ndim, t.numpy().T.shape, np.mean(t), max(t[0]), sum(t))
tf.debugging.assert_shapes([(t, ("N", 3)), (t[:, 0], ("N",))])
tf.debugging.assert_type(t, tf.float32)
try:
    tf.debugging.check_numerics(t / 0, "halved")
except tf.errors.InvalidArgumentError:
    print("not finite")
