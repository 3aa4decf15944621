#!/usr/bin/python3
"""Runs clang-tidy on every source that a build folder compiles, or on the given ones.

usage: tidy.py BUILD [SOURCE...]
GCC's precompiled headers are of no use to Clang, and parsing Qt anew for each file would take most of CI's time,
so this precompiles the same headers with Clang first. Like ccache, it remembers clean results by content.
"""
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "graphstep-tidy")
# Clang 16 is the first that reads all of C++20 as GCC 12 and its library write it.
# Templates that nothing uses, which are most of Eigen and the standard library, are then not parsed.
FLAGS = ["-std=c++20", "-fPIC", "-pthread", "-w", "-fdelayed-template-parsing"]
# GCC's library uses this keyword of Clang's as a name, which Clang allows but forgets in a precompiled header.
RENAMING = "-D__is_signed=is_signed_number"


def header_flags(command: str) -> list[str]:
    """The options that decide what a source's text means."""
    words = shlex.split(command)
    kept = []
    for before, word in zip(words, words[1:]):
        if word.startswith(("-I", "-D", "-isystem")) or before == "-isystem":
            kept.append(word)
    return kept


@functools.cache
def includes_of(file: Path) -> frozenset[Path]:
    """The file, and the project's headers that it includes at any depth."""
    headers = [ROOT / name for name in re.findall(r'^#include "(.*)"', file.read_text(), re.MULTILINE)]
    return frozenset([file]).union(*(includes_of(header) for header in headers if header.exists()))


def clean_mark(entry: dict[str, str]) -> Path:
    """A file that exists if this source, with these headers, checks and flags, has been found clean."""
    digest = hashlib.sha256(" ".join(FLAGS + header_flags(entry["command"])).replace(str(ROOT), "").encode())
    for file in [ROOT / ".clang-tidy", *sorted(includes_of(Path(entry["file"])))]:
        digest.update(file.read_bytes())
    return CACHE / digest.hexdigest()


def precompile(entry: dict[str, str]) -> tuple[str, str]:
    header = entry["file"].removesuffix(".cxx")
    output = str(Path(header).with_name("clang.pch"))
    subprocess.run(["clang++-16", *FLAGS, RENAMING, *header_flags(entry["command"]), "-fpch-instantiate-templates",
                    "-x", "c++-header", header, "-o", output], check=True)
    return header, output


def is_batch(entry: dict[str, str]) -> bool:
    """A unity build's file, which includes several sources."""
    return "/Unity/" in entry["file"]


def tidy(entry: dict[str, str], precompiled: dict[str, str]) -> bool:
    mark = clean_mark(entry)
    if mark.exists():
        return True
    headers = [word for header, output in precompiled.items() if header in entry["command"]
               for word in ("-include-pch", output)]
    included = [r"--header-filter=/(app|engine|ui)/[a-z_/]+\.(h|cpp)$"] if is_batch(entry) else []
    done = subprocess.run(["clang-tidy-16", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", *included,
                           entry["file"], "--", *FLAGS, RENAMING, *header_flags(entry["command"]), *headers],
                          capture_output=True, text=True)
    if done.returncode:
        print(done.stdout + done.stderr, flush=True)
    else:
        mark.touch()
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    chosen = {Path(name).resolve() for name in sys.argv[2:]}
    entries = json.loads((build / "compile_commands.json").read_text())
    sources = {entry["file"]: entry for entry in entries
               if (is_batch(entry) or build not in Path(entry["file"]).parents)
               and (not chosen or Path(entry["file"]) in chosen)}
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        precompiled = dict(pool.map(precompile, [entry for entry in entries if entry["file"].endswith(".hxx.cxx")]))
        results = list(pool.map(lambda entry: tidy(entry, precompiled), sources.values()))
    print(f"clang-tidy: {results.count(False)} of {len(results)} files have findings")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
