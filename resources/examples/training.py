import matplotlib.pyplot as plt
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

points = np.linspace(-1, 1, 20, dtype=np.float32)
x = tf.placeholder_with_default(points, [None], name="x")
y = tf.placeholder_with_default(3 * points - 1, [None], name="y")
with tf.variable_scope("line"):
    fit = tf.get_variable("slope", initializer=0.0) * x + tf.get_variable("offset", initializer=0.0)
with tf.name_scope("error"):
    squares = tf.square(fit - y)
loss = tf.reduce_mean(squares, name="loss")
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss, name="train")

with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    losses = [session.run([loss, train])[0] for _ in range(50)]
print("last loss:", losses[-1])
plt.plot(losses)
plt.show()
