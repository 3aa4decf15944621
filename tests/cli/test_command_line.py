"""The program as a shell sees it: exit statuses, streams, signals, and the commands that the docs show."""
import json
import re
import shlex
import signal
import subprocess
import unittest

import numpy as np

from harness import EXAMPLES, GRAPHSTEP, ROOT, ProgramTest


class CommandLineTest(ProgramTest):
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
