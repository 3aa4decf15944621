import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
random = np.random.RandomState(0)
points = random.randn(60, 4).astype("float32")
classes = points[:, :3].argmax(axis=1)

x = tf.placeholder(tf.float32, [None, 4], name="x")
labels = tf.placeholder(tf.int64, [None])
keep = tf.placeholder_with_default(1.0, [])
with tf.variable_scope("hidden"):
    w = tf.get_variable("w", initializer=random.randn(4, 8).astype("float32") / 2)
    b = tf.get_variable("b", [8], initializer=tf.zeros_initializer())
    hidden = tf.nn.dropout(tf.nn.relu(tf.nn.xw_plus_b(x, w, b)), keep_prob=keep)
out = tf.Variable(tf.zeros([8, 3]), name="out")
logits = tf.matmul(hidden, out)
print(x, w, logits, hidden.get_shape()[1].value, sep="\n")
loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits_v2(labels=tf.one_hot(labels, 3), logits=logits))
loss += 0.001 * tf.nn.l2_loss(w)
step = tf.train.get_or_create_global_step()
rate = tf.train.exponential_decay(0.05, step, 10, 0.5, staircase=True)
train = tf.train.AdamOptimizer(rate).minimize(loss, global_step=step)
accuracy = tf.reduce_mean(tf.cast(tf.equal(tf.argmax(logits, 1), labels), tf.float32))
print([v.name for v in tf.global_variables()])

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for i in range(21):
        sess.run(train, feed_dict={x: points, labels: classes})
        if i % 10 == 0:
            print(*sess.run([step, rate, loss, accuracy], {x: points, labels: classes}))
