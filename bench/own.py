"""The parts of the benchmark that need no peer."""
import random
import re

import numpy as np

from bench.harness import GRAPHSTEP, Bench, Console, graphstep, show, timed, warm_seconds


def slowest_step_back(console: Console) -> float:
    console("delete")
    console("continue")
    slowest = 0.0
    for place in random.Random(0).sample(range(2, console.answer["step"]), 25):
        console(f"goto {place}")
        slowest = max(slowest, console("back"))
    return slowest


def debugger(bench: Bench) -> None:
    for version in (1, 2):
        words = [bench.model(f"counter_v{version}"), "--fetch", "result", "--feed", "steps=1000000"]
        plain = warm_seconds(*words, repeat=6)
        console = Console(*words)
        console("break sum iteration 999999")
        armed = console.median("run")
        show(f"v{version} loop of a million iterations: run", plain)
        show("  under the debugger, with a breakpoint armed", armed, f"{armed / plain:.2f}x")
        show("  the slowest of 25 steps back, from anywhere", slowest_step_back(console))
        console("break sum if value > 1e9")
        show("  with a condition that never holds", console("run"))
        console("delete")
        show("  searching for a NaN", console("until nan"))
        show("  history of a million values, as JSON", console("history sum"))
        console.close()

    words = [bench.model("lstm_v1"), "--fetch", "result", "--feed", "steps=4800"]
    plain_megabytes = timed(GRAPHSTEP, "run", *words).megabytes
    for budget in (512, 64):
        console = Console(*words, "--budget", budget)
        seconds = console("run")
        back = slowest_step_back(console)
        show(f"LSTM of 4,800 steps, with a budget of {budget} MB: run", seconds,
             f"peak {console.close():.0f} MB, against {plain_megabytes:.0f} MB without the debugger")
        show("  the slowest of 25 steps back", back)


def data(bench: Bench) -> None:
    console = Console(bench.model("noise"), "--fetch", "result")
    console("until result")
    console("back")
    console("break result if mean > 1")
    show("statistics of 100 million floats", console("step"))
    console.close()

    table = bench.scratch / "table.csv"
    block = "".join(",".join(f"{number:.6f}" for number in row) + "\n"
                    for row in np.random.default_rng(0).standard_normal((1000, 20)))
    table.write_text(block * (100_000_000 // len(block) + 1))
    show("reading a CSV of 100 MB", graphstep("run", bench.model("table"), "--feed", f"x=@{table}").seconds)


def scaling(bench: Bench) -> None:
    for version, kind in ((1, "TensorArray"), (2, "TensorList")):
        words = [bench.model(f"rows_v{version}"), "--fetch", "result", "--feed"]
        short, long = (warm_seconds(*words, f"steps={steps}", repeat=5) for steps in (10_000, 100_000))
        show(f"{kind} loop of 100,000 iterations", long, f"{long / short:.1f}x that of 10,000")
        short, long = (graphstep("debug", *words, f"steps={steps}", "-ex", "run").seconds for steps in (10**5, 10**6))
        show("  of a million, as a whole process under the debugger", long, f"{long / short:.1f}x that of 100,000")
    show("a step of Adam on a 784-256-256-10 network, batch 64",
         warm_seconds(bench.model("training"), "--init", "init", "--fetch", "train", repeat=50))


def commands(bench: Bench) -> None:
    for nodes in (100, 100_000):
        model, out = bench.model(f"layers_{nodes}"), bench.scratch / "out"
        calls: list[list[object]] = [
            ["info"], ["shapes"], ["run"], ["run", "--profile"], ["diff", model],
            ["plot", "--out", f"{out}.png"], ["export", "--out", f"{out}.svg"],
            ["convert", "--force", "--out", f"{out}.pb"]]
        for words in calls:
            timing = graphstep(words[0], model, *words[1:])
            label = " ".join(str(word) for word in words if word == words[0] or word == "--profile")
            show(f"{nodes:,} nodes: {label}", timing.seconds, f"{timing.megabytes:.0f} MB")
        timing = graphstep(model, "--screenshot", f"{out}.png")
        show(f"{nodes:,} nodes: the window, from launch to screenshot", timing.seconds, f"{timing.megabytes:.0f} MB")
        console = Console(model)
        for command in ("break layer_20/Tanh", "run", "step", "next", "back", "print layer_20/Tanh", "where",
                        "history layer_20/Tanh", "set layer_20/Tanh = 0", "continue", "reverse-continue"):
            show(f"{nodes:,} nodes: console {command.split()[0]}", console(command))
        console.close()


def window(bench: Bench) -> None:
    def time_actions(title: str, *words: object) -> None:
        print(f"  {title}\n    " + timed(GRAPHSTEP.with_name("window_bench"), *words).output.strip()
              .replace("\n", "\n    "), flush=True)

    for nodes in (100, 100_000):
        time_actions(f"{nodes:,} nodes", "graph", bench.model(f"layers_{nodes}"))
    for side in (32, 5774):
        time_actions(f"a tensor of {3 * side * side:,} elements", "tensor", bench.model("photo"), f"side={side}")
    time_actions("a matrix of 16,000,000 elements", "tensor", bench.model("table"), "x=random?shape=4000,4000")
    for steps in (100, 1_000_000):
        time_actions(f"a loop of {steps:,} iterations", "history", bench.model("counter_v1"), f"steps={steps}")
    for ops in (10, 5000):
        script = bench.scratch / "chain.py"
        script.write_text("import tensorflow as tf\nx = tf.constant(1.0)\n" + "x = tf.tanh(x); print(x)\n" * ops
                          + "print(tf.Session().run(x))\n")
        time_actions(f"a script of {ops:,} lines", "script", script)


def picture(bench: Bench) -> None:
    assert bench.models
    for model in sorted(bench.models.glob("*.pb")):
        if re.search(bench.only, model.stem):
            print(f"  {model.stem}\n    " + timed(GRAPHSTEP.with_name("picture_bench"), model).output.strip()
                  .replace("\n", "\n    "), flush=True)
