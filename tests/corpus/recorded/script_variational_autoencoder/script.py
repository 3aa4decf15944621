import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

rng = np.random.RandomState(15)


def dense(x, units, name, activation=None):
    start = tf.constant_initializer(rng.randn(x.shape[-1].value, units) * 0.3)
    return tf.layers.dense(x, units, activation=activation, kernel_initializer=start, name=name,
                           kernel_regularizer=tf.keras.regularizers.l2(1e-3))


x = tf.placeholder(tf.float32, [None, 6])
hidden = dense(x, 5, "encode", tf.nn.softplus)
mean, log_variance = tf.split(dense(hidden, 4, "latent"), num_or_size_splits=2, axis=1)
noise = tf.placeholder_with_default(tf.random_normal(tf.shape(mean)), [None, 2])
logits = dense(mean + tf.exp(0.5 * log_variance) * noise, 6, "decode")
rebuilding = tf.reduce_sum(tf.nn.sigmoid_cross_entropy_with_logits(labels=x, logits=logits), axis=1)
divergence = -0.5 * tf.reduce_sum(1 + log_variance - tf.square(mean) - tf.exp(log_variance), 1)
loss = tf.add_n([tf.reduce_mean(rebuilding + divergence)] + tf.get_collection(tf.GraphKeys.REGULARIZATION_LOSSES))

# Gradients are summed over several batches, and applied once.
optimizer = tf.train.AdamOptimizer(0.05)
pairs = optimizer.compute_gradients(loss, tf.trainable_variables())
sums = [tf.Variable(tf.zeros_like(v.initialized_value()), trainable=False) for _, v in pairs]
clear = [total.assign(tf.zeros_like(total)) for total in sums]
gather = [total.assign_add(gradient) for total, (gradient, _) in zip(sums, pairs)]
apply = optimizer.apply_gradients([(total, v) for total, (_, v) in zip(sums, pairs)])
data = rng.rand(8, 6) > 0.5
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(3):
        sess.run(clear)
        for half in np.split(data, 2):
            sess.run(gather, {x: half, noise: rng.randn(4, 2)})
        sess.run(apply)
        print(sess.run(loss, {x: data, noise: np.zeros((8, 2))}))
    print(sess.run(logits, {x: data}).shape)
