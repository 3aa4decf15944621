"""Writes the benchmark's own models into the current folder. `graphstep script` runs it, as TensorFlow could."""
from typing import Any, Callable

import numpy as np
import tensorflow.compat.v1 as tf

WIDTH = 128
random = np.random.default_rng(0)


def weights(*shape: int) -> Any:
    return (random.standard_normal(shape) / np.sqrt(shape[0])).astype("f4")


def counter() -> Any:
    steps = tf.placeholder(tf.int32, [], name="steps")
    return tf.while_loop(lambda i, x: i < steps,
                         lambda i, x: (i + 1, tf.add(x * 0.5, tf.cast(i % 7, tf.float32), name="sum")), (0, 0.0))[1]


def lstm() -> Any:
    steps = tf.placeholder(tf.int32, [], name="steps")
    kernel = tf.constant(weights(2 * WIDTH, 4 * WIDTH))

    def cell(state: Any, item: Any) -> Any:
        i, f, g, o = tf.split(tf.matmul(tf.concat([item, state[0]], 1), kernel, name="gates"), 4, axis=1)
        memory = tf.sigmoid(f) * state[1] + tf.sigmoid(i) * tf.tanh(g)
        return tf.sigmoid(o) * tf.tanh(memory), memory

    start = tf.zeros([32, WIDTH])
    return tf.scan(cell, tf.random.normal(tf.stack([steps, 32, WIDTH])), (start, start))[0]


def rows() -> Any:
    steps = tf.placeholder(tf.int32, [], name="steps")
    return tf.map_fn(lambda row: row * 2, tf.ones(tf.stack([steps, 16])))


def training() -> Any:
    x = tf.constant(weights(64, 784))
    for inputs, outputs in ((784, 256), (256, 256), (256, 10)):
        x = tf.nn.relu(tf.matmul(x, tf.Variable(weights(inputs, outputs))) + tf.Variable(tf.zeros([outputs])))
    loss = tf.reduce_mean(tf.square(x - 1))
    tf.train.AdamOptimizer().minimize(loss, name="train")
    tf.global_variables_initializer()
    return loss


def table() -> Any:
    return tf.placeholder(tf.float32, [None, None], name="x")


def noise() -> Any:
    return tf.random.normal([100_000_000])


def photo() -> Any:
    side = tf.placeholder(tf.int32, [], name="side")
    return tf.random.normal(tf.stack([1, side, side, 3]))


def layers(count: int) -> Callable[[], Any]:
    def build() -> Any:
        x = tf.constant(weights(1, 8), name="x")
        for layer in range(count):
            with tf.name_scope(f"block_{layer // 50}/layer_{layer}/"):
                x = tf.tanh(tf.matmul(x, tf.constant(weights(8, 8)))) + x
        return x
    return build


def write(name: str, build: Callable[[], Any], functional: bool = False) -> None:
    (tf.enable_control_flow_v2 if functional else tf.disable_control_flow_v2)()
    with tf.Graph().as_default() as graph:
        tf.identity(build(), name="result")
    tf.train.write_graph(graph.as_graph_def(), ".", f"{name}.pb", as_text=False)


tf.disable_eager_execution()
for version in (1, 2):
    for loop in (counter, lstm, rows):
        write(f"{loop.__name__}_v{version}", loop, functional=version == 2)
for model in (training, table, noise, photo):
    write(model.__name__, model)
for nodes in (100, 10_000, 100_000):
    write(f"layers_{nodes}", layers(nodes // 4))
