import tensorflow.compat.v1 as tf

tf.disable_eager_execution()
for make in (lambda: tf.train.GradientDescentOptimizer(0.1), lambda: tf.train.MomentumOptimizer(0.1, 0.9),
             lambda: tf.train.MomentumOptimizer(0.1, 0.9, use_nesterov=True), lambda: tf.train.AdamOptimizer(0.1),
             lambda: tf.train.RMSPropOptimizer(0.1), lambda: tf.train.AdagradOptimizer(0.5)):
    tf.reset_default_graph()
    point = tf.Variable([3.0, -2.0], name="point")
    table = tf.Variable([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]])
    cost = tf.reduce_sum(tf.square(point - 1)) + tf.reduce_sum(tf.nn.embedding_lookup(table, [0, 1, 2]) ** 2) / 10
    optimizer = make()
    clipped = [(tf.clip_by_norm(g, 3.0), v) for g, v in optimizer.compute_gradients(cost)]
    train = optimizer.apply_gradients(clipped)
    with tf.Session() as sess:
        tf.global_variables_initializer().run()
        for _ in range(5):
            train.run()
        print(train.name, point.eval(), cost.eval())
