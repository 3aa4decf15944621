"""tf.train.Saver, and MetaGraphs."""
from __future__ import annotations

import os
from typing import Any

import _graphstep

from ..api.files import import_graph_def, open_file
from ..core import nest
from ..core.exports import export
from ..core.graph import Graph, Operation, get_default_graph
from ..core.messages import Message, message_class
from ..core.ops import op
from ..core.scopes import GraphKeys, control_dependencies, group, name_scope
from ..core.shapes import TensorShape
from ..core.tensors import SymbolicTensor
from ..core.variables import GraphVariable
from ..graphs.variable_scopes import global_variables
from .checkpoint_files import Reader, checkpoint_exists, keep_newest, write_state

_VARIABLE_KEYS = (GraphKeys.GLOBAL_VARIABLES, GraphKeys.LOCAL_VARIABLES, GraphKeys.TRAINABLE_VARIABLES,
                  GraphKeys.MODEL_VARIABLES, GraphKeys.MOVING_AVERAGE_VARIABLES, GraphKeys.METRIC_VARIABLES,
                  GraphKeys.GLOBAL_STEP)


@export(v1="train.Saver")
class Saver:
    def __init__(self, var_list: Any = None, *, max_to_keep: int | None = 5, name: str | None = None,
                 saver_def: Any = None, keep_checkpoint_every_n_hours: float | None = None, sharded: bool = False,
                 save_relative_paths: bool = False, write_version: Any = None) -> None:
        self.last_checkpoints: list[str] = []
        self._graph = get_default_graph()
        self._keys: list[str] = []
        # One who asks to keep some for good must lose none.
        self._most = None if keep_checkpoint_every_n_hours else saver_def.max_to_keep if saver_def else max_to_keep
        self.saver_def = saver_def or self._build(global_variables() if var_list is None else var_list, name)

    def _build(self, variables: Any, name: str | None) -> Any:
        named = variables if isinstance(variables, dict) else {variable.op.name: variable for variable in variables}
        if not named:
            raise ValueError("No variables to save")
        keys, values, slices = sorted(named), nest.flatten(named), [""] * len(named)
        self._keys, self._graph = keys, values[0].graph
        with self._graph.as_default(), name_scope(name, "save"):
            prefix = op("PlaceholderWithDefault", "model", shape=TensorShape([]), name="Const")
            with control_dependencies([op("SaveV2", prefix, keys, slices, values)]):
                saved = op("Identity", prefix, name="control_dependency")
            stored = op("RestoreV2", prefix, keys, slices, dtypes=[value.dtype for value in values])
            restored = group([variable.assign(value) for variable, value in zip(values, stored)], name="restore_all")
        return message_class("SaverDef")(filename_tensor_name=prefix.name, save_tensor_name=saved.name, version=2,
                                         restore_op_name=restored.name, max_to_keep=self._most or 0)

    def as_saver_def(self) -> Any:
        return self.saver_def

    def save(self, sess: Any, save_path: str, global_step: Any = None, *, write_meta_graph: bool = True,
             write_state: bool = True) -> str:
        step = sess.run(global_step) if hasattr(global_step, "as_tensor") else global_step
        prefix = os.fspath(save_path) if step is None else f"{save_path}-{int(step)}"
        os.makedirs(os.path.dirname(prefix) or ".", exist_ok=True)
        sess.run(self.saver_def.save_tensor_name, {self.saver_def.filename_tensor_name: os.path.abspath(prefix)})
        if write_meta_graph:
            self.export_meta_graph(f"{prefix}.meta")
        if write_state:
            self._record(prefix)
        return prefix

    def _record(self, prefix: str) -> None:
        self.last_checkpoints = keep_newest(self.last_checkpoints, prefix, self._most)
        write_state(self.last_checkpoints)

    def restore(self, sess: Any, save_path: str) -> None:
        if not save_path or not checkpoint_exists(save_path):
            raise ValueError(f"The passed save_path is not a valid checkpoint: {save_path}")
        reader = Reader(save_path)
        for key in self._keys:
            reader.check_has(key)
        sess.run(self.saver_def.restore_op_name, {self.saver_def.filename_tensor_name: os.path.abspath(save_path)})

    def export_meta_graph(self, filename: str | None = None, **options: Any) -> Any:
        return export_meta_graph(filename, saver_def=self.saver_def, graph=self._graph, **options)


def _variable_bytes(variable: Any) -> bytes:
    return message_class("VariableDef")(
        variable_name=variable.name, initializer_name=variable.initializer.name, trainable=variable.trainable,
        snapshot_name=variable.snapshot.name, initial_value_name=variable.initial_value.name,
        is_resource=variable.is_resource).SerializeToString()


def _write_collection(collection: Any, key: str, items: list[Any]) -> None:
    if key in _VARIABLE_KEYS:
        collection.bytes_list.value.extend(map(_variable_bytes, items))
    elif all(isinstance(item, (SymbolicTensor, Operation, GraphVariable)) for item in items):
        collection.node_list.value.extend(item.name for item in items)
    for kind, field in ((str, "bytes_list"), (bytes, "bytes_list"), (int, "int64_list"), (float, "float_list")):
        if all(isinstance(item, kind) for item in items):
            getattr(collection, field).value.extend(items)


@export(v1="train.export_meta_graph")
def export_meta_graph(filename: str | None = None, *, saver_def: Any = None, collection_list: Any = None,
                      as_text: bool = False, graph: Graph | None = None, clear_devices: bool = False) -> Any:
    graph = graph or get_default_graph()
    meta: Any = message_class("MetaGraphDef")(graph_def=graph.as_graph_def(), saver_def=saver_def)
    for key in collection_list or graph.get_all_collection_keys():
        if isinstance(key, str) and graph.get_collection(key):
            _write_collection(meta.collection_def[key], key, graph.get_collection(key))
    if filename:
        os.makedirs(os.path.dirname(filename) or ".", exist_ok=True)
        _graphstep.write_file(os.fspath(filename), str(meta).encode() if as_text else meta.SerializeToString())
    return meta


def _imported_variable(graph: Graph, prefix: str, data: bytes) -> Any:
    described: Any = message_class("VariableDef").FromString(data)
    handle: Any = graph.get_tensor_by_name(prefix + described.variable_name)
    if handle.variable is None:
        initializer = graph.get_operation_by_name(prefix + described.initializer_name.partition(":")[0])
        snapshot = graph.get_tensor_by_name(prefix + described.snapshot_name)
        raw = _graphstep.Variable(handle.value, initializer.inputs[1].value, snapshot.value, initializer.raw)
        object.__new__(GraphVariable).adopt(graph, raw, False, [])
    variable: Any = handle.variable
    variable.trainable |= described.trainable
    return variable


def _read_collection(graph: Graph, prefix: str, key: str, collection: Any) -> list[Any]:
    kind = collection.WhichOneof("kind")
    items = list(getattr(collection, kind).value) if kind else []
    if kind == "node_list":
        return [graph.as_graph_element(prefix + name) for name in items]
    return [_imported_variable(graph, prefix, item) for item in items] if key in _VARIABLE_KEYS else items


@export(v1="train.import_meta_graph")
def import_meta_graph(meta_graph_or_file: Any, clear_devices: bool = False, import_scope: str | None = None, *,
                      input_map: Any = None) -> Saver | None:
    meta: Any = meta_graph_or_file
    if not isinstance(meta, Message):
        with open_file(meta, "rb") as file:
            data = file.read()
        meta = message_class("MetaGraphDef")().parse(data, data.startswith((b"meta_info_def {", b"graph_def {")))
    graph = get_default_graph()
    first_op = graph.block.size()
    import_graph_def(meta.graph_def, input_map, name=import_scope or "")
    old_name = meta.graph_def.node[0].name
    new_name = graph.operation(graph.block.operations[first_op]).name
    if not new_name.endswith(old_name):
        raise ValueError(f"The graph already has a node called {old_name}. Call tf.reset_default_graph() first, or "
                         "give an import_scope.")
    prefix = new_name.removesuffix(old_name)
    for key, collection in meta.collection_def.items():
        graph.get_collection_ref(key).extend(_read_collection(graph, prefix, key, collection))
    for variable in graph.get_collection(GraphKeys.TRAINABLE_VARIABLES):
        variable.trainable = True
    if not meta.HasField("saver_def"):
        return Saver() if global_variables() else None
    saver_def = message_class("SaverDef").FromString(meta.saver_def.SerializeToString())
    for field in ("filename_tensor_name", "save_tensor_name", "restore_op_name"):
        setattr(saver_def, field, prefix + getattr(saver_def, field))
    return Saver(saver_def=saver_def)
