"""How soon each limit refuses, and how time and memory grow below the limits."""
import struct
from pathlib import Path
from typing import Callable

import numpy as np

from bench.harness import GRAPHSTEP, Bench, Timing, show, timed
from tests.cli import graphs

CAP = ["prlimit", f"--as={2 << 30}"]
Words = list[object]


def refusals(bench: Bench) -> None:
    for excess in graphs.EXCESSES:
        model, *feeds = excess.words(bench.scratch)
        commands: list[Words] = [["run", model, *feeds], ["debug", model, *feeds, "-ex", "run"]]
        if not feeds:
            commands += [["info", model], ["export", model, "--out", bench.scratch / "out.svg"]]
        timings = [timed(*CAP, GRAPHSTEP, *words, may_fail=True) for words in commands]
        slowest = max(range(len(timings)), key=lambda index: timings[index].seconds)
        show(excess.name, timings[0].seconds, f"{timings[0].megabytes:.0f} MB; slowest is {commands[slowest][0]}, "
             f"{timings[slowest].seconds * 1e3:.0f} ms, {timings[slowest].megabytes:.0f} MB")


def chain(count: int) -> str:
    names = [f"block{index // 1000}/layer{index // 20}/n{index}" for index in range(count)]
    return graphs.constant(names[0], "DT_FLOAT", "") + "".join(
        graphs.node(name, "Neg", [source], T=graphs.FLOAT) for source, name in zip(names, names[1:]))


def field(number: int, body: bytes) -> bytes:
    size, varint = len(body), b""
    while size >= 0x80:
        size, varint = size >> 7, varint + bytes([size & 0x7f | 0x80])
    return bytes([number << 3 | 2]) + varint + bytes([size]) + body


def write_weights(file: Path, megabytes: int) -> None:
    """A binary graph of constants, a megabyte each."""
    tensor = b"\x08\x04" + field(2, field(2, b"\x08\x80\x80\x40")) + field(4, bytes(1 << 20))
    attrs = b"".join(field(5, field(1, key) + field(2, value))
                     for key, value in ((b"dtype", b"\x30\x04"), (b"value", field(8, tensor))))
    with open(file, "wb") as output:
        for index in range(megabytes):
            output.write(field(1, field(1, b"w%d" % index) + field(2, b"Const") + attrs))


def write_log(file: Path, events: int) -> None:
    log = next(Path(GRAPHSTEP.parents[2], "tests/corpus/formats/event_file/logs").iterdir()).read_bytes()
    first = log[:16 + struct.unpack("<Q", log[:8])[0]]
    file.write_bytes(first * events + log)


def growth(bench: Bench) -> None:
    file, fed = bench.scratch / "sized", bench.scratch / "fed.pbtxt"
    fed.write_text(graphs.node("x", "Placeholder", dtype=graphs.FLOAT))
    row = ",".join(f"{number:.5f}" for number in np.linspace(-1, 1, 10)) + "\n"
    every: list[Words] = [["info", file], ["run", file], ["debug", file, "-ex", "run"],
                          ["export", file, "--out", bench.scratch / "out.svg"]]
    kinds: list[tuple[str, int, Callable[[int], object], list[Words]]] = [
        ("nodes", 20_000, lambda size: file.write_text(chain(size)), every),
        ("MB of file", 50, lambda size: write_weights(file, size), [*every[::3], ["run", file, "--fetch", "w0"]]),
        ("levels of scopes", 10_000, lambda size: file.write_text(graphs.nested_scopes(size)), every),
        ("levels of calls", 10, lambda size: file.write_text(graphs.nested_calls(size)), every),
        ("floats in a tensor", 20_000_000, lambda size: file.write_text(graphs.fill("x", size)), every[1:3]),
        ("table rows", 100_000, lambda size: file.write_text(row * size),
         [["run", fed, "--feed", f"x=@{file}", "--fetch", "x"]]),
        ("events in a log", 500_000, lambda size: write_log(file, size), every[:1]),
    ]
    for name, usual, write, commands in kinds:
        timings: list[list[Timing]] = []
        for size in (usual, 10 * usual):
            write(size)
            timings.append([timed(GRAPHSTEP, *words) for words in commands])
        for words, small, large in zip(commands, *timings):
            show(f"{10 * usual:,} {name}: {words[0]}", large.seconds,
                 f"{large.megabytes:.0f} MB; {large.seconds / small.seconds:.1f}x the time and "
                 f"{large.megabytes / small.megabytes:.1f}x the memory of {usual:,}")


def limits(bench: Bench) -> None:
    refusals(bench)
    growth(bench)
