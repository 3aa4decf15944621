"""Files, and graphs in them."""
from __future__ import annotations

import glob
import os
from typing import Any

import _graphstep

from ..core import errors, messages
from ..core.arrays import to_numpy
from ..core.exports import export, publish
from ..core.graph import Graph, get_default_graph, using_graph
from ..core.ops import convert_to_tensor
from .creation import constant


def open_file(name: Any, mode: str = "r") -> Any:
    try:
        return open(name, mode, encoding=None if "b" in mode else "utf-8")
    except FileNotFoundError as error:
        raise errors.NotFoundError(None, None, f"{name}; {error.strerror}") from None


def _remove_tree(path: Any) -> None:
    import shutil
    shutil.rmtree(path)


def _check_free(path: Any, overwrite: bool) -> None:
    if not overwrite and os.path.exists(path):
        raise errors.AlreadyExistsError(None, None, f"{path} already exists")


def _rename(src: Any, dst: Any, overwrite: bool = False) -> None:
    _check_free(dst, overwrite)
    os.replace(src, dst)


def _copy(src: Any, dst: Any, overwrite: bool = False) -> None:
    _check_free(dst, overwrite)
    with open_file(src, "rb") as file:
        _graphstep.write_file(os.fspath(dst), file.read())


for _new, _old, _function in [
        ("GFile", "GFile FastGFile Open", open_file), ("exists", "Exists", os.path.exists),
        ("isdir", "IsDirectory", os.path.isdir), ("listdir", "ListDirectory", os.listdir), ("glob", "Glob", glob.glob),
        ("makedirs", "MakeDirs", lambda path: os.makedirs(path, exist_ok=True)), ("remove", "Remove", os.remove),
        ("rename", "Rename", _rename), ("copy", "Copy", _copy), ("walk", "Walk", os.walk), ("join", "", os.path.join),
        ("mkdir", "MkDir", os.mkdir), ("rmtree", "DeleteRecursively", _remove_tree)]:
    publish(_function, f"io.gfile.{_new}")
    for _name in _old.split():
        export(f"python.platform.gfile.{_name}", v1=f"gfile.{_name}")(_function)


def definition_of(graph: Any) -> Any:
    return graph.as_graph_def() if isinstance(graph, Graph) else graph


@export("io.write_graph", v1="train.write_graph")
def write_graph(graph_or_graph_def: Any, logdir: str, name: str, as_text: bool = True) -> str:
    definition, path = definition_of(graph_or_graph_def), os.path.join(logdir, name)
    os.makedirs(logdir or ".", exist_ok=True)
    _graphstep.write_file(path, str(definition).encode() if as_text else definition.SerializeToString())
    return path


@export("import_graph_def graph_util.import_graph_def")
def import_graph_def(graph_def: Any, input_map: Any = None, return_elements: Any = None,
                     name: str | None = None) -> Any:
    graph = get_default_graph()
    inputs = {key if ":" in key else f"{key}:0": graph.value_of(convert_to_tensor(value))
              for key, value in (input_map or {}).items()}
    added = graph.builder.import_graph(graph_def.raw(), "import" if name is None else name, inputs)

    def element(wanted: str) -> Any:
        node, colon, index = wanted.partition(":")
        if node not in added:
            raise ValueError(f"Requested return tensor '{wanted}' not found in graph def")
        return graph.tensor((added[node], int(index))) if colon else graph.operation(added[node])

    return None if return_elements is None else list(map(element, return_elements))


@export("make_ndarray", v1="contrib.util.make_ndarray")
def make_ndarray(tensor: Any) -> Any:
    return to_numpy(tensor.raw().as_array())


@export("make_tensor_proto", v1="contrib.util.make_tensor_proto")
def make_tensor_proto(values: Any, dtype: Any = None, shape: Any = None) -> Any:
    with using_graph(None):
        return messages.wrap(_graphstep.tensor_message(constant(values, dtype, shape).array))


@export("python.framework.graph_util.extract_sub_graph", v1="graph_util.extract_sub_graph")
def extract_sub_graph(graph_def: Any, dest_nodes: Any) -> Any:
    return messages.wrap(_graphstep.excerpt(graph_def.raw(), dest_nodes, None))


@export("python.framework.graph_util.convert_variables_to_constants", v1="graph_util.convert_variables_to_constants")
def convert_variables_to_constants(sess: Any, input_graph_def: Any, output_node_names: Any) -> Any:
    return messages.wrap(_graphstep.excerpt(input_graph_def.raw(), output_node_names, sess.open_store()))
