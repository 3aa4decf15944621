import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

Y, X = np.mgrid[-1.3:1.3:0.4, -2:1:0.5]
xs = tf.constant((X + 1j * Y).astype(np.complex64))
zs = tf.Variable(xs)
ns = tf.Variable(tf.zeros_like(xs, tf.float32))
zs_ = zs * zs + xs
step = tf.group(zs.assign(zs_), ns.assign_add(tf.cast(tf.abs(zs_) < 4, tf.float32)))


def laplace(x):
    k = tf.constant(np.asarray([[0.5, 1.0, 0.5], [1.0, -6., 1.0], [0.5, 1.0, 0.5]]).reshape([3, 3, 1, 1]), dtype=1)
    return tf.nn.depthwise_conv2d(tf.expand_dims(tf.expand_dims(x, 0), -1), k, [1, 1, 1, 1], padding="SAME")[0, :, :, 0]


pond = np.zeros([5, 5], dtype=np.float32)
pond[2, 2] = 1
eps = tf.placeholder(tf.float32, shape=())
U, Ut = tf.Variable(pond), tf.Variable(np.zeros_like(pond))
U_, Ut_ = U + eps * Ut, Ut + eps * (laplace(U) - 0.04 * Ut)
with tf.control_dependencies([U_, Ut_]):
    ripple = tf.group(U.assign(U_), Ut.assign(Ut_))
sess = tf.InteractiveSession()
tf.global_variables_initializer().run()
for i in range(5):
    step.run()
    ripple.run({eps: 0.1})
print(ns.eval().sum(), U.eval()[2])
