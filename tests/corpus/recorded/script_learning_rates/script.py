import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

step = tf.placeholder(tf.int32, [])
rates = [
    tf.train.exponential_decay(0.1, step, 10, 0.5, staircase=True),
    tf.train.piecewise_constant(step, [5, 20], [1.0, 0.5, 0.1]),
    tf.train.polynomial_decay(0.1, step, 20, 0.01, power=0.5),
    tf.train.polynomial_decay(0.1, step, 10, cycle=True),
    tf.train.natural_exp_decay(0.1, step, 10, 0.5),
    tf.train.inverse_time_decay(0.1, step, 10, 0.5, staircase=True),
    tf.train.cosine_decay(0.1, step, 25, alpha=0.1),
]
with tf.Session() as sess:
    for now in (0, 5, 6, 15, 30):
        print(now, *sess.run(rates, {step: now}))

for optimizer in (tf.train.AdadeltaOptimizer(1.0, rho=0.9, epsilon=1e-2), tf.train.RMSPropOptimizer(0.1, centered=True),
                  tf.train.FtrlOptimizer(0.5, l1_regularization_strength=0.1, l2_regularization_strength=0.2),
                  tf.train.ProximalGradientDescentOptimizer(0.1, l1_regularization_strength=0.5),
                  tf.train.ProximalAdagradOptimizer(0.1, l2_regularization_strength=0.5)):
    w = tf.Variable([1.0, -2.0], constraint=lambda value: tf.clip_by_value(value, -1.5, 2.0))
    train = optimizer.minimize(tf.reduce_sum((w - 3) ** 2), var_list=[w])
    with tf.Session() as sess:
        sess.run(tf.variables_initializer([w] + optimizer.variables()))
        for _ in range(3):
            sess.run(train)
        print(type(optimizer).__name__, sess.run(w))
