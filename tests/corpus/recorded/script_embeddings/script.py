import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

rng = np.random.RandomState(7)
table = rng.randn(6, 3).astype(np.float32)
ids = tf.placeholder(tf.int32, [None])
batches = [[0, 1, 1], [2, 3], [0, 5]]

# Rows that a batch does not use must keep still, whatever the optimizer has gathered for them.
for optimizer in (tf.train.GradientDescentOptimizer(0.1), tf.train.MomentumOptimizer(0.1, 0.9),
                  tf.train.AdagradOptimizer(0.1), tf.train.RMSPropOptimizer(0.1, momentum=0.5),
                  tf.train.AdamOptimizer(0.1), tf.train.AdadeltaOptimizer(1.0), tf.train.FtrlOptimizer(0.1)):
    embeddings = tf.Variable(table)
    loss = tf.reduce_sum(tf.square(tf.nn.embedding_lookup(embeddings, ids) - 1))
    step = optimizer.minimize(loss)
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        for batch in batches:
            sess.run(step, {ids: batch})
        print(optimizer.get_name(), optimizer.get_slot_names(), sess.run(embeddings)[:, 0])

norm = tf.sqrt(tf.reduce_sum(tf.square(table), 1, keep_dims=True))
words = tf.constant([[0], [4], [5]])
unit = table / norm
similarity = tf.matmul(tf.nn.embedding_lookup(unit, [0, 4]), unit, transpose_b=True)
with tf.Session() as sess:
    print(sess.run(tf.nn.top_k(similarity, 2)).indices)
    print(sess.run(tf.nn.embedding_lookup(table, [1, 2], max_norm=1.0)))
    for loss_of in (tf.nn.nce_loss, tf.nn.sampled_softmax_loss):
        values = (tf.constant([1, 4], tf.int64), tf.constant([[0.3], [0.2], [0.4]]), tf.constant([0.5, 0.25]))
        print(sess.run(loss_of(weights=table, biases=tf.range(6.0) / 10, labels=words, inputs=table[:3],
                               num_sampled=2, num_classes=6, sampled_values=values)))
        drawn = loss_of(table, tf.zeros(6), words, table[:3], 3, 6)
        print(sess.run(drawn).shape)
