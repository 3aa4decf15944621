"""TensorFlow's side: times the first run of cases in the format of tests/corpus.

usage: time_tensorflow.py cold|warm CASE...
`cold` loads and runs once, to be timed from outside. `warm` prints each case's median time, at the better of one and
all inter-op threads.
"""
import json
import statistics
import sys
import time
from pathlib import Path
from typing import Any, Callable

import numpy as np
import tensorflow.compat.v1 as tf


def load(session: Any, model: Path) -> Any:
    """Gives the model's signatures."""
    if model.is_dir():
        return tf.saved_model.load(session, ["serve"], str(model)).signature_def
    if model.suffix == ".meta":
        saver = tf.train.import_meta_graph(str(model), clear_devices=True)
        if model.with_suffix(".index").exists() or model.with_suffix("").exists():
            saver.restore(session, str(model.with_suffix("")))
    else:
        graph_def = tf.GraphDef.FromString(model.read_bytes())
        for node in graph_def.node:
            node.device = ""
        tf.import_graph_def(graph_def, name="")
    return {}


def runner(folder: Path, threads: int) -> Callable[[], Any]:
    case = json.loads((folder / "case.json").read_text())
    run, arrays = case["runs"][0], np.load(folder / "arrays.npz")
    config = tf.ConfigProto(inter_op_parallelism_threads=threads, use_per_session_threads=True,
                            allow_soft_placement=True)
    with tf.Graph().as_default() as graph:
        session = tf.Session(graph=graph, config=config)
        signatures = load(session, folder / case["model"])
    feeds = {name: arrays[key] for name, key in run["feeds"].items()}
    fetches = list(run["fetches"])
    if run.get("signature"):
        signature = signatures[run["signature"]]
        feeds = {signature.inputs[key].name if key in signature.inputs else key: feeds[key] for key in feeds}
        fetches = [signature.outputs[key].name if key in signature.outputs else key for key in fetches]
    for op in run.get("init", []):
        session.run(op)
    return lambda: session.run(fetches, feeds)


def median_seconds(run: Callable[[], Any]) -> float:
    times = []
    for _ in range(13):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return statistics.median(times[2:])


tf.disable_eager_execution()
for name in sys.argv[2:]:
    if sys.argv[1] == "cold":
        runner(Path(name), 0)()
    else:
        print(min(median_seconds(runner(Path(name), threads)) for threads in (0, 1)))
