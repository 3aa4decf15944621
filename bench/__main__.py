"""GraphStep's benchmark. Run it from the project's root, on a quiet machine:

    ./bench.sh [PART...] [--tensorflow PREFIX] [--cases DIR] [--models DIR]

The parts are debugger, data, scaling, commands, window and limits, which need nothing else; picture, which needs
--models; and ops, cases and scripts, which time a real TensorFlow beside GraphStep.
Without any, all that can run do.
"""
import argparse
import tempfile
from pathlib import Path

from bench import beside_tensorflow, limits, own
from bench.harness import Bench

PARTS = {"debugger": own.debugger, "data": own.data, "scaling": own.scaling, "commands": own.commands,
         "window": own.window, "picture": own.picture, "ops": beside_tensorflow.ops,
         "cases": beside_tensorflow.cases, "scripts": beside_tensorflow.scripts, "limits": limits.limits}
NEEDS = {"picture": ["models"], "ops": ["tensorflow"], "cases": ["tensorflow", "cases"], "scripts": ["tensorflow"]}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--tensorflow", type=Path, help="an environment whose bin/python has TensorFlow")
    parser.add_argument("--cases", type=Path, help="a folder of models in the format of tests/corpus")
    parser.add_argument("--models", type=Path, help="a folder of .pb files to draw")
    parser.add_argument("--only", default="", help="time only the ops, cases or models whose names match this")
    arguments = parser.parse_args()

    possible = [part for part in PARTS if all(getattr(arguments, need) for need in NEEDS.get(part, []))]
    for part in arguments.parts:
        if part not in possible:
            parser.error(f"{part} is no part, or lacks an option; with these options there are: {', '.join(possible)}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), arguments.tensorflow, arguments.cases, arguments.models, arguments.only)
        for part in arguments.parts or possible:
            print(f"\n{part}", flush=True)
            PARTS[part](bench)


main()
