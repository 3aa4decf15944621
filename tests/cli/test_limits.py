"""Past a limit every command gives a clear answer, with little memory and time to do it in."""
import os
import resource
import unittest

from graphs import EXCESSES, nested_calls, nested_frames, nested_scopes
from harness import ProgramTest

# A sanitizer takes terabytes of address space, and many times the time.
IS_CAPPED = os.environ.get("GRAPHSTEP_INSTRUMENTED") != "1"
OTHER_COMMANDS = [["info"], ["shapes"], ["export", "--out", "graph.svg"], ["convert", "--freeze", "--out", "frozen.pb"]]


def cap():
    if IS_CAPPED:
        resource.setrlimit(resource.RLIMIT_AS, (1500 << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20,) * 2)


class LimitsTest(ProgramTest):
    def call(self, *words, **options):
        return super().call(*words, preexec_fn=cap, **options)

    def test_every_command_answers_past_a_limit(self):
        for excess in EXCESSES:
            if excess.fills_memory and not IS_CAPPED:
                continue
            with self.subTest(excess.name):
                model, *feeds = excess.words(self.folder)
                self.assertRegex(self.call("run", model, *feeds, status=1).stderr, excess.answer)
                debugged = self.call("debug", model, *feeds, "-ex", "run", status=1)
                self.assertRegex(debugged.stdout + debugged.stderr, excess.answer)
                for words in [] if feeds or excess.fills_memory else OTHER_COMMANDS:
                    done = self.call(words[0], model, *words[1:], status=None)
                    if done.returncode:
                        self.assertRegex(done.stderr, excess.answer)

    def test_graphs_just_within_a_limit_work(self):
        for graph in (nested_calls(100), nested_frames(499), nested_scopes(100_000)):
            model = self.graph(graph)
            for words in (["info"], ["run"], ["debug", "-ex", "run"], ["export", "--out", "graph.svg"]):
                self.call(words[0], model, *words[1:])


if __name__ == "__main__":
    unittest.main()
