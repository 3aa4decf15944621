import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
inputs = tf.placeholder(tf.float32, [None, 2])
weights = tf.Variable([[0.5, -0.2], [0.1, 0.3]])
states = tf.scan(lambda h, x: tf.tanh(tf.matmul(h, weights) + x), inputs, initializer=tf.zeros([1, 2]))
print(states.shape)
slope, = tf.gradients(tf.reduce_sum(states), weights)
squares = tf.map_fn(lambda row: tf.reduce_sum(row * row), inputs)
pairs = tf.map_fn(lambda k: (k, tf.cast(k, tf.float32) / 2), tf.range(3), dtype=(tf.int32, tf.float32))

history = tf.TensorArray(tf.int32, size=0, dynamic_size=True)
_, _, _, history = tf.while_loop(lambda i, *_: i < 8, lambda i, a, b, h: (i + 1, b, a + b, h.write(i, a)),
                                 [0, 0, 1, history])
_, grown = tf.while_loop(lambda i, m: i < 3, lambda i, m: [i + 1, tf.concat([m, m], 0)], [0, tf.ones([1, 2])],
                         shape_invariants=[tf.TensorShape([]), tf.TensorShape([None, 2])])
print(grown.get_shape())
size = tf.placeholder(tf.int32, [])
word = tf.case([(size < 3, lambda: tf.constant("small")), (size < 10, lambda: tf.constant("medium"))],
               default=lambda: tf.constant("large"))

with tf.Session() as sess:
    sess.run(weights.initializer)
    feed = {inputs: np.arange(8).reshape(4, 2) / 10}
    print(sess.run(states, feed)[-1], sess.run(slope, feed), sess.run(squares, feed), sep="\n")
    print(sess.run(pairs), sess.run(history.stack()), sess.run(grown).shape)
    print(sess.run([tf.foldl(tf.multiply, tf.range(1, 5)), tf.scan(tf.add, tf.range(5), reverse=True)]))
    print([sess.run(word, {size: n}) for n in (1, 5, 50)])
