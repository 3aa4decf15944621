"""Records what the real TensorFlow computes, as cases under tests/corpus/recorded.

A script in this folder decorates a function for each case, and ends with main():

    @case
    def Roll(c):
        c.check(tf.raw_ops.Roll(input=c.feed(floats(2, 3)), shift=[1], axis=[1]))

Run it with a Python that has TensorFlow. Its arguments, if any, name the cases to record.
"""
import json
import shutil
import sys
import zlib
from pathlib import Path

import numpy as np
import tensorflow as tf

RECORDED = Path(__file__).resolve().parent.parent / "corpus" / "recorded"

_builders = {}
_random = np.random.RandomState()


def floats(*shape, dtype=np.float32):
    """Normal numbers that depend only on the case's name and on the calls before."""
    return _random.standard_normal(shape).astype(dtype)


def storable(value):
    array = np.asarray(value)
    return array.astype("S") if array.dtype.kind in "OU" else array


class Case:
    """One graph. Each check() or fails() becomes a run on a fresh session."""

    def __init__(self, folder):
        self.folder = folder
        self._feeds = {}
        self._arrays = {}
        self._runs = []

    def feed(self, value, shape="same"):
        """A placeholder that is fed this value, so that nothing is folded before the run."""
        array = storable(value)
        dtype = tf.string if array.dtype.kind == "S" else array.dtype
        placeholder = tf.compat.v1.placeholder(dtype, array.shape if shape == "same" else shape)
        self._feeds[placeholder.name] = (array, self._store(array))
        return placeholder

    def check(self, *fetches, init=(), **extra):
        """Records the fetches, which may be nested. `extra` goes into the run: rtol, atol, prints."""
        tensors = tf.nest.flatten(fetches, expand_composites=True)
        # NumPy has no bfloat16.
        tensors = [tf.cast(tensor, tf.float32) if tensor.dtype == tf.bfloat16 else tensor for tensor in tensors]
        values = self._evaluate(tensors, init)
        self._add_run({tensor.name: self._store(value) for tensor, value in zip(tensors, values)}, init, extra)

    def fails(self, fetch, init=()):
        """Records the node at which TensorFlow fails."""
        try:
            self._evaluate([fetch], init)
        except tf.errors.OpError as error:
            self._add_run({fetch.name: None}, init, {"error_node": error.node_def.name})
        else:
            raise AssertionError(f"{fetch.name} did not fail")

    def save(self):
        definition = tf.compat.v1.get_default_graph().as_graph_def()
        (self.folder / "graph.pb").write_bytes(definition.SerializeToString(deterministic=True))
        with tf.Graph().as_default() as imported:
            tf.import_graph_def(definition, name="")
        shapes = {tensor.name: None if tensor.shape.rank is None else tensor.shape.as_list()
                  for op in imported.get_operations() if op.type not in ("Const", "Placeholder")
                  for tensor in op.outputs}
        description = {"model": "graph.pb", "made_with": f"TensorFlow {tf.__version__}", "nodes": len(definition.node),
                       "static_shapes": shapes, "runs": self._runs}
        (self.folder / "case.json").write_text(json.dumps(description) + "\n")
        np.savez_compressed(self.folder / "arrays.npz", **self._arrays)

    def _store(self, value):
        key = f"a{len(self._arrays)}"
        self._arrays[key] = storable(value)
        return key

    def _evaluate(self, tensors, init):
        # Some random ops give other numbers on more threads.
        config = tf.compat.v1.ConfigProto(intra_op_parallelism_threads=1)
        config.graph_options.rewrite_options.disable_meta_optimizer = True
        with tf.compat.v1.Session(config=config) as session:
            for op in init:
                session.run(op)
            return session.run(tensors, {name: array for name, (array, _) in self._feeds.items()})

    def _add_run(self, fetches, init, extra):
        run = {"name": f"run{len(self._runs)}", "feeds": {name: key for name, (_, key) in self._feeds.items()},
               "fetches": fetches, **extra}
        if init:
            run["init"] = [getattr(op, "op", op).name for op in init]
        self._runs.append(run)


def case(build):
    """Registers a function that builds and checks a graph. Its name names the case."""
    _builders[build.__name__] = build
    return build


def record(name):
    folder = RECORDED / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    _random.seed(zlib.crc32(name.encode()))
    with tf.Graph().as_default():
        recording = Case(folder)
        _builders[name](recording)
        recording.save()


def main():
    for name in sys.argv[1:] or _builders:
        record(name)
        print("recorded", name)
