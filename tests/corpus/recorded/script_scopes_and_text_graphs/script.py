import tensorflow.compat.v1 as tf
from google.protobuf import text_format

tf.disable_v2_behavior()


def layer(x):
    return x * tf.get_variable("w", [], initializer=tf.constant_initializer(3.0))


def main(_):
    x = tf.placeholder_with_default(2.0, shape=None, name="x")
    with tf.variable_scope("net") as scope:
        once = layer(x)
        scope.reuse_variables()
        twice = layer(once)
    with tf.variable_scope(tf.get_variable_scope(), reuse=True), tf.variable_scope("net"):
        thrice = layer(twice)
    with tf.variable_scope(None, "block"), tf.variable_scope(None, "block"):
        print(tf.get_variable("inner", [1]).name, tf.constant(1).name)
    print(once.name, twice.name, thrice.name, x.shape, [v.name for v in tf.trainable_variables()])
    print(tf.zeros([2, 3]).get_shape(), repr(tf.zeros([2]).shape), tf.ones([100, 100]).op.type)

    count = tf.Variable(0)
    with tf.control_dependencies([tf.assert_less(x, 5.0), tf.assign_add(count, 1)]):
        guarded = tf.identity(thrice)
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        print(sess.run(guarded), sess.run(guarded, {once: 1.0}), count.eval())
        try:
            sess.run(guarded, {x: 9})
        except tf.errors.InvalidArgumentError:
            print("x is too large")
        frozen = tf.graph_util.convert_variables_to_constants(sess, sess.graph_def, [thrice.op.name])
    print(sorted({node.op for node in frozen.node}))

    again = text_format.Parse(text_format.MessageToString(frozen), tf.GraphDef())
    with tf.Graph().as_default(), tf.Session() as sess:
        tf.import_graph_def(again, name="")
        print(sess.run(thrice.name, {"x:0": [1, 2]}))


main(None)
