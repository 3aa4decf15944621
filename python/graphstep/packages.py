"""Puts together what `import tensorflow` and `import matplotlib` give."""
from __future__ import annotations

import ast
import importlib
import os
from types import ModuleType
from typing import Iterator

import _graphstep

from .core import mode
from .core.exports import ROOTS, Importer, Namespace, find, public_names, publish
from .core.graph import shown_graphs
from .plots import pyplot

# Importing a module publishes its names.
for _package in ("core", "graphs", "eager", "api"):
    for _file in sorted(os.listdir(os.path.join(os.path.dirname(__file__), _package))):
        if _file.endswith(".py") and _file != "__init__.py":
            importlib.import_module(f".{_package}.{_file[:-3]}", __package__)
publish(ROOTS[1], "compat.v1")
publish(ROOTS[2], "compat.v2")


def _used_names(tree: ast.AST) -> Iterator[list[str]]:
    """The dotted names that the script uses, spelled from the package on."""
    imported: dict[str, list[str]] = {}
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, (ast.Import, ast.ImportFrom)) else ():
            path = ".".join(filter(None, [getattr(node, "module", None), alias.name])).split(".")
            is_whole = alias.asname or isinstance(node, ast.ImportFrom)
            imported[alias.asname or path[-1 if is_whole else 0]] = path if is_whole else path[:1]
            yield path
    for node in ast.walk(tree):
        path = []
        while isinstance(node, ast.Attribute):
            path, node = [node.attr, *path], node.value
        if path and isinstance(node, ast.Name) and node.id in imported:
            yield imported[node.id] + path


def generation_of(tree: ast.AST) -> int:
    """1 for a script that uses a name which only TensorFlow 1 has, unless it sets up compat.v1 itself."""
    paths = [path[1:] for path in _used_names(tree) if path[0] == "tensorflow"]
    if all(path[:2] == ["compat", "v1"] for path in paths):
        paths = [path[2:] for path in paths]
        if any(path[-1] in ("disable_eager_execution", "disable_v2_behavior") for path in paths if path):
            return 2
    is_old = any(path[:1] == ["contrib"] or (find(ROOTS[1], path) is not None and find(ROOTS[2], path) is None)
                 for path in paths)
    return 1 if is_old else 2


def _matplotlib() -> ModuleType:
    package = Namespace("matplotlib")
    vars(package).update(pyplot=pyplot, use=pyplot.ignored, rcParams=pyplot.rcParams, style=pyplot.style)
    return package


def importer_for(script: ast.AST, generation: int) -> Importer:
    mode.start_as(generation or generation_of(script))
    ROOTS[mode.generation].__name__ = "tensorflow"
    return Importer({"tensorflow": ROOTS[mode.generation], "matplotlib": _matplotlib()})


def finish() -> None:
    """Hands the window the graphs, and the figures that the script did not show."""
    for graph in shown_graphs:
        if graph.block.size():
            _graphstep.show_graph(graph.builder, graph.block, graph.id, graph.title)
    if _graphstep.is_in_window():
        pyplot.show()


def completion_names() -> list[str]:
    names = public_names(ROOTS[1], "tf") + public_names(ROOTS[2], "tf")
    return sorted({*names, "tf.compat.v1", *(f"plt.{name}" for name in pyplot.__all__)})
