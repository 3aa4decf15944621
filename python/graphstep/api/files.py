"""Graphs, checkpoints and summaries in files."""
from __future__ import annotations

import glob
import os
import time
from typing import Any

import _graphstep

from ..core import dtypes, errors, messages, nest
from ..core.arrays import to_array, to_numpy
from ..core.exports import export, publish
from ..core.graph import Graph, get_default_graph
from ..core.ops import convert_to_tensor, op
from ..core.scopes import GraphKeys, group, name_scope
from ..core.shapes import TensorShape
from ..graphs.variable_scopes import global_variables

Event = messages.message_class("Event")


def _open(name: Any, mode: str = "r") -> Any:
    try:
        return open(name, mode, encoding=None if "b" in mode else "utf-8")
    except FileNotFoundError as error:
        raise errors.NotFoundError(None, None, f"{name}; {error.strerror}") from None


def _remove_tree(path: Any) -> None:
    import shutil
    shutil.rmtree(path)


for _new, _old, _function in [
        ("GFile", "GFile FastGFile Open", _open), ("exists", "Exists", os.path.exists),
        ("isdir", "IsDirectory", os.path.isdir), ("listdir", "ListDirectory", os.listdir), ("glob", "Glob", glob.glob),
        ("makedirs", "MakeDirs", lambda path: os.makedirs(path, exist_ok=True)), ("remove", "Remove", os.remove),
        ("rmtree", "DeleteRecursively", _remove_tree)]:
    publish(_function, f"io.gfile.{_new}")
    for _name in _old.split():
        export(f"python.platform.gfile.{_name}", v1=f"gfile.{_name}")(_function)


def _definition(graph: Any) -> Any:
    return graph.as_graph_def() if isinstance(graph, Graph) else graph


@export("io.write_graph", v1="train.write_graph")
def write_graph(graph_or_graph_def: Any, logdir: str, name: str, as_text: bool = True) -> str:
    definition, path = _definition(graph_or_graph_def), os.path.join(logdir, name)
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
def make_tensor_proto(values: Any, dtype: Any = None) -> Any:
    return messages.wrap(_graphstep.tensor_message(to_array(values, dtype and dtypes.as_dtype(dtype))))


@export("python.framework.graph_util.extract_sub_graph", v1="graph_util.extract_sub_graph")
def extract_sub_graph(graph_def: Any, dest_nodes: Any) -> Any:
    return messages.wrap(_graphstep.excerpt(graph_def.raw(), dest_nodes, None))


@export("python.framework.graph_util.convert_variables_to_constants", v1="graph_util.convert_variables_to_constants")
def convert_variables_to_constants(sess: Any, input_graph_def: Any, output_node_names: Any) -> Any:
    return messages.wrap(_graphstep.excerpt(input_graph_def.raw(), output_node_names, sess.open_store()))


@export(v1="summary.FileWriter")
class FileWriter:
    def __init__(self, logdir: str, graph: Any = None, *, graph_def: Any = None, filename_suffix: str | None = None,
                 **buffering: Any) -> None:
        os.makedirs(logdir, exist_ok=True)
        self._folder = os.fspath(logdir)
        name = f"events.out.tfevents.{int(time.time())}.{os.uname().nodename}{filename_suffix or ''}"
        self._path = os.path.join(logdir, name)
        self.add_event(Event(file_version="brain.Event:2"))
        if graph or graph_def:
            self.add_graph(graph or graph_def)

    def get_logdir(self) -> str:
        return self._folder

    def add_event(self, event: Any) -> None:
        event.wall_time = event.wall_time or time.time()
        with open(self._path, "ab") as file:
            file.write(_graphstep.record(event.SerializeToString()))

    def add_graph(self, graph: Any, global_step: Any = None) -> None:
        self.add_event(Event(graph_def=_definition(graph).SerializeToString()))

    def add_summary(self, summary: Any, global_step: Any = None) -> None:
        if isinstance(summary, bytes):
            summary = messages.message_class("Summary").FromString(summary)
        self.add_event(Event(summary=summary, step=int(global_step or 0)))

    def flush(self, *exception: Any) -> None:
        """Each event is written at once."""

    close = __exit__ = flush

    def __enter__(self) -> FileWriter:
        return self


def _summary(path: str, op_type: str) -> None:
    def summarise(name: str, tensor: Any, collections: Any = None) -> Any:
        with name_scope("".join(letter if letter.isalnum() or letter in "/_.-" else "_" for letter in name)) as scope:
            summary = op(op_type, scope.rstrip("/"), tensor, name=scope)
        for key in [GraphKeys.SUMMARIES] if collections is None else collections:
            get_default_graph().add_to_collection(key, summary)
        return summary
    publish(summarise, f"summary.{path}", [1])


_summary("scalar", "ScalarSummary")
_summary("histogram", "HistogramSummary")
publish(lambda inputs, name=None: op("MergeSummary", inputs, name=name or "Merge/MergeSummary"), "summary.merge", [1])


@export(v1="summary.merge_all")
def merge_all(key: str = GraphKeys.SUMMARIES, scope: str | None = None) -> Any:
    summaries = get_default_graph().get_collection(key, scope)
    return op("MergeSummary", summaries, name="Merge/MergeSummary") if summaries else None


@export(v1="train.Saver")
class Saver:
    """Keeps every checkpoint, and writes no .meta file."""

    def __init__(self, var_list: Any = None, *, max_to_keep: int | None = 5, name: str | None = None) -> None:
        variables = global_variables() if var_list is None else var_list
        named = variables if isinstance(variables, dict) else {variable.op.name: variable for variable in variables}
        if not named:
            raise ValueError("No variables to save")
        keys, values = sorted(named), nest.flatten(named)
        with name_scope(name, "save"):
            self._prefix = op("PlaceholderWithDefault", "model", shape=TensorShape([]), name="Const")
            self._save = op("SaveV2", self._prefix, keys, [""] * len(keys), values)
            stored = op("RestoreV2", self._prefix, keys, [""] * len(keys), dtypes=[value.dtype for value in values])
            self._restore = group([variable.assign(value) for variable, value in zip(values, stored)],
                                  name="restore_all")

    def save(self, sess: Any, save_path: str, global_step: Any = None, write_meta_graph: bool = True) -> str:
        step = sess.run(global_step) if hasattr(global_step, "as_tensor") else global_step
        prefix = os.fspath(save_path) if step is None else f"{save_path}-{step}"
        os.makedirs(os.path.dirname(prefix) or ".", exist_ok=True)
        sess.run(self._save, {self._prefix: os.path.abspath(prefix)})
        _graphstep.write_file(os.path.join(os.path.dirname(prefix), "checkpoint"),
                              f'model_checkpoint_path: "{os.path.basename(prefix)}"\n'.encode())
        return prefix

    def restore(self, sess: Any, save_path: str) -> None:
        if not save_path or not os.path.exists(f"{save_path}.index"):
            raise ValueError(f"The passed save_path is not a valid checkpoint: {save_path}")
        sess.run(self._restore, {self._prefix: os.path.abspath(save_path)})


@export("train.latest_checkpoint")
def latest_checkpoint(checkpoint_dir: str) -> str | None:
    state = os.path.join(checkpoint_dir, "checkpoint")
    if not os.path.exists(state):
        return None
    with open(state) as file:
        return os.path.join(checkpoint_dir, file.readline().partition('"')[2].rpartition('"')[0])
