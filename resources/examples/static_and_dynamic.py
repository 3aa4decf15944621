import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder_with_default([0, 0, 0, 0, 1], [5], name="x")
distinct = tf.unique(x).y
count = tf.shape(distinct, name="count")
print("before the run:", distinct.get_shape())

with tf.Session() as session:
    print("in the run:", session.run(count))
