import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

def start(shape, dtype=None, partition_info=None):
    return np.sin(np.arange(np.prod(shape)) * 0.7).reshape(shape).astype(np.float32) * 0.5


with tf.Graph().as_default() as source, tf.Session() as sess:
    x = tf.placeholder(tf.float32, [None, 4, 2], name="x")
    lengths = tf.placeholder(tf.int32, [None], name="lengths")
    with tf.variable_scope("model", initializer=start):
        outputs, state = tf.nn.dynamic_rnn(tf.nn.rnn_cell.LSTMCell(3), x, lengths, dtype=tf.float32)
        score = tf.identity(tf.layers.dense(state.h, 1) + tf.reduce_sum(outputs), name="score")
    tf.train.AdamOptimizer().minimize(score)
    sess.run(tf.global_variables_initializer())
    frozen = tf.graph_util.convert_variables_to_constants(sess, source.as_graph_def(), ["model/score"])
    whole = tf.train.export_meta_graph()

batch = np.random.RandomState(0).randn(2, 4, 2)
with tf.Graph().as_default(), tf.Session() as sess:
    tf.train.import_meta_graph(whole)
    sess.run(tf.global_variables_initializer())
    tensor = tf.get_default_graph().get_tensor_by_name
    slopes = tf.gradients(tensor("model/score:0"), [tensor("x:0"), tf.trainable_variables()[1]])
    print(*sess.run(slopes, {"x:0": batch, "lengths:0": [4, 2]}))

with tf.Graph().as_default(), tf.Session() as sess:
    score, = tf.import_graph_def(frozen, return_elements=["model/score:0"])
    print(sess.run(score, {"import/x:0": batch, "import/lengths:0": [4, 2]}))
