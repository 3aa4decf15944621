"""The program as a shell sees it: exit statuses, streams, signals, and the commands that the docs show."""
import json
import re
import shlex
import shutil
import signal
import subprocess
import sys
import unittest

import numpy as np

from harness import EXAMPLES, GRAPHSTEP, ROOT, ProgramTest


class CommandLineTest(ProgramTest):
    def test_wrong_usage_gives_2(self):
        model = EXAMPLES / "add_one/graph.pb"
        for words in (["run"], ["run", model, "--nonsense"], ["run", model, "--feed", "x"],
                      ["run", model, "--seed", "-1"]):
            self.assertIn("--help", self.call(*words, status=2).stderr)

    def test_slips_are_explained(self):
        model = EXAMPLES / "add_one/graph.pb"
        for words, hint in [(["inof", model], "Did you mean info?"), (["run", model, "--fecth", "x"], "mean --fetch?"),
                            (["run", model, "--fetch", "a", "b"], "b is one argument too many"),
                            (["--seed", "3", "run", model], "run must come first"),
                            (["run", model, "--out", "x.csv"], "ends in .npz, not x.csv"),
                            (["run", model, "--repeat", "many"], "from 1 up, not many"),
                            (["diff", model, model, "--rtol", "-1"], "from 0 up, not -1")]:
            self.assertIn(hint, self.call(*words, status=2).stderr)
        self.assertIn("graphstep script", self.call("run", ROOT / "resources/examples/loop.py", status=1).stderr)
        answers = self.call("debug", model, "--json", status=1, input="prnt x\nst\nbreak add\nbreak x\ndel 2 1\nexit\n")
        for answer, hint in zip(answers.stdout.splitlines(), ["Did you mean print?", "may mean start or step or stop",
                                                              ":1", ":2", '"deleted":[2,1]', "quit"], strict=True):
            self.assertIn(hint, answer)

    def helps(self):
        """By the words that ask for each."""
        overview = self.call("--help").stdout
        names = re.findall(r"^  ([a-z]+)  ", overview.partition("Subcommands:")[2], re.MULTILINE)
        self.assertGreater(len(names), 9)
        return {(): overview} | {(name,): self.call("help", name).stdout for name in names}

    def test_the_examples_in_the_help_work(self):
        for words, text in self.helps().items():
            folder, examples = re.search(r"^Examples, with the files in (.*):\n((?:  .*\n)+)", text, re.M).groups()
            shutil.copytree(folder, self.folder, dirs_exist_ok=True)
            for example in examples.splitlines():
                with self.subTest(example):
                    waits = not words and "--screenshot" not in example
                    self.call(*shlex.split(example)[1:], *["--screenshot", "opened.png"] * waits)

    def test_the_manual_and_completion_have_every_option(self):
        manual = subprocess.check_output([sys.executable, ROOT / "packaging/make_manual.py", GRAPHSTEP], text=True)
        parts = manual.replace("\\", "").split("\n.SS ")
        docs = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
        for (words, text), part in zip(self.helps().items(), parts, strict=True):
            options = {name for names in re.findall(r"^  (-\S+)", text, re.MULTILINE) for name in names.split(",")}
            self.assertEqual({name for names in re.findall(r"^\.B &(-\S+)", part, re.MULTILINE)
                              for name in names.split(",")}, options)
            completed = subprocess.check_output(
                ["bash", "-c", '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _graphstep; echo ${COMPREPLY[*]}',
                 ROOT / "packaging/completion.bash", GRAPHSTEP, *words, "-"], text=True, cwd=self.folder)
            self.assertEqual(set(completed.split()), options)
            for name in options - {"-h", "--ex", "--color"}:
                self.assertTrue(re.search(name + r"(?![-\w])", docs), f"The docs leave out {name}")

    def test_a_screenshot_of_a_script_lands_where_it_was_asked_for(self):
        shutil.copytree(ROOT / "resources/examples", self.folder / "elsewhere")
        self.call("elsewhere/loop.py", "-ex", "run", "--screenshot", "window.png")
        self.assertTrue((self.folder / "window.png").exists())

    def test_a_gradient_that_would_be_wrong_is_refused(self):
        for case, ends in {"loop": ["by_state:0", "state:0"], "cond": ["bounced_slope:0", "x:0"]}.items():
            (self.folder / "twice.py").write_text(f"""import tensorflow as tf
graph = tf.GraphDef.FromString(open({str(ROOT / f"tests/corpus/flow/{case}_gradient_v1/graph.pb")!r}, "rb").read())
tf.gradients(*tf.import_graph_def(graph, return_elements={ends}))""")
            self.assertIn("cannot be differentiated again", self.call("script", "twice.py", status=1).stderr)
        (self.folder / "fickle.py").write_text("""import random, tensorflow as tf
x = tf.Variable(1.0)
with tf.GradientTape() as tape:
    y = tf.function(lambda: tf.py_function(lambda a: a * random.random(), [x], tf.float32))()
tape.gradient(y, x)""")
        self.assertIn("other results", self.call("script", "fickle.py", status=1).stderr)

    def test_the_version_is_the_newest_in_the_changelog(self):
        newest = re.search(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)[1]
        self.assertEqual(self.call("--version").stdout, f"GraphStep {newest}\n")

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

    def test_commands_in_the_docs_that_open_an_example_work(self):
        commands = [shlex.split(line, comments=True)[1:] for page in sorted((ROOT / "docs").glob("*.md"))
                    for line in re.findall(r"^graphstep --example .*", page.read_text(), re.MULTILINE)]
        self.assertGreater(len(commands), 4)
        for words in commands:
            with self.subTest(words):
                self.call(*words, *([] if "--screenshot" in words else ["--screenshot", "window.png"]))


if __name__ == "__main__":
    unittest.main()
