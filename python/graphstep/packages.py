"""Puts together what `import tensorflow`, `import keras` and `import matplotlib` give."""
from __future__ import annotations

import ast
from types import ModuleType
from typing import Iterator

import _graphstep

from .core import dtypes, errors, graph, mode, shapes, tensors, variables
from .core.exports import ROOTS, Importer, Namespace, find, late_packages, load, load_all, public_names, publish
from .graphs import session
from .plots import pyplot

for _package in ("core", "graphs", "eager", "api"):
    load(_package)
late_packages += ["training", "layers", "data", "domains", "keras", "saving", "composites"]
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
    # The commonest signs, such as tf.Session, are found without loading more packages.
    old_names = {name for name, value in vars(ROOTS[1]).items() if not isinstance(value, Namespace)} | {"contrib"}
    is_old = any(path[0] in old_names and path[0] not in vars(ROOTS[2]) for path in paths if path) or \
        any(find(ROOTS[2], path) is None and find(ROOTS[1], path) is not None for path in paths)
    return 1 if is_old else 2


def _matplotlib() -> ModuleType:
    package = Namespace("matplotlib")
    vars(package).update(pyplot=pyplot, use=pyplot.ignored, rcParams=pyplot.rcParams, style=pyplot.style)
    return package


def _google() -> ModuleType:
    """Only text_format, since the real one cannot read our messages."""
    google, protobuf, text_format = map(Namespace, ("google", "google.protobuf", "google.protobuf.text_format"))
    vars(text_format).update(dict.fromkeys(["Parse", "Merge"], lambda text, message: message.parse(text, True)),
                             MessageToString=str)
    vars(protobuf).update(text_format=text_format)
    vars(google).update(protobuf=protobuf)
    return google


def _name_classes() -> None:
    """Tutorials print type(x), so the classes go by the names that they have in TensorFlow."""
    homes: dict[str, list[type]] = {
        "framework.ops": [tensors.EagerTensor, tensors.SymbolicTensor, graph.Graph, graph.Operation],
        "framework.tensor_shape": [shapes.TensorShape, shapes.Dimension],
        "framework.dtypes": [dtypes.DType],
        "framework.errors_impl": [errors.OperatorNotAllowedInGraphError, *errors.OpError.__subclasses__()],
        "ops.resource_variable_ops": [variables.ResourceVariable],
        "ops.variables": [variables.GraphVariable],
        "client.session": [session.Session, session.InteractiveSession]}
    for home, classes in homes.items():
        for kind in classes:
            kind.__module__ = f"tensorflow.python.{home}"
    _graphstep.Failure.__module__ = "builtins"
    _graphstep.Failure.__name__ = _graphstep.Failure.__qualname__ = "ValueError"
    if mode.generation == 1:
        for kind, name in (tensors.SymbolicTensor, "Tensor"), (variables.GraphVariable, "RefVariable"):
            kind.__name__ = kind.__qualname__ = name


def importer_for(script: ast.AST, generation: int) -> Importer:
    mode.start_as(generation or generation_of(script))
    ROOTS[mode.generation].__name__ = "tensorflow"
    _name_classes()
    packages: dict[str, tuple[ModuleType, list[str]]] = {
        "tensorflow": (ROOTS[mode.generation], []), "keras": (ROOTS[2], ["keras"]), "matplotlib": (_matplotlib(), [])}
    if any(path[:2] == ["google", "protobuf"] for path in _used_names(script)):
        packages["google"] = _google(), []
    return Importer(packages)


def finish() -> None:
    """Hands the window the graphs, and the figures that the script did not show."""
    for shown in graph.shown_graphs:
        if shown.block.size():
            _graphstep.show_graph(shown.builder, shown.block, shown.id, shown.title)
    if _graphstep.is_in_window():
        pyplot.show()


def completion_names() -> list[str]:
    load_all()
    names = public_names(ROOTS[1], "tf") + public_names(ROOTS[2], "tf")
    return sorted({*names, "tf.compat.v1", *(f"plt.{name}" for name in pyplot.__all__)})
