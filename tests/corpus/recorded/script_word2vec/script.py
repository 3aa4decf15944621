import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

rng = np.random.RandomState(14)
embeddings = tf.get_variable("embeddings", initializer=rng.randn(8, 3).astype(np.float32), use_resource=True)
contexts = tf.get_variable("contexts", initializer=rng.randn(8, 3).astype(np.float32))
centre, near, far = (tf.placeholder(tf.int32, [None]) for _ in range(3))
vectors = tf.nn.embedding_lookup(embeddings, centre)
true_logits = tf.reduce_sum(vectors * tf.nn.embedding_lookup(contexts, near), 1)
false_logits = tf.matmul(vectors, tf.gather(contexts, far), transpose_b=True)
loss = -tf.reduce_mean(tf.log_sigmoid(true_logits)) - tf.reduce_mean(tf.log(1e-6 + tf.sigmoid(-false_logits)))
optimizer = tf.train.MomentumOptimizer(0.3, 0.9, use_nesterov=True)
gradients, variables = zip(*optimizer.compute_gradients(loss))
train = optimizer.apply_gradients(zip(tf.clip_by_global_norm(gradients, 1.0)[0], variables))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(4):
        feed = {centre: rng.randint(8, size=2), near: rng.randint(8, size=2), far: rng.randint(8, size=3)}
        print(sess.run(loss, feed))
        sess.run(train, feed)
    print(sess.run(embeddings)[:, 0], sess.run(contexts)[:, 0])
