"""Checkpoints on disk, and the file `checkpoint` that lists those of a folder."""
from __future__ import annotations

import glob
import os
from typing import Any

import _graphstep

from ..core import dtypes, errors
from ..core.exports import export, publish
from ..core.graph import using_graph
from ..core.messages import message_class
from ..core.ops import op


def write_state(prefixes: list[str]) -> None:
    """The newest comes last. Paths are relative, so the folder can be moved."""
    folder = os.path.dirname(prefixes[-1])
    names = [os.path.relpath(prefix, folder or ".") for prefix in prefixes]
    state = message_class("CheckpointState")(model_checkpoint_path=names[-1], all_model_checkpoint_paths=names)
    _graphstep.write_file(os.path.join(folder, "checkpoint"), str(state).encode())


def keep_newest(prefixes: list[str], prefix: str, most: int | None) -> list[str]:
    """Adds a checkpoint to a list, and deletes the files of those that drop out."""
    prefixes = [other for other in prefixes if other != prefix] + [prefix]
    for old in prefixes[:-most] if most else ():
        for ending in (".index", ".meta", ".data-?????-of-?????"):
            for file in glob.glob(glob.escape(old) + ending):
                os.remove(file)
    return prefixes[-most:] if most else prefixes


@export("train.get_checkpoint_state")
def get_checkpoint_state(checkpoint_dir: str) -> Any:
    path = os.path.join(checkpoint_dir, "checkpoint")
    if not os.path.isfile(path):
        return None
    with open(path, encoding="utf-8") as file:
        state: Any = message_class("CheckpointState")().parse(file.read(), True)
    state.model_checkpoint_path = os.path.join(checkpoint_dir, state.model_checkpoint_path)
    state.all_model_checkpoint_paths = [os.path.join(checkpoint_dir, name) for name in state.all_model_checkpoint_paths]
    return state


@export(v1="train.checkpoint_exists")
def checkpoint_exists(checkpoint_prefix: str) -> bool:
    return os.path.exists(f"{checkpoint_prefix}.index")


@export("train.latest_checkpoint")
def latest_checkpoint(checkpoint_dir: str) -> str | None:
    state = get_checkpoint_state(checkpoint_dir)
    return state.model_checkpoint_path if state and checkpoint_exists(state.model_checkpoint_path) else None


@export("train.load_checkpoint", v1="train.NewCheckpointReader")
class Reader:
    def __init__(self, ckpt_dir_or_file: str) -> None:
        prefix = latest_checkpoint(ckpt_dir_or_file) if os.path.isdir(ckpt_dir_or_file) else ckpt_dir_or_file
        if not prefix or not checkpoint_exists(prefix):
            raise errors.NotFoundError(None, None, f"There is no checkpoint at {ckpt_dir_or_file}")
        self._prefix = os.path.abspath(prefix)
        self._entries: dict[str, Any] = {name: message_class("BundleEntryProto").FromString(entry)
                                         for name, entry in _graphstep.checkpoint_index(self._prefix).items()}

    def has_tensor(self, name: str) -> bool:
        return name in self._entries

    def get_variable_to_shape_map(self) -> dict[str, list[int]]:
        return {name: [dim.size for dim in entry.shape.dim] for name, entry in self._entries.items()}

    def get_variable_to_dtype_map(self) -> dict[str, dtypes.DType]:
        return {name: dtypes.as_dtype(entry.dtype) for name, entry in self._entries.items()}

    def check_has(self, name: str) -> None:
        if name not in self._entries:
            raise errors.NotFoundError(None, None, f"Key {name} not found in checkpoint {self._prefix}")

    def get_tensor(self, name: str) -> Any:
        self.check_has(name)
        with using_graph(None):
            return op("RestoreV2", self._prefix, [name], [""], dtypes=[self._entries[name].dtype])[0].numpy()


publish(lambda ckpt_dir_or_file: sorted(Reader(ckpt_dir_or_file).get_variable_to_shape_map().items()),
        "train.list_variables")
publish(lambda ckpt_dir_or_file, name: Reader(ckpt_dir_or_file).get_tensor(name.removesuffix(":0")),
        "train.load_variable")
