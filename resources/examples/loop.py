import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder_with_default([0.0], [1], name="x")


def is_small(x):
    return x[0] < 10


def add_two(x):
    return tf.Print(x + 2, [x], "adding 2 to ")


total = tf.while_loop(is_small, add_two, [x])
result = tf.identity(total, name="result")

with tf.Session() as session:
    print(session.run(result))
