import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

@tf.custom_gradient
def clip_gradient(x):
    return tf.identity(x), lambda dy: tf.clip_by_value(dy, -0.5, 0.5)


@tf.RegisterGradient("GuidedRelu")
def guided_relu(op, grad):
    return grad * tf.cast(grad > 0, tf.float32) * tf.cast(op.inputs[0] > 0, tf.float32)


@tf.RegisterGradient("CubeGrad")
def cube_gradient(op, grad):
    return 3 * op.inputs[0] ** 2 * grad


x = tf.constant([-1.0, 2.0, 3.0])
graph = tf.get_default_graph()
with graph.gradient_override_map({"Relu": "GuidedRelu", "Sign": "Identity", "PyFunc": "CubeGrad"}):
    guided, signs = tf.nn.relu(x), tf.sign(x)
    cubed = tf.py_func(lambda value: value ** 3, [x], tf.float32)
weights = tf.constant([1.0, -1.0, 2.0])
squared = tf.py_function(lambda a, b: a * a * b, [x, weights], tf.float32)
_, looped = tf.while_loop(lambda i, _: i < 3, lambda i, v: (i + 1, clip_gradient(v) * x), [0, x])
through = x + tf.stop_gradient(tf.round(x / 2) - x)
with tf.Session() as sess:
    for y in (clip_gradient(x) * x, guided, tf.nn.relu(x), signs, cubed, squared, looped, through):
        print(sess.run(tf.gradients(y * weights, x))[0])
    print(sess.run(tf.gradients(squared, [x, weights])))
    print(tf.gradients(tf.py_func(np.sin, [x], tf.float32), x))
