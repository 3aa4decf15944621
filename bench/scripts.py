#!/usr/bin/env python3
"""Times scripts in GraphStep and, given a prefix that holds TensorFlow and matplotlib, in the real thing.

usage: bench/scripts.py GRAPHSTEP [TENSORFLOW_PREFIX] [--repeat N]
"""
import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

GAUSSIAN = """
import matplotlib.pyplot as plt
import tensorflow.compat.v1 as tf

tf.disable_eager_execution()
x = tf.linspace(-3.0, 3.0, 101)
density = tf.exp(-tf.square(x) / 2) / tf.sqrt(2 * 3.14159265)
with tf.Session() as session:
    points, heights = session.run([x, density])
plt.plot(points, heights)
plt.savefig("gaussian.png")
print(heights.max())
"""

BUILDING = """
import time
import tensorflow.compat.v1 as tf

tf.disable_eager_execution()
value = tf.placeholder(tf.float32, [None, 8])
start = time.perf_counter()
for _ in range(2000):
    value = tf.tanh(value * 0.5 + 1.0)
print(time.perf_counter() - start, len(tf.get_default_graph().get_operations()) - 1)
"""


def run(command: list[str], source: str) -> tuple[float, list[float], list[str]]:
    """The process's time, the numbers that it printed and the files that it left."""
    environment = dict(os.environ, MPLBACKEND="Agg", TF_CPP_MIN_LOG_LEVEL="3")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "script.py").write_text(source)
        start = time.perf_counter()
        done = subprocess.run([*command, "script.py"], cwd=folder, env=environment, capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode:
            sys.exit(f"{command[0]} failed:\n{done.stderr}")
        return seconds, [float(word) for word in done.stdout.split()], os.listdir(folder)


def time_gaussian(command: list[str]) -> float:
    seconds, (peak,), files = run(command, GAUSSIAN)
    if not math.isclose(peak, 0.39894, rel_tol=1e-4) or "gaussian.png" not in files:
        sys.exit(f"{command[0]} gave the peak {peak} and the files {files}")
    return seconds


def time_building(command: list[str]) -> float:
    seconds, count = run(command, BUILDING)[1]
    if count != 10_000:
        sys.exit(f"{command[0]} built {count} ops")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("graphstep", type=Path)
    parser.add_argument("tensorflow", type=Path, nargs="?")
    parser.add_argument("--repeat", type=int, default=5)
    arguments = parser.parse_args()
    commands = [[str(arguments.graphstep.resolve()), "script"]]
    if arguments.tensorflow:
        commands.append([str(arguments.tensorflow.absolute() / "bin/python")])

    for title, measure in ("Gaussian, launch to saved plot", time_gaussian), ("Building 10,000 ops", time_building):
        # They take turns, so that both meet the same load. The first round only fills caches.
        rounds = [[measure(command) for command in commands] for _ in range(arguments.repeat + 1)][1:]
        ours, *theirs = [float(statistics.median(times)) for times in zip(*rounds)]
        beside = "".join(f", TensorFlow {seconds:.3f} s, {seconds / ours:.1f}x" for seconds in theirs)
        print(f"{title}: GraphStep {ours:.3f} s{beside}")


if __name__ == "__main__":
    main()
