import glob
import tempfile

import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

def variable_summaries(var):
    with tf.name_scope("summaries"):
        mean = tf.reduce_mean(var)
        tf.summary.scalar("mean", mean)
        with tf.name_scope("stddev"):
            stddev = tf.sqrt(tf.reduce_mean(tf.square(var - mean)))
        tf.summary.scalar("stddev", stddev)
        tf.summary.histogram("histogram", var)


logdir = tempfile.mkdtemp()
x = tf.placeholder(tf.float32, [None, 4], name="x-input")
with tf.name_scope("input_reshape"):
    tf.summary.image("input", tf.reshape(x, [-1, 2, 2, 1]), 2)
with tf.name_scope("layer1"):
    weights = tf.Variable(np.arange(8, dtype=np.float32).reshape(4, 2), name="weights")
    variable_summaries(weights)
loss = tf.nn.l2_loss(tf.matmul(x, weights))
tf.summary.scalar("loss", loss, family="train")
train_step = tf.train.GradientDescentOptimizer(0.01).minimize(loss)
merged = tf.summary.merge_all()

with tf.Session() as sess:
    writer = tf.summary.FileWriter(logdir + "/train", sess.graph)
    tf.global_variables_initializer().run()
    for i in range(2):
        run_options = tf.RunOptions(trace_level=tf.RunOptions.FULL_TRACE)
        run_metadata = tf.RunMetadata()
        summary, _ = sess.run([merged, train_step], {x: np.eye(4)}, options=run_options, run_metadata=run_metadata)
        writer.add_run_metadata(run_metadata, "step%03d" % i)
        writer.add_summary(summary, i)
    writer.add_summary(tf.Summary(value=[tf.Summary.Value(tag="by_hand", simple_value=0.25)]), 5)
    writer.close()

for event in tf.train.summary_iterator(glob.glob(logdir + "/train/events*")[0]):
    for value in event.summary.value:
        print(event.step, value.tag, value.WhichOneof("value"), value.simple_value if "loss" in value.tag else "")
