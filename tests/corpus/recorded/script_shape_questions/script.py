import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

def get_shape(tensor):
    static, dynamic = tensor.shape.as_list(), tf.unstack(tf.shape(tensor))
    return [s[1] if s[0] is None else s[0] for s in zip(static, dynamic)]


a = tf.placeholder(tf.float32, [None, 10, 32])
batch, rows, columns = get_shape(a)
print(tf.reshape(a, [batch, rows * columns]).shape, tf.reshape(a, [-1, 32]).shape, tf.reshape(a, [tf.shape(a)[0], -1]).shape)
print(a.shape[1] * a.shape[2], a.shape[0], a.shape[-1].value, a.shape[1] >= 10, 100 - a.shape[1], 64 // a.shape[2])
print(a.shape.ndims, a.shape.dims, a.shape.with_rank_at_least(2), a.shape.with_rank_at_most(3), float(int(a.shape[1])))
print(a.shape[1].is_compatible_with(10), a.shape[0].merge_with(4), tf.dimension_value(a.shape[1]))
print(tf.tile(a, [1, 2, 1]).shape, tf.pad(a, [[0, 0], [1, 1], [2, 2]]).shape, a[:, ::3, tf.newaxis, 0].shape)
print(tf.zeros([tf.shape(a)[0], 7]).shape, tf.fill(tf.stack([batch, 3]), 1.0).shape, tf.zeros_like(a).shape)
print([part.shape for part in tf.split(a, [2, -1], 1)], tf.tensordot(a, tf.ones([32, 5]), 1).shape)
print(tf.layers.flatten(a).shape, tf.reduce_mean(a, axis=[1], keepdims=True).shape, tf.one_hot([1, 2], a.shape[1]).shape)
print(tf.split(a, a.shape[1], 1)[0].shape, tf.range(a.shape[1]).shape, tf.ones(a.shape[1:]).shape)
anything = tf.placeholder(tf.float32)
print(anything.shape, anything.shape.ndims, tf.reshape(anything, [2, -1]).shape, tf.ensure_shape(anything, [None, 3]).shape)
for mistake in (lambda: tf.reshape(tf.ones([2, 3]), [4, 2]), lambda: tf.matmul(a[0], a[0]), lambda: a.set_shape([1, 2]),
                lambda: a + tf.ones([3]), lambda: a + tf.ones([32], tf.int32), lambda: tf.reshape(a, [None, 320]),
                lambda: tf.zeros(a.shape), lambda: a.shape.assert_is_fully_defined()):
    try:
        mistake()
    except (TypeError, ValueError):
        print("refused")
with tf.Session() as sess:
    print(sess.run([tf.rank(a), tf.size(a), tf.shape(a)[:2]], {a: np.zeros((2, 10, 32))}))
