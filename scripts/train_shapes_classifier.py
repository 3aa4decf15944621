"""Trains the bundled image classifier on drawn shapes, and writes it to resources/examples.

Run it with a Python that has TensorFlow and Pillow. It takes about a minute.
"""
from pathlib import Path
from typing import Any, Callable

import numpy as np
import tensorflow.compat.v1 as tf
from PIL import Image, ImageDraw

EXAMPLES = Path(__file__).resolve().parent.parent / "resources" / "examples"
LABELS = ["circle", "ring", "triangle", "square", "star", "cross"]
SIDE = 32
LAYERS = {"conv1": (3, 3, 3, 16), "conv2": (3, 3, 16, 24), "conv3": (3, 3, 24, 32), "conv4": (3, 3, 32, 32),
          "dense": (32, len(LABELS))}

random = np.random.RandomState(1)


def outline(label: str) -> Any:
    """The corners of a shape around the origin, as complex numbers."""
    def around(count: int) -> Any:
        return np.exp(2j * np.pi * np.arange(count) / count)

    if label == "star":
        return around(10) * np.tile([1, 0.42], 5)
    if label == "cross":
        return np.outer(around(4), [0.95 - 0.28j, 0.95 + 0.28j, 0.28 + 0.28j]).ravel()
    return around({"triangle": 3, "square": 4}.get(label, 48))


def draw(label: str, side: int, centre: Any, radius: float, angle: float, ink: Any, paper: Any) -> Any:
    picture = Image.new("RGB", (side, side), tuple(paper))
    for scale, colour in [(1, ink), (0.6, paper)][:2 if label == "ring" else 1]:
        corners = side * (centre + scale * radius * np.exp(1j * angle) * outline(label))
        ImageDraw.Draw(picture).polygon([(corner.real, corner.imag) for corner in corners], tuple(colour))
    return picture


def random_picture(label: str) -> Any:
    ink = paper = np.zeros(3, int)
    while np.abs(ink - paper).max() < 90:
        ink, paper = random.randint(0, 256, (2, 3))
        if random.rand() < 0.3:
            paper = np.full(3, random.choice([0, 255]))
    radius = random.uniform(0.27, 0.47)
    centre = complex(*random.uniform(radius, 1 - radius, 2))
    picture = draw(label, 2 * SIDE, centre, radius, random.uniform(0, 2 * np.pi), ink, paper)
    pixels = np.asarray(picture.resize((SIDE, SIDE), random.choice([Image.NEAREST, Image.BILINEAR])), np.float32)
    return np.clip(pixels + random.normal(0, random.uniform(0, 6), pixels.shape), 0, 255).astype(np.float32)


def random_batch(count: int) -> tuple[Any, Any]:
    classes = random.randint(len(LABELS), size=count)
    return np.stack([random_picture(LABELS[index]) for index in classes]), classes


def network(weight: Callable[[str, str], Any]) -> Any:
    """`weight(layer, name)` gives a variable while training, and a constant in the saved graph."""
    image = tf.placeholder(tf.float32, [None, SIDE, SIDE, 3], name="image")
    with tf.name_scope("centre"):
        x = (image - tf.reduce_mean(image, [1, 2], keepdims=True)) / 64
    for layer in ["conv1", "conv2", "conv3", "conv4"]:
        with tf.name_scope(layer):
            x = tf.nn.relu(tf.nn.bias_add(tf.nn.conv2d(x, weight(layer, "kernel"), 1, "SAME"), weight(layer, "bias")))
            x = tf.reduce_mean(x, [1, 2]) if layer == "conv4" else tf.nn.max_pool2d(x, 2, 2, "VALID")
    with tf.name_scope("dense"):
        logits = tf.nn.bias_add(tf.matmul(x, weight("dense", "kernel")), weight("dense", "bias"))
    tf.nn.softmax(logits, name="probabilities")
    return image, logits


def train(steps: int = 1500, batch: int = 32) -> Any:
    variables = {}

    def variable(layer: str, name: str) -> Any:
        shape = LAYERS[layer]
        kernel = random.normal(0, np.sqrt(2 / np.prod(shape[:-1])), shape)
        variables[layer, name] = tf.Variable(kernel if name == "kernel" else np.zeros(shape[-1]), dtype=tf.float32)
        return variables[layer, name]

    image, logits = network(variable)
    classes = tf.placeholder(tf.int64, [None])
    rate = tf.placeholder(tf.float32, [])
    loss = tf.losses.softmax_cross_entropy(tf.one_hot(classes, len(LABELS)), logits, label_smoothing=0.05)
    update = tf.train.AdamOptimizer(rate).minimize(loss)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        for step in range(steps):
            pictures, answers = random_batch(batch)
            session.run(update, {image: pictures, classes: answers, rate: 0.005 * (1 - step / steps)})
        pictures, answers = random_batch(1000)
        print("accuracy on new drawings:", np.mean(session.run(logits, {image: pictures}).argmax(1) == answers))
        return session.run(variables)


def main() -> None:
    with tf.Graph().as_default():
        weights = train()
    with tf.Graph().as_default() as graph:
        network(lambda layer, name: tf.constant(weights[layer, name], name=name))
    (EXAMPLES / "shapes_classifier.pb").write_bytes(graph.as_graph_def().SerializeToString(deterministic=True))
    (EXAMPLES / "shapes_labels.txt").write_text("\n".join(LABELS) + "\n")
    sample = draw("star", 512, 0.5 + 0.53j, 0.42, -np.pi / 2 + 0.15, (245, 190, 50), (30, 55, 110))
    sample.resize((128, 128), Image.LANCZOS).save(EXAMPLES / "shapes_sample.png", optimize=True)


if __name__ == "__main__":
    main()
