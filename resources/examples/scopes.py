import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()


def dense(x, units, name):
    with tf.variable_scope(name):
        kernel = tf.get_variable("kernel", [x.shape[1], units])
        bias = tf.get_variable("bias", [units], initializer=tf.zeros_initializer())
        return tf.nn.bias_add(x @ kernel, bias)


x = tf.placeholder(tf.float32, [None, 4], name="x")
is_sharp = tf.placeholder_with_default(False, [], name="is_sharp")
with tf.variable_scope("network"):
    logits = dense(tf.tanh(dense(x, 8, "hidden")), 3, "top")
with tf.name_scope("temperature"):
    scaled = tf.cond(is_sharp, lambda: logits * 10, lambda: logits / 2)
probabilities = tf.nn.softmax(scaled, name="probabilities")

with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    print(session.run(probabilities, {x: [[1, 2, 3, 4]]}))
