import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

rng = np.random.RandomState(4)


def start(shape, dtype=None, partition_info=None):
    return tf.constant(np.sin(np.arange(np.prod(shape))).reshape(shape) * 0.3, tf.float32)


def autoencoder(images, is_training, reuse):
    with tf.variable_scope("net", reuse=reuse):
        net = tf.layers.conv2d(images, 4, 3, (2, 2), "same", activation=tf.nn.leaky_relu, kernel_initializer=start)
        net = tf.layers.batch_normalization(net, training=is_training)
        net = tf.layers.conv2d(inputs=net, filters=3, kernel_size=[2, 2], dilation_rate=2, padding="SAME",
                               kernel_initializer=start)
        code = tf.layers.max_pooling2d(inputs=net, pool_size=[2, 2], strides=2)
        net = tf.layers.conv2d_transpose(code, 2, 3, strides=2, padding="same", kernel_initializer=start)
        net = tf.layers.conv2d_transpose(net, 1, [2, 2], 2, activation=tf.tanh, kernel_initializer=start)
        return tf.layers.flatten(code), net


images = tf.placeholder(tf.float32, [None, 8, 8, 1])
code, decoded = autoencoder(images, True, False)
_, tested = autoencoder(images, False, True)
print(code.shape, decoded.shape)
print([v.name for v in tf.trainable_variables()])
loss = tf.losses.mean_squared_error(images, decoded)
step = tf.group(tf.train.GradientDescentOptimizer(0.1).minimize(loss), *tf.get_collection(tf.GraphKeys.UPDATE_OPS))

words = tf.constant(rng.rand(2, 7, 3), tf.float32)
grams = tf.layers.max_pooling1d(tf.layers.conv1d(words, 2, 3, kernel_initializer=start), 2, 2)
layer = tf.layers.Dense(units=2, kernel_initializer=start)
scores = layer(grams) + layer.apply(grams)
print([v.name for v in layer.trainable_variables], layer.kernel.shape)

batch = {images: rng.rand(5, 8, 8, 1)}
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print(sess.run([loss, step], batch)[0])
    print(sess.run(tested, batch)[0, :2, :3, 0])
    print(sess.run("net/batch_normalization/moving_variance:0"))
    print(sess.run(scores))
