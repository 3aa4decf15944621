"""Runs a script for the program, and reports how it ended."""
from __future__ import annotations

import ast
import io
import linecache
import os
import sys
import time
from types import ModuleType
from typing import Any

import _graphstep

_STAND_INS = ("graphstep", "tensorflow", "keras", "matplotlib", "google")
_undo: list[Any] = []


class _WindowStream(io.RawIOBase):
    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        _graphstep.write(bytes(data))
        return len(data)


def write_to(stream: str, data: bytes) -> None:
    """For the graph's print ops."""
    sys.stdout.flush()
    getattr(sys, stream).write(data.decode(errors="backslashreplace"))


def forget_modules() -> None:
    """Leaves nothing of the last script but the libraries that it imported."""
    for undo in reversed(_undo):
        undo()
    for name in [name for name in sys.modules if name.partition(".")[0] in _STAND_INS]:
        del sys.modules[name]


def completion_names() -> list[str]:
    from .packages import completion_names
    return completion_names()


def _replace(holder: Any, name: str, value: Any) -> None:
    before = getattr(holder, name)
    _undo.append(lambda: setattr(holder, name, before))
    setattr(holder, name, value)


def _forget_users_modules(known: set[str]) -> None:
    from .autograph.conversion import is_library_file
    for name in sys.modules.keys() - known:
        file = vars(sys.modules[name]).get("__file__")
        if file and not is_library_file(file) and file.endswith(".py"):
            del sys.modules[name]


def _prepare_for_window(folder: str) -> None:
    whole_sleep = time.sleep

    def stoppable_sleep(seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            whole_sleep(min(left, 0.05))

    raw: Any = _WindowStream()
    output = io.TextIOWrapper(raw, "utf-8", "backslashreplace", write_through=True)
    for name, stream in (("stdout", output), ("stderr", output), ("stdin", io.StringIO())):
        _replace(sys, name, stream)
    _replace(time, "sleep", stoppable_sleep)
    known, first_folder = set(sys.modules), os.getcwd()
    _undo.extend([lambda: _forget_users_modules(known), lambda: os.chdir(first_folder)])
    os.chdir(folder)


def _execute(file: str, source: bytes, generation: int, main: ModuleType) -> None:
    from importlib.util import decode_source

    from .packages import importer_for
    tree = ast.parse(source, file)
    # Without a time, the cache never prefers what the file holds now.
    linecache.cache[file] = (len(source), None, decode_source(source).splitlines(keepends=True), file)
    _replace(sys, "meta_path", [importer_for(tree, generation), *sys.meta_path])
    exec(compile(tree, file, "exec", dont_inherit=True), vars(main))


def _report(error: BaseException, file: str) -> tuple[int, str, int]:
    """Prints the traceback, without GraphStep's own frames."""
    import traceback
    whole = traceback.TracebackException.from_exception(error)
    part: Any = whole
    while part:
        part.stack[:] = [frame for frame in part.stack
                         if not frame.filename.startswith((os.path.dirname(__file__), "<frozen", ast.__file__))]
        part = part.__cause__ or part.__context__
    sys.stdout.flush()
    sys.stderr.write("".join(whole.format()))
    lines = [frame.lineno for frame in whole.stack if frame.filename == file]
    if isinstance(error, SyntaxError) and error.filename == file:
        return 1, f"SyntaxError: {error.msg}", error.lineno or 0
    return 1, f"{type(error).__name__}: {error}", (lines and lines[-1]) or 0


def _exit_status(request: SystemExit) -> int:
    if request.code is None or isinstance(request.code, int):
        return request.code or 0
    print(request.code, file=sys.stderr)
    return 1


def run(file: str, source: bytes, generation: int) -> tuple[int, str, int]:
    """The exit status, and an uncaught exception's message and line."""
    folder = os.path.dirname(os.path.abspath(file))
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = file
    _replace(sys, "argv", [file])
    _replace(sys, "path", [folder, *sys.path])
    if _graphstep.is_in_window():
        _prepare_for_window(folder)
    from .packages import finish
    try:
        _execute(file, source, generation, main)
        return 0, "", 0
    except SystemExit as request:
        return _exit_status(request), "", 0
    except KeyboardInterrupt:
        return 130, "", 0
    except BaseException as error:
        return _report(error, file)
    finally:
        finish()
        # Python stays alive for the next script, so nothing else closes the files that this one left open.
        for stream in [*vars(main).values(), sys.stdout, sys.stderr]:
            if isinstance(stream, io.IOBase) and not stream.closed:
                stream.flush()
