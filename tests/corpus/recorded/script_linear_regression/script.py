import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

rng = np.random.RandomState(0)
train_x = np.linspace(3, 10, 17)
train_y = 0.3 * train_x + 0.8 + rng.randn(17) * 0.2
n_samples = train_x.shape[0]

X = tf.placeholder("float")
Y = tf.placeholder("float")
W = tf.Variable(rng.randn(), name="weight")
b = tf.Variable(rng.randn(), name="bias")
pred = tf.add(tf.multiply(X, W), b)
cost = tf.reduce_sum(tf.pow(pred - Y, 2)) / (2 * n_samples)
optimizer = tf.train.GradientDescentOptimizer(0.01).minimize(cost)

with tf.Session(config=tf.ConfigProto(allow_soft_placement=True, log_device_placement=False)) as sess:
    tf.global_variables_initializer().run()
    for epoch in range(40):
        for (x, y) in zip(train_x, train_y):
            sess.run(optimizer, feed_dict={X: x, Y: y})
        if (epoch + 1) % 10 == 0:
            c = sess.run(cost, feed_dict={X: train_x, Y: train_y})
            print("Epoch:", "%04d" % (epoch + 1), "cost=", "{:.6f}".format(c), "W=", sess.run(W), "b=", b.eval())

# The normal equation, for comparison.
tf.reset_default_graph()
A = tf.constant(np.c_[np.ones((17, 1)), train_x], dtype=tf.float64, name="X")
y = tf.constant(train_y.reshape(-1, 1), dtype=tf.float64, name="y")
AT = tf.transpose(A)
theta = tf.matmul(tf.matmul(tf.matrix_inverse(tf.matmul(AT, A)), AT), y)
with tf.Session():
    print(theta.eval().ravel())
