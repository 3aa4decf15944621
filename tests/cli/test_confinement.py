"""What a stranger's model or project cannot do: read elsewhere, write, run Python or steer the terminal."""
import json
import os
import pty
import shutil
import subprocess
import unittest

from graphs import FLOAT, STRING, constant, node, text
from harness import FORMATS, GRAPHSTEP, ProgramTest

CHECKPOINT = FORMATS / "checkpoint_v2"
TABLE = node("table", "HashTableV2", key_dtype=STRING, value_dtype="type: DT_INT64")
READERS = [
    node("use", "ReadFile", ["name"]),
    node("use", "Restore", ["name", "name"], dt=FLOAT),
    node("use", "RestoreSlice", ["name", "name", "name"], dt=FLOAT),
    node("use", "RestoreV2", ["name", "name", "name"], dtypes="list { type: DT_FLOAT }"),
    TABLE + node("use", "InitializeTableFromTextFileV2", ["table", "name"], key_index="i: -2", value_index="i: -1"),
]
SAVED = "list { type: DT_STRING }"
WRITERS = [
    node("use", "WriteFile", ["name", "name"]),
    node("use", "Save", ["name"] * 3, T=SAVED),
    node("use", "SaveSlices", ["name", "name", "none", "name"], T=SAVED),
    node("use", "SaveV2", ["name", "name", "none", "name"], dtypes=SAVED),
    node("use", "PrintV2", ["name"], output_stream="s: 'file://written'"),
    node("writer", "SummaryWriter") + constant("ten", "DT_INT32", "int_val: 10")
    + node("use", "CreateSummaryFileWriter", ["writer", "name", "ten", "ten", "none"]),
]
# An escape, a bell, and the one-character form of "escape [" both in UTF-8 and as a bare byte.
NASTY = r"\033[2J\007\302\233\233"
CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\udc80-\udc9f]"


class ConfinementTest(ProgramTest):
    def project(self, **fields):
        (self.folder / "model/shared.graphstep").write_text(
            json.dumps({"graphstep_project": 1, "model": "graph.pbtxt", **fields}))
        return "model/shared.graphstep"

    def test_no_op_reads_outside_the_models_folder(self):
        self.graph()
        (self.folder / "model-secret").write_text("secret")
        (self.folder / "model/link").symlink_to("../model-secret")
        (self.folder / "model/up").symlink_to("..")
        for reader in READERS:
            for name in ("../model-secret", self.folder / "model-secret", "link", "up/model-secret",
                         "missing/../link", "missing/../up/model-secret", "graph.pbtxt/../link",
                         "../model-secret\\000/../model/graph.pbtxt"):
                with self.subTest(reader=reader, name=name):
                    done = self.call("run", self.graph(text("name", name), reader), "--fetch", "use", status=1)
                    self.assertIn("outside the model's folder", done.stderr)

    def test_a_graph_reads_its_own_files(self):
        model = self.graph(text("name", "assets/../link"), READERS[0])
        (self.folder / "model/own").write_text("mine")
        (self.folder / "model/link").symlink_to("own")
        self.assertIn("mine", self.call("run", model).stdout)

    def test_a_checkpoint_elsewhere_does_not_open_its_folder(self):
        shutil.copytree(CHECKPOINT, self.folder / "private")
        (self.folder / "private/secret").write_text("secret")
        (self.folder / "private/model.ckpt.data-00001-of-00002").symlink_to("secret")
        self.graph(text("save/Const", ""), node("save/restore_all", "NoOp"), node("v", "VariableV2", dtype=FLOAT),
                   text("name", ""), READERS[0])
        project = self.project(checkpoint="../private/model.ckpt", fetches=["use"])
        self.call("run", project, "--feed", "name=../private/model.ckpt.index")
        for name in ("secret", "model.ckpt.data-00001-of-00002"):
            self.assertIn("outside", self.call("run", project, "--feed", f"name=../private/{name}", status=1).stderr)

    def test_a_checkpoint_state_file_leads_nowhere_else(self):
        shutil.copytree(CHECKPOINT, self.folder / "private")
        (self.folder / "model").mkdir()
        shutil.copy(CHECKPOINT / "model.ckpt.meta", self.folder / "model")
        for prefix in ("../private/model.ckpt", self.folder / "private/model.ckpt"):
            (self.folder / "model/checkpoint").write_text(f'model_checkpoint_path: "{prefix}"')
            for opened in ("model", "model/checkpoint"):
                self.assertIn("is missing", self.call("run", opened, "--feed", "features=ones", status=1).stderr)

    def linked_copy(self, store):
        """As Hugging Face's cache keeps a model."""
        shutil.copytree(FORMATS / "saved_model_main_op_asset/export", self.folder / "snapshots/abc")
        (self.folder / store).mkdir()
        for number, file in enumerate([file for file in (self.folder / "snapshots").rglob("*") if file.is_file()]):
            file.symlink_to(os.path.relpath(file.rename(self.folder / store / str(number)), file.parent))
        return "debug", "snapshots/abc", "-ex", "variables"

    def test_a_hugging_face_cache_restores_its_variables(self):
        original = self.call("debug", FORMATS / "saved_model_main_op_asset/export", "-ex", "variables")
        self.assertEqual(self.call(*self.linked_copy("blobs")).stdout, original.stdout)

    def test_other_links_are_refused_with_a_remedy(self):
        self.assertIn("cp -rL", self.call(*self.linked_copy("documents"), status=1).stderr)

    def test_a_project_cannot_feed_files_from_elsewhere_unnoticed(self):
        self.graph(node("x", "Placeholder", dtype=STRING))
        (self.folder / "secret").write_text("secret")
        (self.folder / "model/own").write_text("mine")
        (self.folder / "model/link").symlink_to("../secret")
        self.assertEqual(self.call("run", self.project(feeds={"x": "@own"}, fetches=["x"])).stderr, "")
        for name in ("../secret", "link?as=lines"):
            done = self.call("run", self.project(feeds={"x": f"@{name}"}, fetches=["x"]))
            self.assertIn(f"names {self.folder.resolve() / 'secret'}, from outside", done.stderr)

    def test_no_op_writes_without_consent(self):
        for writer in WRITERS:
            with self.subTest(writer):
                model = self.graph(text("name", "written"), text("none", ""), writer)
                project = self.project(init=["use"], fetches=["name"], allow_write=True)
                for words in (["run", model, "--fetch", "use"], ["run", project],
                              ["convert", project, "--freeze", "--out", "frozen.pb"]):
                    self.assertIn("--allow-write", self.call(*words, status=1).stderr)
                self.assertEqual(os.listdir(self.folder), ["model"])
                self.call("run", model, "--fetch", "use", "--allow-write")
                self.assertGreater(len(os.listdir(self.folder)), 1)
                subprocess.run("rm -r written*", shell=True, cwd=self.folder, check=True)

    def test_checkpoints_are_not_merged_without_consent(self):
        model = self.graph(text("name", "model/a"), node("use", "MergeV2Checkpoints", ["name", "name"]))
        self.assertIn("--allow-write", self.call("run", model, "--fetch", "use", status=1).stderr)

    def test_opening_runs_no_python(self):
        model = self.graph(node("use", "PyFunc", token="s: 'pyfunc_0'", Tin="list {}", Tout="list { type: DT_FLOAT }"))
        for name in ("graph.py", "sitecustomize.py", "numpy.py"):
            (self.folder / "model" / name).write_text("open('ran', 'w')")
        for fields in ({}, {"model": "graph.py"}, {"script": "graph.py", "view": {"script": "graph.py"}}):
            for opened in (model, self.project(**fields)):
                for words in (["run"], ["info"], ["--screenshot", "window.png"]):
                    self.call(*words, opened, status=None)
                    self.assertFalse(list(self.folder.rglob("ran")))

    def nasty_graph(self):
        name = f"{NASTY}/a{NASTY}"
        return self.graph(
            text(name, NASTY), node("say", "PrintV2", [name], end=f"s: '{NASTY}'"),
            node(f"b{NASTY}", "Identity", [name, "^say"], T=STRING),
            constant(f"c{NASTY}", "DT_FLOAT", "float_val: -1"), node(f"d{NASTY}", "Log", [f"c{NASTY}"], T=FLOAT),
            node(f"custom{NASTY}", f"Op{NASTY}", [name]), node(f"flawed{NASTY}", "Neg", [f"none{NASTY}"], T=FLOAT),
            node(f"v{NASTY}", "VariableV2", dtype=FLOAT, shape="shape {}"),
            node(f"init{NASTY}", "Assign", [f"v{NASTY}", f"c{NASTY}"], T=FLOAT),
            node("number", "StringToNumber", [name]), node("read", "ReadFile", [name]),
            node("b", "Identity", [f"b{NASTY}"], T=STRING), node("d", "Identity", [f"d{NASTY}"], T=FLOAT),
            node("init", "NoOp", [f"^init{NASTY}"]))

    def test_control_characters_do_not_reach_the_terminal(self):
        model = self.nasty_graph()
        typed = "\x1b[2J\x07\x9b"
        (self.folder / f"other{typed}.pbtxt").write_text(
            (self.folder / model).read_text().replace("-1", "2").replace("custom", "renamed"))
        (self.folder / "broken.pbtxt").write_text(f"node {{ name: 'a' '{NASTY}' }}")
        project = self.project(breakpoints=[{"break": typed}], watches=[typed], ignored=[typed], fetches=[typed])
        fetches = ["--fetch", "b", "--fetch", "d", "--init", "init"]
        commands = ["break op Const", "watch b", "step", "where", "continue", "continue", "delete", "until nan",
                    "continue", "origin d", "history b", "print b", "variables", "breakpoints", "print a", "break a",
                    "print " + typed, typed, "watch " + typed, "ignore " + typed, f"save b {typed}.npy", "rc"]
        calls = [["info", model], ["shapes", model], ["info", model, "--plan"], ["run", model],
                 ["run", model, *fetches, "--fetch-all", "--profile"], ["run", model, "--fetch", "number"],
                 ["run", model, "--fetch", "read"], ["run", model, "--fetch", "flawed"], ["info", "broken.pbtxt"],
                 ["debug", model, *fetches, *(word for command in commands for word in ("-ex", command))],
                 ["debug", model, "-ex", "run"], ["debug", project, "-ex", "run"], ["info", f"other{typed}.pbtxt"],
                 ["diff", model, f"other{typed}.pbtxt", *fetches]]
        plain = [["convert", model, "--out", f"{typed}.pb"], ["convert", model, "--freeze", "--out", "frozen.pb"],
                 ["plot", model, "--out", "plot.svg"], ["export", model, "--only", "a", "--out", "graph.svg"],
                 [model, "--screenshot", "window.png"], [project, "--screenshot", "window.png"]]
        for words in calls + [words + ["--json"] for words in calls] + plain:
            with self.subTest(words):
                done = self.call(*words, status=None)
                self.assertNotIn("--help", done.stderr)
                self.assertNotRegex(done.stdout + done.stderr, CONTROLS)

    def test_completion_offers_no_control_characters(self):
        model = self.graph(text("name_a", ""), text("name_b", ""), text(f"name_{NASTY}", ""))
        ours, theirs = pty.openpty()
        with subprocess.Popen([GRAPHSTEP, "debug", model], cwd=self.folder, stdin=theirs, stdout=theirs, stderr=theirs,
                              env=dict(os.environ, TERM="dumb")), open(ours, "r+b", buffering=0) as terminal:
            os.close(theirs)
            seen = b""
            for awaited, typed in ((b"(graphstep) ", b"print name_\t\t"), (b"name_b", b"a\nquit\n")):
                while awaited not in seen:
                    seen += terminal.read(1000)
                terminal.write(typed)
            while b"quit" not in seen:
                seen += terminal.read(1000)
        self.assertNotIn(b"[2J", seen)


if __name__ == "__main__":
    unittest.main()
