"""Writes the bundled example graphs from their scripts, and the Keras model that the window's tests open.

Needs TensorFlow 2 and matplotlib.
"""
import pathlib
import runpy
import shutil
from typing import Any

import tensorflow as tf

ROOT = pathlib.Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "resources/examples"


def save(name: str, graph: Any) -> None:
    tf.io.write_graph(graph, str(EXAMPLES), name + ".pbtxt")


def run_example(name: str) -> dict[str, Any]:
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))


def save_keras_model() -> None:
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


def main() -> None:
    save("add_one", run_example("add_one")["add_one"].get_concrete_function(tf.TensorSpec([5])).graph)
    save_keras_model()
    for name in "loop", "gaussian", "static_and_dynamic", "scopes", "nan_in_loop", "training":
        with tf.Graph().as_default() as graph:
            run_example(name)
        save(name, graph)


if __name__ == "__main__":
    main()
