import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

rng = np.random.RandomState(8)


def linear(x, size, scope):
    with tf.variable_scope(scope):
        start = tf.constant_initializer(rng.randn(int(x.get_shape()[1]), size) * 0.5)
        w = tf.get_variable("w", [x.get_shape()[1], size], initializer=start)
        return tf.matmul(x, w) + tf.get_variable("b", [size], initializer=tf.constant_initializer(0.0))


def discriminator(x):
    return linear(tf.tanh(linear(x, 6, "d0")), 1, "d1")


z = tf.placeholder(tf.float32, shape=(8, 1))
x = tf.placeholder(tf.float32, shape=(8, 1))
mix = tf.placeholder(tf.float32, shape=(8, 1))
with tf.variable_scope("G"):
    fake = linear(tf.nn.softplus(linear(z, 4, "g0")), 1, "g1")
with tf.variable_scope("D") as scope:
    real_score = discriminator(x)
    scope.reuse_variables()
    fake_score = discriminator(fake)
    between = x + mix * (fake - x)
    slopes = tf.sqrt(tf.reduce_sum(tf.square(tf.gradients(discriminator(between), [between])[0]), reduction_indices=[1]))
loss_d = tf.reduce_mean(fake_score) - tf.reduce_mean(real_score) + 10 * tf.reduce_mean((slopes - 1.0) ** 2)
loss_g = tf.reduce_mean(tf.nn.sigmoid_cross_entropy_with_logits(logits=fake_score, labels=tf.ones_like(fake_score)))
d_vars = [v for v in tf.trainable_variables() if v.name.startswith("D/")]
opt_d = tf.train.RMSPropOptimizer(0.01).minimize(loss_d, var_list=d_vars)
opt_g = tf.train.AdamOptimizer(0.01, beta1=0.5).minimize(loss_g, var_list=tf.trainable_variables("G"))
clip = [v.assign(tf.clip_by_value(v, -1, 1)) for v in d_vars]
with tf.Session() as sess:
    tf.local_variables_initializer().run()
    tf.global_variables_initializer().run()
    for step in range(4):
        feed = {x: rng.normal(4, 0.5, (8, 1)), z: rng.randn(8, 1), mix: rng.rand(8, 1)}
        d = sess.run([loss_d, opt_d], feed)[0]
        sess.run(clip)
        print("{}: {:.4f}\t{:.4f}".format(step, d, sess.run([loss_g, opt_g], feed)[0]))
