import numpy as np
import tensorflow as tf


@tf.function(input_signature=[tf.TensorSpec([None], tf.int32)])
def collatz(x):
    print("tracing with", x)
    return tf.where(x % 2 == 0, x // 2, 3 * x + 1)


print(collatz(tf.constant([1, 2])), collatz([3, 4, 5]))
try:
    collatz(tf.constant([[1, 2]]))
except TypeError:
    print("the rank does not fit")


@tf.function
def scale(x, factor=2):
    print("tracing", tf.executing_eagerly(), x.shape)
    return x * factor


scale(tf.constant(1.0)), scale(tf.constant(2.0), factor=2), scale(np.ones(2)), scale(tf.constant(1.0), 3)
print(scale.experimental_get_tracing_count())
print(scale.pretty_printed_concrete_signatures())
concrete = scale.get_concrete_function(tf.TensorSpec([None, 2]), 5)
print(concrete.structured_input_signature, concrete.structured_outputs)
for node in concrete.graph.as_graph_def().node:
    print(f"{node.input} -> {node.name}")

offset, step = 1, tf.Variable(1)
late = tf.function(lambda: offset + step)
print(late())
offset = 100
step.assign(5)
print(late())
print([(op.name, op.type) for op in late.get_concrete_function().graph.get_operations()])


@tf.function
def outer(x):
    return scale(x) + tf.sinh(x)


print(outer(tf.constant(1.0)), [op.type for op in outer.get_concrete_function(tf.constant(1.0)).graph.get_operations()])
print(tf.function(lambda x: tf.numpy_function(np.sinh, [x], tf.float32))(tf.constant(1.0)))


@tf.function
def makes_variable(x):
    return tf.Variable(1.0) + x


try:
    makes_variable(1.0)
except ValueError:
    print("a function makes its variables once")
tf.config.run_functions_eagerly(True)
scale(tf.constant(1.0))
tf.config.run_functions_eagerly(False)


@tf.function
def checked(x):
    tf.debugging.assert_positive(x)
    return x


try:
    checked(tf.constant(-1.0))
except tf.errors.InvalidArgumentError:
    print("the assertion failed")
