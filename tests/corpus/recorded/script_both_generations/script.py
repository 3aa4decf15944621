import tensorflow as tf
import tensorflow.compat.v1 as tf1

graph = tf.Graph()
with graph.as_default():
    x = tf1.placeholder(tf.float32, [None])
    v = tf1.get_variable("v", [], initializer=tf1.constant_initializer(2.0))
    n, power = tf.while_loop(lambda n, p: n < 3, lambda n, p: (n + 1, p * x * v), [0, tf.ones_like(x)])
    chosen = tf.cond(tf.reduce_sum(x) > 0, lambda: power, lambda: -x)
    slopes = tf.gradients(chosen, [x, v])
    bump = v.assign_add(1.0)
    print(x, v, tf.executing_eagerly())
with tf1.Session(graph=graph) as sess:
    sess.run(v.initializer)
    print(sess.run([chosen, slopes], {x: [1, 2]}), sess.run(chosen, {x: [-1]}), sess.run(bump))
print(tf.executing_eagerly(), tf.add(1, 2), tf.TensorShape([None, 3]), tf.TensorShape([2]).concatenate([3]).as_list())
