"""Prints the man page, made from the program's own help. Its argument is the program."""
import re
import subprocess
import sys

HEAD = r""".TH GRAPHSTEP 1 "" "{version}"
.SH NAME
graphstep \- debugger and visualizer for TensorFlow graphs
.SH SYNOPSIS
.B graphstep
.RI [ OPTIONS "] [" FILE ]
.br
.B graphstep
.I SUBCOMMAND
.RI [ OPTIONS ]
.I MODEL
.SH DESCRIPTION
GraphStep opens or builds a TensorFlow graph, draws it, and runs it on its own engine op by op, forward and back.
Without a subcommand it opens its window on a model, script or project.
Subcommands need no display.
The examples use the files in
.IR /usr/share/graphstep/examples ."""

TAIL = r""".SH EXIT STATUS
0 on success, 1 on failure, 2 on wrong usage, and 3 when
.B diff
sees a difference or
.B debug
ends at a NaN or Inf.
.SH SEE ALSO
The manual, in
.IR /usr/share/doc/graphstep/docs ."""


def ask(*words: str) -> str:
    return subprocess.run([sys.argv[1], *words], check=True, capture_output=True, text=True).stdout


def escaped(text: str) -> str:
    return r"\&" + text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq").replace("`", r"\(ga")


def section(help_text: str, title: str) -> str:
    found = re.search(rf"^{title}.*:\n((?:  .*\n)+)", help_text, re.MULTILINE)
    return found[1] if found else ""


def rows(help_text: str, title: str) -> list[tuple[str, str]]:
    """After a long term, the explanation is on the next line."""
    return re.findall(r"^  (\S.*?)(?: {2,}|\n +)(.*)", section(help_text, title), re.MULTILINE)


def print_details(help_text: str) -> None:
    for term, explanation in rows(help_text, "Positionals") + rows(help_text, "Options"):
        print(f".TP\n.B {escaped(term)}\n{escaped(explanation)}")
    print(".PP\nFor example:")
    for example in section(help_text, "Example").splitlines():
        print(f".IP\n{escaped(example.strip())}")


def main() -> None:
    overview = ask("--help")
    print(HEAD.format(version=ask("--version").strip()), ".nh\n.ad l\n.SH OPTIONS", sep="\n")
    print_details(overview)
    print(".SH SUBCOMMANDS")
    for name, summary in rows(overview, "Subcommands"):
        print(f".SS {name}\n{escaped(summary)}.")
        print_details(ask(name, "--help"))
    print(TAIL)


if __name__ == "__main__":
    main()
