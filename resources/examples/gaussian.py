import matplotlib.pyplot as plt
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

points = np.linspace(-4, 4, 101, dtype=np.float32)
x = tf.placeholder_with_default(points, [None], name="x")
mean = tf.placeholder_with_default(0.0, [], name="mean")
sigma = tf.placeholder_with_default(1.0, [], name="sigma")
with tf.name_scope("bell"):
    bell = tf.exp(-0.5 * tf.square((x - mean) / sigma))
with tf.name_scope("area"):
    area = sigma * np.sqrt(2 * np.pi)
density = tf.realdiv(bell, area, name="density")

with tf.Session() as session:
    heights = session.run(density)
print("peak:", heights.max())
plt.plot(points, heights)
plt.show()
