import collections

import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

Pair = collections.namedtuple("Pair", "j, k")
ijk = tf.while_loop(lambda i, p: i < 5, lambda i, p: (i + 1, Pair(p.j + p.k, p.j - p.k)),
                    (tf.constant(0), Pair(tf.constant(1), tf.constant(2))))
i0, m0 = tf.constant(0), tf.ones([2, 2])
_, grown = tf.while_loop(lambda i, m: i < 3, lambda i, m: [i + 1, tf.concat([m, m], axis=0)], loop_vars=[i0, m0],
                         shape_invariants=[i0.get_shape(), tf.TensorShape([None, 2])])


def collatz(n, seen):
    n = tf.cond(tf.equal(n % 2, 0), lambda: n // 2, lambda: 3 * n + 1)
    return n, seen.write(seen.size(), n)


start = tf.placeholder(tf.int32, [])
_, seen = tf.while_loop(lambda n, _: tf.not_equal(n, 1), collatz, [start, tf.TensorArray(tf.int32, 0, True)])
elems = np.array([1, 2, 3, 4, 5, 6])
fibonacci = tf.scan(lambda a, _: (a[1], a[0] + a[1]), elems, (np.array(0), np.array(1)))
alternates = tf.map_fn(lambda x: (x, -x), elems, dtype=(tf.int64, tf.int64))
products = tf.map_fn(lambda x: x[0] * x[1], (elems, elems[::-1]), dtype=tf.int64)
rewards = tf.placeholder(tf.float32, [None])
returns = tf.scan(lambda total, reward: reward + 0.9 * total, rewards, reverse=True)
table = tf.map_fn(lambda row: tf.map_fn(lambda column: row * column, tf.range(1, 4)), tf.range(1, 3))
x, y = tf.constant(2), tf.constant(5)
chosen = tf.case({tf.less(x, y): lambda: tf.constant(17), tf.greater(x, y): lambda: tf.constant(23)},
                 default=lambda: tf.constant(-1), exclusive=True)
counter = tf.Variable(0)
limited = counter.count_up_to(2)
print(grown.shape, returns.shape, table.shape)
with tf.Session() as sess:
    print(sess.run(ijk), sess.run(grown).shape, sess.run(seen.stack(), {start: 6}))
    print(*sess.run([fibonacci, alternates, products, table, chosen, tf.foldl(tf.multiply, elems)]))
    print(*sess.run([returns, tf.gradients(returns[0], rewards)[0]], {rewards: [1, 0, 2]}))
    sess.run(counter.initializer)
    try:
        while True:
            print(sess.run(limited))
    except tf.errors.OutOfRangeError:
        print("done")
