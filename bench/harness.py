"""Starts and times the program."""
import json
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

HERE = Path(__file__).resolve().parent
GRAPHSTEP = HERE.parent / "build/bin/graphstep"
ENVIRONMENT = dict(os.environ, QT_QPA_PLATFORM="offscreen", TF_CPP_MIN_LOG_LEVEL="3")


@dataclass
class Timing:
    seconds: float
    megabytes: float
    output: str


def timed(*command: object, may_fail: bool = False) -> Timing:
    """One whole process, with its peak memory."""
    # A child of this process would count our own memory as its peak, so GNU time starts it.
    start = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "--format=%M", *map(str, command)], capture_output=True, text=True,
                          env=ENVIRONMENT)
    seconds = time.perf_counter() - start
    if done.returncode > may_fail:
        sys.exit(f"{' '.join(map(str, command))} failed: {done.stderr[-600:]}")
    return Timing(seconds, int(done.stderr.split()[-1]) / 1024, done.stdout)


def graphstep(*words: object) -> Timing:
    """The middle of three whole processes."""
    return sorted((timed(GRAPHSTEP, *words) for _ in range(3)), key=lambda timing: timing.seconds)[1]


def warm_seconds(*words: object, repeat: int = 13) -> float:
    return float(json.loads(timed(GRAPHSTEP, "run", *words, "--repeat", repeat, "--json").output)["median_s"])


def show(label: str, seconds: float, remark: str = "") -> None:
    print(f"  {label:58} {seconds * 1e3:10.3f} ms  {remark}", flush=True)


class Console:
    """One `graphstep debug`, whose commands are timed one by one."""

    def __init__(self, *words: object) -> None:
        self.process = subprocess.Popen([str(word) for word in (GRAPHSTEP, "debug", *words, "--json")], text=True,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=ENVIRONMENT)
        self.answer: dict[str, Any] = {}
        self("help")

    def __call__(self, command: str) -> float:
        assert self.process.stdin and self.process.stdout
        start = time.perf_counter()
        print(command, file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        seconds = time.perf_counter() - start
        self.answer = json.loads(line)
        if "error" in self.answer or self.answer.get("stopped") == "error":
            sys.exit(f"{command} failed: {line}")
        return seconds

    def median(self, command: str, count: int = 5) -> float:
        return statistics.median(self(command) for _ in range(count))

    def close(self) -> float:
        """Gives the process's peak memory in megabytes."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        self.process.communicate()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


@dataclass
class Bench:
    scratch: Path
    tensorflow: Optional[Path]
    cases: Optional[Path]
    models: Optional[Path]
    only: str

    def model(self, name: str) -> Path:
        """One of models.py's, which GraphStep builds itself."""
        if not (self.scratch / "counter_v1.pb").exists():
            subprocess.run([GRAPHSTEP, "script", HERE / "models.py"], cwd=self.scratch, check=True)
        return self.scratch / f"{name}.pb"
