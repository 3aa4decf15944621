"""Records what the scripts under tests/corpus/recorded print with the real TensorFlow.

Run it with a Python that has TensorFlow and tf_keras. Its arguments, if any, name the cases to record.
"""
import json
import multiprocessing
import os
import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import tensorflow as tf

RECORDED = Path(__file__).resolve().parent.parent / "corpus" / "recorded"


def record(folder):
    # TensorFlow 1's layers and variables need tf_keras. Every other script gets Keras 3.
    if "tensorflow.compat.v1" in (folder / "script.py").read_text():
        os.environ["TF_USE_LEGACY_KERAS"] = "1"
    # GraphStep's scripts run on Debian's NumPy 1, which prints a scalar without its type.
    np.set_printoptions(legacy="1.25")
    with open(folder / "stdout.txt", "w", buffering=1) as output, redirect_stdout(output):
        runpy.run_path(str(folder / "script.py"), run_name="__main__")
    case = {"script": "script.py", "made_with": f"TensorFlow {tf.__version__}"}
    (folder / "case.json").write_text(json.dumps(case, indent=2) + "\n")


def main():
    for folder in [RECORDED / name for name in sys.argv[1:]] or sorted(RECORDED.glob("script_*")):
        # Each needs a TensorFlow that has not been used, and a fork spares importing it again.
        process = multiprocessing.get_context("fork").Process(target=record, args=[folder])
        process.start()
        process.join()
        print(folder.name, "failed" if process.exitcode else "recorded")


if __name__ == "__main__":
    main()
