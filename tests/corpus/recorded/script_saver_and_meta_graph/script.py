import os
import tempfile

import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

folder = tempfile.mkdtemp()
x = tf.placeholder(tf.float32, [None, 2], name="x")
w = tf.get_variable("w", initializer=[[1.0], [2.0]])
b = tf.Variable(0.5, name="b")
y = tf.add(tf.matmul(x, w), b, name="y")
global_step = tf.train.get_or_create_global_step()
train_op = tf.train.AdamOptimizer(0.1).minimize(tf.reduce_mean(tf.square(y)), global_step)
tf.add_to_collection("train_op", train_op)
tf.add_to_collection("outputs", y)
saver = tf.train.Saver(max_to_keep=2)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(4):
        sess.run(train_op, {x: [[1, 1]]})
        path = saver.save(sess, os.path.join(folder, "model.ckpt"), global_step=global_step)
print(os.path.basename(path), sorted(os.listdir(folder)))
print([os.path.basename(kept) for kept in saver.last_checkpoints])

state = tf.train.get_checkpoint_state(folder)
print(state.model_checkpoint_path == path, len(state.all_model_checkpoint_paths), tf.train.checkpoint_exists(path))
print(tf.train.list_variables(folder))
reader = tf.train.NewCheckpointReader(path)
print(reader.get_tensor("w").ravel(), reader.has_tensor("nothing"), reader.get_variable_to_shape_map()["w/Adam"])
print(tf.train.load_variable(folder, "global_step"))

tf.reset_default_graph()
with tf.Session() as sess:
    restorer = tf.train.import_meta_graph(path + ".meta")
    restorer.restore(sess, tf.train.latest_checkpoint(folder))
    graph = tf.get_default_graph()
    x = graph.get_tensor_by_name("x:0")
    print([v.name for v in tf.trainable_variables()], len(tf.global_variables()))
    print(sess.run(tf.get_collection("outputs")[0], {x: [[1, 1]]}), sess.run("b:0"))
    sess.run(tf.get_collection("train_op")[0], {x: [[1, 1]]})
    print(sess.run([tf.trainable_variables()[1], tf.train.get_global_step()]))
    sess.run(tf.trainable_variables()[1].assign(7.0))
    print(sess.run("y:0", {"x:0": [[0, 0]]}))

tf.reset_default_graph()
renamed = tf.get_variable("renamed", [2, 1])
with tf.Session() as sess:
    tf.train.Saver({"w": renamed}).restore(sess, path)
    print(renamed.eval().ravel())
    try:
        tf.train.Saver().restore(sess, path)
    except tf.errors.NotFoundError:
        print("not in the checkpoint")
