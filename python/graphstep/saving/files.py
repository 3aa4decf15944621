"""The folder of a SavedModel."""
from __future__ import annotations

import os
from typing import Any

import _graphstep

from ..core.exports import export, publish
from ..core.messages import message_class
from .structures import part

SERVING, DEFAULT_SIGNATURE, PREDICT = "serve", "serving_default", "tensorflow/serving/predict"
for _module, _names in {"tag_constants": dict(SERVING=SERVING, TRAINING="train"), "signature_constants": dict(
        DEFAULT_SERVING_SIGNATURE_DEF_KEY=DEFAULT_SIGNATURE, PREDICT_METHOD_NAME=PREDICT, PREDICT_INPUTS="inputs",
        PREDICT_OUTPUTS="outputs")}.items():
    for _name, _value in _names.items():
        publish(_value, f"saved_model.{_name}")
        publish(_value, f"saved_model.{_module}.{_name}", [1])


def variables_prefix(folder: Any) -> str:
    return os.path.abspath(os.path.join(folder, "variables", "variables"))


@export("saved_model.contains_saved_model")
def contains_saved_model(export_dir: Any) -> bool:
    return any(os.path.isfile(os.path.join(export_dir, f"saved_model.{ending}")) for ending in ("pb", "pbtxt"))


def write(folder: Any, meta_graphs: list[Any]) -> str:
    os.makedirs(folder, exist_ok=True)
    path = os.path.join(folder, "saved_model.pb")
    _graphstep.write_file(path, part("SavedModel", saved_model_schema_version=1,
                                     meta_graphs=meta_graphs).SerializeToString())
    return path


def read(folder: Any, tags: Any) -> Any:
    """The MetaGraphDef with these tags, or without tags the only one."""
    if not contains_saved_model(folder):
        raise OSError(f"SavedModel file does not exist at: {folder}")
    is_text = not os.path.isfile(os.path.join(folder, "saved_model.pb"))
    with open(os.path.join(folder, "saved_model.pb" + "txt" * is_text), "rb") as file:
        graphs = message_class("SavedModel")().parse(file.read(), is_text).meta_graphs
    wanted = {tags} if isinstance(tags, str) else set(tags or ())
    fitting = [each for each in graphs if tags is None or set(each.meta_info_def.tags) == wanted]
    if len(fitting) != 1:
        raise RuntimeError(f"The tags must be one of {[list(each.meta_info_def.tags) for each in graphs]}, not {tags}.")
    return fitting[0]


@export(v1="saved_model.build_tensor_info saved_model.utils.build_tensor_info")
def tensor_info(tensor: Any) -> Any:
    return part("TensorInfo", name=tensor.name, dtype=tensor.dtype.base_dtype.as_datatype_enum,
                tensor_shape=tensor.shape.as_proto())


@export(v1="saved_model.build_signature_def saved_model.signature_def_utils.build_signature_def")
def signature_def(inputs: Any = None, outputs: Any = None, method_name: str | None = None) -> Any:
    return part("SignatureDef", inputs=inputs or {}, outputs=outputs or {}, method_name=method_name)


@export(v1="saved_model.predict_signature_def saved_model.signature_def_utils.predict_signature_def")
def predict_signature_def(inputs: dict[str, Any], outputs: dict[str, Any]) -> Any:
    inputs, outputs = ({key: tensor_info(tensor) for key, tensor in ends.items()} for ends in (inputs, outputs))
    return signature_def(inputs, outputs, PREDICT)
