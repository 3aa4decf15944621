"""Which rows of an embedding a gradient reaches. TensorFlow's optimizers leave the other rows alone."""
from __future__ import annotations

from typing import Any, Sequence

import _graphstep

from ..core.graph import Graph, get_static_value
from ..core.ops import op
from ..core.tensors import Tensor

_READS = ("Identity", "ReadVariableOp")
_SHAPE_ONLY = ("Shape", "Size", "Rank")


def _consumers(root: Graph, ys: Sequence[Tensor]) -> dict[_graphstep.Value, list[_graphstep.Operation]]:
    consumers: dict[_graphstep.Value, list[_graphstep.Operation]] = {}
    pending = list({root.value_of(y)[0]: None for y in ys})
    seen = set(pending)
    while pending:
        operation = pending.pop()
        for value in operation.inputs:
            consumers.setdefault(value, []).append(operation)
            if value[0] not in seen:
                seen.add(value[0])
                pending.append(value[0])
    return consumers


def _lookups(root: Graph, variable: Any, consumers: dict[_graphstep.Value, list[_graphstep.Operation]]) -> list[Any]:
    """Empty unless all uses of the variable gather its rows."""
    lookups, pending = [], [root.value_of(variable.handle)]
    while pending:
        for use in map(root.operation, consumers.get(pending.pop(), [])):
            if use.type in _READS:
                pending.append(use.outputs[0].value)
            elif use.type == "ResourceGather" or use.type == "GatherV2" and get_static_value(use.inputs[2]) == 0:
                lookups.append(use)
            elif use.type not in _SHAPE_ONLY:
                return []
    return lookups


def lookups_of(root: Graph, ys: Sequence[Any], xs: Sequence[Any]) -> list[list[Any]]:
    """For each of `xs`, the ops that gather its rows, if they are all its uses."""
    are_gathered = [getattr(x, "is_gathered", False) for x in xs]
    consumers = _consumers(root, ys) if any(are_gathered) else {}
    return [_lookups(root, x, consumers) if is_gathered else [] for x, is_gathered in zip(xs, are_gathered)]


def rows_of(gradient: Any) -> Any:
    """Each once, or None for a dense gradient."""
    lists = [op("Reshape", op("Cast", rows, DstT="int64"), [-1]) for rows in getattr(gradient, "gathered_rows", ())]
    return op("Unique", op("ConcatV2", lists, 0) if lists[1:] else lists[0])[0] if lists else None
