import os
import tempfile

import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
counter = tf.Variable(0, name="counter")
with tf.variable_scope("shared", reuse=tf.AUTO_REUSE) as scope:
    first = tf.get_variable("v", [3], initializer=tf.constant_initializer(2.0))
    print(first is tf.get_variable("v"), scope.name, tf.get_variable_scope().name)
with tf.variable_scope(scope, reuse=True):
    print(tf.get_variable("v").name)
doubled = tf.Variable(first.initialized_value() * 2, name="doubled")
tf.add_to_collection("mine", doubled)
print(tf.get_collection("mine"), tf.get_collection(tf.GraphKeys.GLOBAL_VARIABLES, "shared"))
tf.summary.scalar("count", counter)
merged = tf.summary.merge_all()
saver = tf.train.Saver()

with tempfile.TemporaryDirectory() as folder:
    with tf.Session() as sess:
        print(sess.run(tf.report_uninitialized_variables()))
        sess.run(tf.global_variables_initializer())
        sess.run([counter.assign_add(7), tf.scatter_update(first, [1], [9.0])])
        sess.run(doubled[0].assign(-1.0))
        summary = tf.Summary.FromString(sess.run(merged))
        print(summary.value[0].tag, summary.value[0].simple_value)
        with tf.summary.FileWriter(folder, sess.graph) as writer:
            writer.add_summary(summary, 1)
        path = saver.save(sess, os.path.join(folder, "model.ckpt"), global_step=counter)
        print(os.path.basename(path))
    with tf.Session() as sess:
        saver.restore(sess, tf.train.latest_checkpoint(folder))
        print(sess.run({"counter": counter, "v": first, "doubled": doubled}))
