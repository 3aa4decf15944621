import functools

import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

rng = np.random.RandomState(2)
images = rng.rand(60, 12).astype(np.float32)
digits = images[:, :3].argmax(1)

X = tf.placeholder(tf.float32, shape=(None, 12), name="X")
y = tf.placeholder(tf.int32, shape=(None), name="y")
training = tf.placeholder_with_default(False, shape=(), name="training")
batch_norm = functools.partial(tf.layers.batch_normalization, training=training, momentum=0.9)


def start(*shape):
    return tf.constant_initializer(rng.randn(*shape) * 0.3)


with tf.name_scope("dnn"):
    hidden1 = tf.layers.dense(X, 10, name="hidden1", kernel_initializer=start(12, 10), use_bias=False)
    bn1 = tf.nn.elu(batch_norm(hidden1))
    hidden2 = tf.layers.dense(bn1, 8, tf.nn.relu, True, start(10, 8), name="hidden2")
    dropped = tf.layers.dropout(hidden2, 0.0, training=training)
    logits = batch_norm(tf.layers.dense(dropped, 3, name="outputs", kernel_initializer=start(8, 3)))
with tf.name_scope("loss"):
    loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=y, logits=logits), name="loss")
with tf.name_scope("train"):
    optimizer = tf.train.GradientDescentOptimizer(0.1)
    capped = [(tf.clip_by_value(grad, -1.0, 1.0), var) for grad, var in optimizer.compute_gradients(loss)]
    with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
        training_op = optimizer.apply_gradients(capped)
accuracy = tf.reduce_mean(tf.cast(tf.nn.in_top_k(logits, y, 1), tf.float32))

for variable in tf.global_variables():
    print(variable.name, variable.shape, variable.trainable)
print([v.op.name for v in tf.get_collection(tf.GraphKeys.TRAINABLE_VARIABLES, scope="hidden[12]")])
with tf.Session() as sess:
    tf.global_variables_initializer().run()
    for epoch in range(4):
        for rows in np.array_split(rng.permutation(60), 3):
            sess.run(training_op, feed_dict={training: True, X: images[rows], y: digits[rows]})
        print(epoch, *sess.run([loss, accuracy], {X: images, y: digits}))
    print(sess.run("batch_normalization_1/moving_variance:0"))
