"""The program as a shell sees it: exit statuses, streams, signals, limits, and the commands that the docs show."""
import json
import os
import re
import shlex
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "tests/corpus/examples"
GRAPHSTEP = os.environ["GRAPHSTEP"]


def node(name, op, inputs=(), **attrs):
    parts = [f"input: '{source}'" for source in inputs]
    parts += [f"attr {{ key: '{key}' value {{ {value} }} }}" for key, value in attrs.items()]
    return f"node {{ name: '{name}' op: '{op}' {' '.join(parts)} }}\n"


def constant(name, dtype, values, *dims):
    shape = " ".join(f"dim {{ size: {size} }}" for size in dims)
    return node(name, "Const", dtype=f"type: {dtype}",
                value=f"tensor {{ dtype: {dtype} tensor_shape {{ {shape} }} {values} }}")


def text(name, value):
    return constant(name, "DT_STRING", f"string_val: '{value}'")


class CommandLineTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def call(self, *words, status=0, **options):
        done = subprocess.run([GRAPHSTEP, *map(str, words)], capture_output=True, text=True, cwd=self.folder,
                              timeout=120, **options)
        self.assertEqual(done.returncode, status, f"{words}: {done.stderr}")
        return done

    def graph(self, *nodes):
        (self.folder / "model").mkdir(exist_ok=True)
        (self.folder / "model/graph.pbtxt").write_text("".join(nodes))
        return "model/graph.pbtxt"

    def test_wrong_usage_gives_2(self):
        model = EXAMPLES / "add_one/graph.pb"
        for words in (["run"], ["run", model, "--nonsense"], ["run", model, "--feed", "x"],
                      ["run", model, "--seed", "-1"]):
            self.assertIn("--help", self.call(*words, status=2).stderr)

    def test_a_missing_file_is_named(self):
        self.assertIn("nowhere.pb", self.call("info", "nowhere.pb", status=1).stderr)

    def test_results_and_prints_use_different_streams(self):
        done = self.call("run", EXAMPLES / "while_print/graph.pb", "--feed", "x=[5]", "--json")
        self.assertEqual(json.loads(done.stdout)["result:0"]["value"], [11])
        self.assertEqual(done.stderr.split(), ["[7]", "[9]", "[11]"])

    def test_fetch_all_saves_every_tensor_outside_loops(self):
        self.call("run", EXAMPLES / "while_print/graph.pb", "--fetch-all", "--out", "all.npz")
        self.assertEqual(set(np.load(self.folder / "all.npz")), {"x/input:0", "x:0", "while/Exit:0", "result:0"})

    def test_the_console_reads_standard_input_and_goes_on_after_a_mistake(self):
        done = self.call("debug", EXAMPLES / "while_print/graph.pb", "--json", status=1,
                         input="print nosuch\r\n\r\n# a remark\r\nRUN\r\n")
        self.assertEqual([list(json.loads(line))[0] for line in done.stdout.splitlines()], ["error", "stopped"])

    def test_a_project_stops_at_the_same_nan(self):
        self.call("debug", EXAMPLES / "nan_in_loop/graph.pb", "-ex", "break nan", "-ex", "save finding.graphstep")
        stop = json.loads(self.call("debug", "finding.graphstep", "--json", "-ex", "run", status=3).stdout)
        self.assertEqual((stop["node"], stop["iterations"]), ("while/Log", [37]))

    def test_a_difference_gives_3(self):
        np.savez(self.folder / "theirs.npz", **{"x:0": np.ones(5, "f4"), "add:0": np.ones(5, "f4")})
        done = self.call("diff", EXAMPLES / "add_one/graph.pb", "theirs.npz", "--json", status=3)
        self.assertEqual(json.loads(done.stdout)["first"], "add:0")

    def test_ctrl_c_interrupts_a_run_and_keeps_the_console(self):
        with subprocess.Popen([GRAPHSTEP, "debug", EXAMPLES / "while_print/graph.pb", "--json", "--feed", "x=[-1e30]"],
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as tool:
            tool.stdin.write("run\nwhere\n")
            tool.stdin.flush()
            tool.stderr.readline()
            tool.send_signal(signal.SIGINT)
            answers = [json.loads(line) for line in tool.communicate(timeout=120)[0].splitlines()]
        self.assertEqual([answer["stopped"] for answer in answers], ["interrupted"] * 2)

    def test_escape_sequences_do_not_reach_the_terminal(self):
        model = self.graph(text("a\\033[2J", "\\033[2J"), node("say", "PrintV2", ["a\\033[2J"]),
                           node("b", "Identity", ["a\\033[2J", "^say"], T="type: DT_STRING"))
        for words in (["info"], ["shapes"], ["run", "--fetch-all", "--profile"], ["info", "--plan"],
                      ["debug", "-ex", "step", "-ex", "continue"]):
            done = self.call(words[0], model, *words[1:])
            self.assertNotIn("\x1b", done.stdout + done.stderr)

    def test_a_huge_tensor_is_refused(self):
        fill = self.graph(constant("size", "DT_INT32", "int_val: 1000000", 2), constant("one", "DT_FLOAT", ""),
                          node("huge", "Fill", ["size", "one"], T="type: DT_FLOAT"))
        self.assertRegex(self.call("run", fill, status=1).stderr, "huge: .*limit")
        claim = self.graph(constant("huge", "DT_FLOAT", "float_val: 1", 10**6, 10**6))
        self.assertRegex(self.call("run", claim, status=1).stderr, "huge: .*limit")
        self.assertIn("[1000000,1000000]", self.call("shapes", claim).stdout)

    def test_a_graph_reads_only_its_own_folder(self):
        (self.folder / "secret.txt").write_text("secret")
        for name in ("../secret.txt", self.folder / "secret.txt", "link.txt", "own.txt"):
            model = self.graph(text("name", name), node("read", "ReadFile", ["name"]))
            if name == "link.txt":
                (self.folder / "model/link.txt").symlink_to(self.folder / "secret.txt")
            if name == "own.txt":
                (self.folder / "model/own.txt").write_text("mine")
                self.assertIn("mine", self.call("run", model).stdout)
            else:
                self.assertIn("outside", self.call("run", model, status=1).stderr)

    def test_a_graph_writes_only_with_consent(self):
        target = self.folder / "written.txt"
        for writer in (node("write", "WriteFile", ["name", "name"]),
                       node("write", "PrintV2", ["name"], output_stream=f"s: 'file://{target}'")):
            model = self.graph(text("name", target), writer)
            self.assertIn("--allow-write", self.call("run", model, "--fetch", "write", status=1).stderr)
            self.assertFalse(target.exists())
            self.call("run", model, "--fetch", "write", "--allow-write")
            target.unlink()

    def test_the_list_of_ops_is_current(self):
        self.assertEqual(self.call("ops").stdout, (ROOT / "docs/ops.md").read_text(),
                         "Run: build/bin/graphstep ops > docs/ops.md")

    def test_commands_in_the_docs_work(self):
        """Those that name a bundled file. The others stand for the reader's own models."""
        (self.folder / "resources").symlink_to(ROOT / "resources")
        commands = [shlex.split(line, comments=True)[1:]
                    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
                    for line in re.findall(r"^(?:graphstep|\./run\.sh) [a-z]+ .*resources/examples/.*",
                                           page.read_text().replace("\\\n", ""), re.MULTILINE)]
        self.assertGreater(len(commands), 5)
        for words in commands:
            with self.subTest(words):
                self.call(*words)


if __name__ == "__main__":
    unittest.main()
