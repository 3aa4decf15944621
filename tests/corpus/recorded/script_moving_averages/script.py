import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

w = tf.Variable([1.0, 2.0], name="w")
step = tf.Variable(0, trainable=False, name="step")
loss = tf.reduce_sum(tf.square(w - 5))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss, global_step=step)
ema = tf.train.ExponentialMovingAverage(0.99, step)
with tf.control_dependencies([train]):
    train_op = ema.apply(tf.trainable_variables())

value = tf.placeholder(tf.float32, [], name="value")
doubled = tf.multiply(value, 2, name="doubled")
plain = tf.train.ExponentialMovingAverage(decay=0.5, name="avg")
unbiased = tf.train.ExponentialMovingAverage(0.9, zero_debias=True, name="unbiased")
follow = tf.group(plain.apply([doubled]), unbiased.apply([doubled]))

print(ema.average(w).name, ema.average_name(w), ema.average(step), plain.average(doubled).name)
print(sorted(name for name in ema.variables_to_restore() if "w" in name or name == "step"))
print([v.name for v in tf.moving_average_variables()])
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for i in range(3):
        sess.run(train_op)
        sess.run(follow, {value: i + 1})
        print(*sess.run([w, ema.average(w), plain.average(doubled), unbiased.average(doubled)]))


# Batch normalisation by hand, as it was written before there were layers.
def batch_norm(x, phase_train):
    batch_mean, batch_var = tf.nn.moments(x, [0], name="moments")
    averages = tf.train.ExponentialMovingAverage(decay=0.5)

    def mean_var_with_update():
        with tf.control_dependencies([averages.apply([batch_mean, batch_var])]):
            return tf.identity(batch_mean), tf.identity(batch_var)

    mean, var = tf.cond(phase_train, mean_var_with_update,
                        lambda: (averages.average(batch_mean), averages.average(batch_var)))
    return tf.nn.batch_normalization(x, mean, var, 0.0, 1.0, 1e-3)


phase = tf.placeholder(tf.bool)
normed = batch_norm(tf.constant([[1.0, 10.0], [3.0, 30.0]]), phase)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for is_training in (True, False, False, True, False):
        print(sess.run(normed, {phase: is_training}).ravel())
