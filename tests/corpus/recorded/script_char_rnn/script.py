import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

text = "the quick brown fox jumps over the lazy dog"
letters = sorted(set(text))
ids = np.array([letters.index(letter) for letter in text])
steps, hidden = 7, 8
rng = np.random.RandomState(6)


def start(shape, dtype=None, partition_info=None):
    return rng.uniform(-0.3, 0.3, shape).astype(np.float32)


inputs = tf.placeholder(tf.int32, [2, steps])
targets = tf.placeholder(tf.int32, [2, steps])
with tf.variable_scope("model", initializer=start):
    with tf.device("/cpu:0"):
        embedded = tf.nn.embedding_lookup(tf.get_variable("embedding", [len(letters), 5]), inputs)
    cell = tf.nn.rnn_cell.BasicLSTMCell(hidden, state_is_tuple=True)
    initial_state = cell.zero_state(2, tf.float32)
    outputs, final_state = tf.nn.dynamic_rnn(cell, embedded, initial_state=initial_state)
    logits = tf.nn.xw_plus_b(tf.reshape(outputs, [-1, hidden]), tf.get_variable("softmax_w", [hidden, len(letters)]),
                             tf.get_variable("softmax_b", [len(letters)]))
cost = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=tf.reshape(targets, [-1]), logits=logits))
lr = tf.Variable(0.0, trainable=False)
tvars = tf.trainable_variables()
grads, _ = tf.clip_by_global_norm(tf.gradients(cost, tvars), 5)
train_op = tf.train.GradientDescentOptimizer(lr).apply_gradients(zip(grads, tvars),
                                                                 global_step=tf.train.get_or_create_global_step())
x, y = ids[:42].reshape(2, 21), ids[1:].reshape(2, 21)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for epoch in range(4):
        sess.run(tf.assign(lr, 2.0 * 0.9 ** epoch))
        state = sess.run(initial_state)
        for at in range(0, 21, steps):
            feed = {inputs: x[:, at:at + steps], targets: y[:, at:at + steps], initial_state: state}
            loss, state, _ = sess.run([cost, final_state, train_op], feed)
        print("perplexity %.3f" % np.exp(loss), type(state).__name__)
    print(tf.train.global_step(sess, tf.train.get_global_step()))
