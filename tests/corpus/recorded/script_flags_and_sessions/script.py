import tempfile

import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

flags = tf.app.flags
flags.DEFINE_float("learning_rate", 0.25, "Initial learning rate.")
flags.DEFINE_integer("max_steps", 3, "Number of steps to run.")
flags.DEFINE_string("train_dir", tempfile.mkdtemp(), "Where to put the checkpoints.")
flags.DEFINE_boolean("verbose", True, "Whether to print.")
FLAGS = flags.FLAGS


def main(_):
    tf.logging.set_verbosity(tf.logging.ERROR)
    if not tf.gfile.Exists(FLAGS.train_dir + "/logs"):
        tf.gfile.MkDir(FLAGS.train_dir + "/logs")
    with tf.Graph().as_default() as graph:
        first = tf.Variable([1.0, 2.0], name="first")
        with tf.colocate_with(first):
            second = tf.Variable(first.initialized_value() * 2, name="second")
        shift = tf.placeholder(tf.float32, [])
        loss = tf.reduce_sum(tf.square(first - second + shift))
        tf.add_to_collections(["losses", "watched"], loss)
        step = tf.train.GradientDescentOptimizer(FLAGS.learning_rate / 2).minimize(tf.add_n(tf.get_collection("losses")))
        init = tf.group(tf.global_variables_initializer(), tf.local_variables_initializer(), tf.tables_initializer())
        graph.finalize()
    config = tf.ConfigProto()
    config.gpu_options.allow_growth = True
    with tf.Session(graph=graph, config=config) as sess:
        sess.run(init)
        evaluate = sess.make_callable(loss, [shift])
        for _ in range(FLAGS.max_steps):
            sess.run(step, {shift: 0})
            if FLAGS.verbose:
                print(evaluate(0.0), sess.run(fetches={"first": first, "rest": [second]}))


if __name__ == "__main__":
    main(FLAGS(["script"]))
