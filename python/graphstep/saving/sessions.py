"""TensorFlow 1's way to write and read a SavedModel, through a session."""
from __future__ import annotations

import os
from typing import Any

from ..core.exports import export
from ..graphs.variable_scopes import global_variables
from ..training.saver import Saver, export_meta_graph, import_meta_graph
from . import files

_INIT_KEYS = ("saved_model_main_op", "legacy_init_op")


@export(v1="saved_model.Builder saved_model.builder.SavedModelBuilder")
class SavedModelBuilder:
    def __init__(self, export_dir: Any) -> None:
        if os.path.isdir(export_dir) and os.listdir(export_dir):
            raise AssertionError(f"Export directory already exists, and isn't empty: {export_dir}")
        self._folder, self._graphs = export_dir, list[Any]()

    def add_meta_graph_and_variables(self, sess: Any, tags: Any, signature_def_map: Any = None, *, main_op: Any = None,
                                     legacy_init_op: Any = None, clear_devices: bool = False,
                                     strip_default_attrs: bool = False) -> None:
        with sess.graph.as_default():
            saver = Saver() if global_variables() else None
            if saver:
                saver.save(sess, files.variables_prefix(self._folder), write_meta_graph=False, write_state=False)
            meta = export_meta_graph(saver_def=saver and saver.saver_def)
        meta.meta_info_def.tags.extend(tags)
        meta.signature_def.update(signature_def_map or {})
        if init := main_op or legacy_init_op:
            meta.collection_def[_INIT_KEYS[0]].node_list.value.append(init.name)
        self._graphs.append(meta)

    def save(self) -> bytes:
        return os.fsencode(files.write(self._folder, self._graphs))


@export(v1="saved_model.simple_save")
def simple_save(session: Any, export_dir: Any, inputs: Any, outputs: Any, legacy_init_op: Any = None) -> None:
    builder = SavedModelBuilder(export_dir)
    builder.add_meta_graph_and_variables(session, [files.SERVING], {
        files.DEFAULT_SIGNATURE: files.predict_signature_def(inputs, outputs)}, main_op=legacy_init_op)
    builder.save()


@export(v1="saved_model.load saved_model.loader.load")
def load(sess: Any, tags: Any, export_dir: Any) -> Any:
    meta = files.read(export_dir, tags)
    with sess.graph.as_default():
        if saver := import_meta_graph(meta):
            saver.restore(sess, files.variables_prefix(export_dir))
    sess.run([sess.graph.get_collection(key) for key in _INIT_KEYS])
    return meta
