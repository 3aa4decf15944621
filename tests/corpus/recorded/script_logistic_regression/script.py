import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

rng = np.random.RandomState(1)
data = rng.randn(80, 3).astype(np.float32)
target = (data @ [1.5, -2.0, 0.5] + rng.randn(80) > 0).astype(np.float32).reshape(-1, 1)

X = tf.placeholder(tf.float32, shape=(None, 3), name="X")
y = tf.placeholder(tf.float32, shape=(None, 1), name="y")
with tf.name_scope("logistic_regression"):
    with tf.name_scope("model"):
        theta = tf.Variable(tf.random_uniform([3, 1], -1.0, 1.0, seed=42), name="theta")
        y_proba = tf.sigmoid(tf.matmul(X, theta, name="logits"))
    with tf.name_scope("train"):
        loss = tf.losses.log_loss(y, y_proba, scope="loss")
        training_op = tf.train.MomentumOptimizer(learning_rate=0.1, momentum=0.9).minimize(loss)
accuracy = tf.reduce_mean(tf.cast(tf.equal(tf.round(y_proba), y), "float"))

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for epoch in range(31):
        sess.run(training_op, feed_dict={X: data, y: target})
        if epoch % 10 == 0:
            print("Epoch:", epoch, "\tLoss:", loss.eval({X: data, y: target}))
    print(accuracy.eval({X: data, y: target}), theta.name, training_op.name, loss.name)
