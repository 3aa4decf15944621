"""A full disk or a kill in the middle of any save leaves the old files whole.

A limit on the size of files stands for both: past it a write fails or, unless SIGXFSZ is ignored, kills the process.
"""
import signal
import unittest
from resource import RLIMIT_CORE, RLIMIT_FSIZE, setrlimit

from graphs import constant, node, text
from harness import EXAMPLES, ProgramTest

MODEL = EXAMPLES / "gaussian/graph.pb"
ROOM = 100


def small_disk(on_excess):
    def prepare():
        signal.signal(signal.SIGXFSZ, on_excess)
        setrlimit(RLIMIT_CORE, (0, 0))
        setrlimit(RLIMIT_FSIZE, (ROOM, ROOM))
    return prepare


class SavingTest(ProgramTest):
    def contents(self):
        return {file.name: file.read_bytes() for file in self.folder.iterdir() if file.is_file()}

    def check_failed_saves(self, *words):
        old = self.contents()
        self.assertIn("cannot write", self.call(*words, status=1, preexec_fn=small_disk(signal.SIG_IGN)).stderr)
        self.assertEqual(self.contents(), old)
        self.call(*words, status=-signal.SIGXFSZ, preexec_fn=small_disk(signal.SIG_DFL))
        self.assertEqual({name: self.contents()[name] for name in old}, old)
        self.call(*words)
        self.assertNotEqual({name: self.contents()[name] for name in old}, old)

    def test_files_that_the_user_saves(self):
        model = self.graph(constant("x", "DT_FLOAT", "float_val: 1", 100))
        for name, words in {
            "a.graphstep": ["debug", model, "-ex", "save a.graphstep"],
            "a.npy": ["debug", model, "-ex", "run", "-ex", "save x a.npy"],
            "a.csv": ["debug", model, "-ex", "run", "-ex", "save x a.csv"],
            "a.npz": ["run", model, "--out", "a.npz"],
            **{f"a.{kind}": ["convert", MODEL, "--out", f"a.{kind}"] for kind in ("pb", "pbtxt")},
            **{f"b.{kind}": ["export", model, "--out", f"b.{kind}"] for kind in ("svg", "png", "pdf", "dot")},
            **{f"c.{kind}": ["plot", model, "--out", f"c.{kind}"] for kind in ("svg", "png", "pdf")},
        }.items():
            with self.subTest(name):
                (self.folder / name).write_text("old")
                self.check_failed_saves(*words)

    def test_a_save_goes_through_a_link_and_keeps_the_permissions(self):
        for name in ("a.npz", "a.pb"):
            real = self.folder / f"real-{name}"
            real.write_text("old")
            real.chmod(0o664)
            (self.folder / name).symlink_to(real)
            self.call("run" if name == "a.npz" else "convert", self.graph(text("x", "new")), "--out", name, umask=0o077)
            self.assertIn(b"new", real.read_bytes())
            self.assertEqual(real.stat().st_mode & 0o777, 0o664)

    def test_files_that_a_graph_saves(self):
        saved = "list { type: DT_STRING }"
        savers = {
            "file": node("save", "WriteFile", ["path", "name"]),
            "v1": node("save", "Save", ["path", "name", "value"], T=saved),
            "v2": node("save", "SaveV2", ["path", "name", "none", "value"], dtypes=saved),
        }
        # The long name makes the index too large for the disk, while the data fits.
        for kind, saver in savers.items():
            with self.subTest(kind):
                model = self.graph(text("path", kind), text("name", "n" * ROOM * 2), text("none", ""),
                                   text("value", "new"), saver)
                words = ["run", model, "--fetch", "save", "--allow-write"]
                self.call(*words, "--feed", "name=old", "--feed", "value=old")
                self.check_failed_saves(*words)

    def test_a_checkpoint_that_is_merged_over_another(self):
        model = self.graph(text("path", "whole"), text("part", "model/part"), text("none", ""), text("value", "old"),
                           text("name", "n" * ROOM * 2),
                           node("save", "SaveV2", ["path", "name", "none", "value"], dtypes="list { type: DT_STRING }"),
                           node("merge", "MergeV2Checkpoints", ["part", "path"]))
        words = ["run", model, "--allow-write", "--fetch"]
        self.call(*words, "save")
        self.call(*words, "save", "--feed", "path=model/part", "--feed", "value=new")
        self.check_failed_saves(*words, "merge")


if __name__ == "__main__":
    unittest.main()
