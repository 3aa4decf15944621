"""The modules below tensorflow.python that scripts import, as views of the public names."""
from __future__ import annotations

from typing import Any

from ..core.exports import ROOTS, Namespace, find, lacking, publish
from ..core.tensors import EagerTensor
from ..core.variables import ResourceVariable


class _View(Namespace):
    def __init__(self, path: str, home: str, **own: Any) -> None:
        super().__init__(f"tensorflow.python.{path}")
        vars(self).update(own, _home=home.split())

    def __getattr__(self, name: str) -> Any:
        found = None if name.startswith("_") else find(ROOTS[1], [*self._home, name])
        if found is None:
            raise AttributeError(lacking(f"{self.__name__}.{name}"))
        return found


for _home, _paths in {
        "": "framework.ops framework.dtypes framework.constant_op framework.tensor_shape framework.tensor_spec "
            "ops.array_ops ops.math_ops ops.control_flow_ops ops.variables ops.variable_scope ops.state_ops "
            "ops.random_ops ops.init_ops ops.clip_ops ops.resource_variable_ops client.session eager.context",
        "nn": "ops.nn ops.nn_ops ops.rnn", "nn rnn_cell": "ops.rnn_cell", "nest": "util.nest"}.items():
    for _path in _paths.split():
        publish(_View(_path, _home, EagerTensor=EagerTensor, ResourceVariable=ResourceVariable), f"python.{_path}")
