"""Starts the program in a folder of its own, and writes small graphs for it."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "tests/corpus/examples"
FORMATS = ROOT / "tests/corpus/formats"
GRAPHSTEP = os.environ["GRAPHSTEP"]


class ProgramTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def call(self, *words, status=0, **options):
        """A status of None accepts any but a crash."""
        done = subprocess.run([GRAPHSTEP, *map(str, words)], capture_output=True, text=True, cwd=self.folder,
                              timeout=120, errors="surrogateescape", **options)
        self.assertIn(done.returncode, range(4) if status is None else [status], f"{words}: {done.stderr[-3000:]}")
        return done

    def graph(self, *nodes):
        (self.folder / "model").mkdir(exist_ok=True)
        (self.folder / "model/graph.pbtxt").write_text("".join(nodes))
        return "model/graph.pbtxt"
