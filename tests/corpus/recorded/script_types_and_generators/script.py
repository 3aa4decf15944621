import tensorflow as tf

v = tf.Variable(1.0)
print(type(tf.constant(1)), type(v), type(v.shape), type(v.dtype), sep="\n")
try:
    v += 1
except RuntimeError:
    print("use assign_add")
generator = tf.random.Generator.from_seed(1234)
print(generator.normal([2]), generator.uniform([2], 0, 10, tf.int32), generator.uniform([]), sep="\n")
print(tf.linalg.pinv([[1.0, 2.0], [3.0, 4.0], [5.0, 7.0]]).numpy().round(3), tf.linalg.matrix_rank(tf.ones([2, 2])))
print(tf.vectorized_map(lambda row: tf.reduce_sum(row) > 3, tf.constant([[1, 2], [3, 4]])))
print(tf.histogram_fixed_width([0.1, 0.2, 0.9], [0.0, 1.0], nbins=2))
