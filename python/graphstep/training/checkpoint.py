"""tf.train.Checkpoint, which names variables by the path of attributes that leads to them."""
from __future__ import annotations

import os
from typing import Any, Callable

from ..core import dtypes
from ..core.exports import export
from ..core.graph import outermost_root, using_graph
from ..core.messages import message_class
from ..core.ops import op
from ..core.variables import Variable
from ..eager.function import Function
from ..layers.modules import Trackable
from .checkpoint_files import Reader, get_checkpoint_state, keep_newest, write_state

GRAPH_KEY = "_CHECKPOINTABLE_OBJECT_GRAPH"


def _is_tracked(value: Any, kinds: tuple[type, ...] = ()) -> bool:
    return isinstance(value, (Variable, Trackable, *kinds)) or \
        (isinstance(value, (list, tuple, dict)) and bool(members_of(value, kinds)))


def members_of(owner: Any, kinds: tuple[type, ...] = ()) -> dict[str, Any]:
    """Those that are or hold variables, modules or things of these kinds."""
    items = () if isinstance(owner, Variable) else vars(owner).items() if isinstance(owner, Trackable) else \
        owner.items() if isinstance(owner, dict) else enumerate(owner)
    return {str(name): value for name, value in items if _is_tracked(value, kinds)}


class ObjectGraph:
    """All that a root holds, numbered breadth first."""

    def __init__(self, root: Any, members: Callable[[Any], dict[str, Any]] = members_of) -> None:
        self.message: Any = message_class("TrackableObjectGraph")()
        self.objects, self.variables = [root], dict[str, Any]()
        paths, numbers = [""], {id(root): 0}
        for path, owner in zip(paths, self.objects):
            node = self.message.nodes.add()
            if isinstance(owner, Variable):
                key = f"{path}.ATTRIBUTES/VARIABLE_VALUE"
                node.attributes.add(name="VARIABLE_VALUE", full_name=owner.name.partition(":")[0], checkpoint_key=key)
                self.variables[key] = owner
            for name, part in members(owner).items():
                if id(part) not in numbers:
                    numbers[id(part)] = len(paths)
                    paths.append(f"{path}{name.replace('.', '..').replace('/', '.S')}/")
                    self.objects.append(part)
                node.children.add(node_id=numbers[id(part)], local_name=name)

    def write(self, prefix: str) -> None:
        os.makedirs(os.path.dirname(prefix) or ".", exist_ok=True)
        op("SaveV2", os.path.abspath(prefix), [*self.variables, GRAPH_KEY], [""] * (len(self.variables) + 1),
           [*self.variables.values(), self.message.SerializeToString()])


class Restoration:
    def __init__(self, root: Any, path: str | None) -> None:
        self._root, self._reader = root, None if path is None else Reader(path)
        self._matched: dict[int, Any] = {}
        self._nodes: Any = []
        if self._reader:
            self._nodes = getattr(message_class("TrackableObjectGraph").FromString(
                self._reader.get_tensor(GRAPH_KEY)), "nodes")
            self._restore(0, root)

    def _restore(self, number: int, owner: Any) -> None:
        assert self._reader
        if self._matched.get(number) is owner:
            return
        self._matched[number] = owner
        node = self._nodes[number]
        for attribute in node.attributes if isinstance(owner, Variable) else ():
            with using_graph(None):
                owner.assign(self._reader.get_tensor(attribute.checkpoint_key))
        children = {child.local_name: child.node_id for child in node.children}

        def restore_part(name: str, part: Any) -> None:
            if name in children and _is_tracked(part):
                self._restore(children.pop(name), part)

        for name, part in members_of(owner).items():
            restore_part(name, part)
        if isinstance(owner, Trackable):
            vars(owner)["_on_attribute"] = restore_part

    def assert_existing_objects_matched(self) -> Restoration:
        restored = set(map(id, self._matched.values()))
        if missing := [key for key, variable in ObjectGraph(self._root).variables.items()
                       if id(variable) not in restored and not key.startswith("save_counter/")]:
            raise AssertionError(f"These variables were not found in the checkpoint: {missing}")
        return self

    def assert_consumed(self) -> Restoration:
        if unused := [attribute.checkpoint_key for number, node in enumerate(self._nodes)
                      for attribute in node.attributes if number not in self._matched]:
            raise AssertionError(f"Unresolved objects in the checkpoint: {unused}")
        return self.assert_existing_objects_matched()

    def expect_partial(self) -> Restoration:
        return self


@export("train.Checkpoint")
class Checkpoint(Trackable):
    def __init__(self, root: Any = None, **parts: Any) -> None:
        if outermost_root():
            raise RuntimeError("In GraphStep, tf.train.Checkpoint needs eager execution. Use tf.train.Saver.")
        for name, part in parts.items():
            if not isinstance(part, (Variable, Trackable, Function, list, tuple, dict)):
                raise ValueError(f"A Checkpoint holds variables, modules and optimizers, but {name} is {part!r}.")
        vars(self).update(parts)
        self._whole = lambda: self if root is None else members_of(root) | members_of(self)

    def _count_saves(self) -> Any:
        if "save_counter" not in vars(self):
            self.save_counter = Variable(0, False, dtype=dtypes.int64, name="save_counter")
        return self.save_counter

    def write(self, file_prefix: str) -> str:
        ObjectGraph(self._whole()).write(file_prefix)
        return os.fspath(file_prefix)

    def write_numbered(self, file_prefix: str, number: Any = None) -> str:
        count = self._count_saves().assign_add(1)
        return self.write(f"{file_prefix}-{int(count if number is None else number)}")

    def save(self, file_prefix: str) -> str:
        path = self.write_numbered(file_prefix)
        write_state([path])
        return path

    def read(self, save_path: str | None) -> Restoration:
        return Restoration(self._whole(), save_path)

    def restore(self, save_path: str | None) -> Restoration:
        self._count_saves()
        return self.read(save_path)


@export("train.CheckpointManager")
class CheckpointManager:
    def __init__(self, checkpoint: Checkpoint, directory: str, max_to_keep: int | None, *,
                 checkpoint_name: str = "ckpt") -> None:
        self.checkpoint, self.directory, self._most = checkpoint, os.fspath(directory), max_to_keep
        self._prefix = os.path.join(directory, checkpoint_name)
        state = get_checkpoint_state(directory)
        self.checkpoints: list[str] = list(state.all_model_checkpoint_paths) if state else []

    @property
    def latest_checkpoint(self) -> str | None:
        return self.checkpoints[-1] if self.checkpoints else None

    def save(self, checkpoint_number: Any = None) -> str:
        path = self.checkpoint.write_numbered(self._prefix, checkpoint_number)
        self.checkpoints = keep_newest(self.checkpoints, path, self._most)
        write_state(self.checkpoints)
        return path

    def restore_or_initialize(self) -> str | None:
        self.checkpoint.restore(self.latest_checkpoint)
        return self.latest_checkpoint
