"""The parts of the benchmark that time a real TensorFlow on the same work, in the same run."""
import json
import re
import statistics
import subprocess
import sys
from pathlib import Path

import numpy as np

from bench.harness import GRAPHSTEP, HERE, Bench, graphstep, show, timed, warm_seconds


def python_of(bench: Bench) -> Path:
    assert bench.tensorflow
    return bench.tensorflow / "bin/python"


def arguments_of(folder: Path, scratch: Path) -> list[object]:
    case = json.loads((folder / "case.json").read_text())
    run, arrays = case["runs"][0], np.load(folder / "arrays.npz")
    words: list[object] = [folder / case["model"], "--signature", run.get("signature", "")]
    if run["feeds"]:
        np.savez(scratch / "feeds.npz", **{name: arrays[key] for name, key in run["feeds"].items()})
        words += ["--feeds", scratch / "feeds.npz"]
    words += [word for op in run.get("init", []) for word in ("--init", op)]
    return words + [word for name in run["fetches"] for word in ("--fetch", name)]


def sum_up(ratios: dict[str, float]) -> None:
    worst = sorted(ratios, key=lambda name: ratios[name])[:3]
    print(f"  {statistics.geometric_mean(ratios.values()):.2f}x in the geometric mean of {len(ratios)}; lowest: "
          + ", ".join(f"{name} {ratios[name]:.2f}x" for name in worst))


def compare_warm(bench: Bench, folders: list[Path]) -> dict[str, float]:
    theirs = timed(python_of(bench), HERE / "time_tensorflow.py", "warm", *folders).output.split()
    ratios = {}
    for folder, seconds in zip(folders, map(float, theirs), strict=True):
        ours = warm_seconds(*arguments_of(folder, bench.scratch))
        ratios[folder.name] = seconds / ours
        show(f"{folder.name}, warm", ours, f"{seconds / ours:.2f}x TensorFlow's speed")
    return ratios


def ops(bench: Bench) -> None:
    timed(python_of(bench), HERE / "op_cases.py", bench.scratch / "ops", bench.only)
    ratios = compare_warm(bench, sorted((bench.scratch / "ops").iterdir()))
    for size in ("small", "large"):
        if chosen := {name: ratio for name, ratio in ratios.items() if name.endswith(size)}:
            sum_up(chosen)


def cases(bench: Bench) -> None:
    assert bench.cases
    folders = [file.parent for file in sorted(bench.cases.glob("*/case.json"))
               if json.loads(file.read_text()).get("runs") and re.search(bench.only, file.parent.name)]
    sum_up(compare_warm(bench, folders))
    ratios = {}
    for folder in folders:
        theirs = timed(python_of(bench), HERE / "time_tensorflow.py", "cold", folder)
        ours = graphstep("run", *arguments_of(folder, bench.scratch))
        ratios[folder.name] = theirs.seconds / ours.seconds
        show(f"{folder.name}, from file to result", ours.seconds,
             f"{ratios[folder.name]:.1f}x TensorFlow's speed; {ours.megabytes:.0f} MB against {theirs.megabytes:.0f}")
    sum_up(ratios)


def scripts(bench: Bench) -> None:
    assert bench.tensorflow
    subprocess.run([sys.executable, HERE / "scripts.py", GRAPHSTEP, bench.tensorflow], check=True)
