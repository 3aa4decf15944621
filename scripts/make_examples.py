"""Writes the bundled example graphs, and the Keras model that the window's tests open. Needs TensorFlow 2."""
import math
import pathlib
import shutil

import numpy as np
import tensorflow as tf

ROOT = pathlib.Path(__file__).resolve().parent.parent
v1 = tf.compat.v1


def loop():
    x = v1.placeholder_with_default([0.0], [1], name="x")
    total = tf.while_loop(lambda x: x[0] < 10, lambda x: [v1.Print(x + 2, [x], "adding 2 to ")], [x])
    tf.identity(total[0], name="result")


def gaussian():
    x = v1.placeholder_with_default(np.linspace(-4, 4, 101, dtype=np.float32), [None], name="x")
    mean = v1.placeholder_with_default(0.0, [], name="mean")
    sigma = v1.placeholder_with_default(1.0, [], name="sigma")
    with tf.name_scope("bell"):
        bell = tf.exp(-0.5 * tf.square((x - mean) / sigma))
    with tf.name_scope("area"):
        area = sigma * math.sqrt(2 * math.pi)
    tf.realdiv(bell, area, name="density")


def static_and_dynamic():
    x = v1.placeholder_with_default([0, 0, 0, 0, 1], [5], name="x")
    tf.shape(tf.unique(x).y, name="count")


def dense(x, units, name):
    with v1.variable_scope(name):
        kernel = v1.get_variable("kernel", [x.shape[1], units])
        bias = v1.get_variable("bias", [units], initializer=v1.zeros_initializer())
        return tf.nn.bias_add(x @ kernel, bias)


def scopes():
    x = v1.placeholder(tf.float32, [None, 4], name="x")
    is_sharp = v1.placeholder_with_default(False, [], name="is_sharp")
    with v1.variable_scope("network"):
        logits = dense(tf.tanh(dense(x, 8, "hidden")), 3, "top")
    with tf.name_scope("temperature"):
        logits = tf.cond(is_sharp, lambda: logits * 10, lambda: logits / 2)
    tf.nn.softmax(logits, name="probabilities")
    v1.global_variables_initializer()


def nan_in_loop():
    def step(day, water, score):
        water = tf.subtract(water, 2.0, name="drain")
        return day + 1, water, tf.add(score, tf.math.log(water), name="score")

    water = v1.placeholder_with_default(75.0, [], name="water")
    score = tf.while_loop(lambda day, *_: day < 50, step, [0, water, 0.0])[2]
    tf.realdiv(score, 50.0, name="mean_score")


def training():
    points = np.linspace(-1, 1, 20, dtype=np.float32)
    x = v1.placeholder_with_default(points, [None], name="x")
    y = v1.placeholder_with_default(3 * points - 1, [None], name="y")
    with v1.variable_scope("line"):
        fit = v1.get_variable("slope", initializer=0.0) * x + v1.get_variable("offset", initializer=0.0)
    with tf.name_scope("error"):
        squares = tf.square(fit - y)
    v1.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_mean(squares, name="loss"), name="train")
    v1.global_variables_initializer()


def save(name, graph):
    tf.io.write_graph(graph, str(ROOT / "resources/examples"), name + ".pbtxt")


def save_add_one():
    @tf.function
    def add_one(x):
        return x + 1

    save("add_one", add_one.get_concrete_function(tf.TensorSpec([5])).graph)


def save_keras_model():
    layers = tf.keras.layers
    model = tf.keras.Sequential([
        layers.Input([28, 28]),
        layers.Flatten(),
        layers.Dense(128, "relu", kernel_initializer=tf.keras.initializers.Constant(1 / 64)),  # So that it compresses.
        layers.Dense(10, kernel_initializer="ones"),
    ])
    folder = ROOT / "tests/ui/data/keras_dense"
    shutil.rmtree(folder, ignore_errors=True)
    model.export(str(folder), verbose=False)


def main():
    save_add_one()
    save_keras_model()
    v1.disable_control_flow_v2()
    v1.disable_resource_variables()
    for build in loop, gaussian, static_and_dynamic, scopes, nan_in_loop, training:
        with tf.Graph().as_default() as graph:
            build()
        save(build.__name__, graph)


if __name__ == "__main__":
    main()
