import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

def start(shape, dtype=None, partition_info=None):
    return tf.constant(np.cos(np.arange(np.prod(shape))).reshape(shape) * 0.4, tf.float32)


batch = np.random.RandomState(5).randn(3, 4, 2)
X = tf.placeholder(tf.float32, [None, 4, 2])
seq_length = tf.placeholder(tf.int32, [None])
cells = tf.nn.rnn_cell
results = {}
with tf.variable_scope("basic", initializer=start):
    results["basic"] = tf.nn.dynamic_rnn(cells.BasicRNNCell(num_units=2), X, dtype=tf.float32,
                                         sequence_length=seq_length)
with tf.variable_scope("static", initializer=start):
    outputs, state = tf.nn.static_rnn(cells.BasicLSTMCell(2, forget_bias=1.0), tf.unstack(X, 4, 1), dtype=tf.float32)
    results["static"] = outputs[-1], state.c
with tf.variable_scope("gru", initializer=start):
    results["gru"] = tf.nn.dynamic_rnn(cells.GRUCell(2), tf.transpose(X, [1, 0, 2]), time_major=True, dtype=tf.float32)
with tf.variable_scope("deep", initializer=start):
    stack = cells.MultiRNNCell([cells.DropoutWrapper(cells.LSTMCell(size), output_keep_prob=1.0) for size in (3, 2)])
    outputs, states = tf.nn.dynamic_rnn(stack, X, initial_state=stack.zero_state(tf.shape(X)[0], tf.float32))
    results["deep"] = outputs[:, -1], states[0].h
    print(stack.state_size, stack.output_size, outputs.shape)
with tf.variable_scope("peep", initializer=start):
    outputs, state = tf.nn.dynamic_rnn(cells.LSTMCell(3, use_peepholes=True, num_proj=2, cell_clip=0.3), X,
                                       dtype=tf.float32)
    results["peep"] = state.c, state.h
with tf.variable_scope("both", initializer=start):
    (forward, backward), _ = tf.nn.bidirectional_dynamic_rnn(cells.GRUCell(1), cells.GRUCell(1), X, seq_length,
                                                             dtype=tf.float32)
    results["both"] = (tf.concat([forward, backward], 2),)

for variable in tf.global_variables():
    print(variable.name, variable.shape)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for name, values in sess.run(results, {X: batch, seq_length: [4, 1, 2]}).items():
        print(name, *(np.round(value, 3).ravel() + 0 for value in values))
