"""Which rows of an embedding a gradient reaches. TensorFlow's optimizers leave the other rows alone."""
from __future__ import annotations

from typing import Any, Callable, Sequence

import _graphstep

from ..core import nest
from ..core.graph import Graph, get_static_value
from ..core.ops import op

Step = Callable[[list[Any]], list[Any]]
_READS = ("Identity", "ReadVariableOp")
_SHAPE_ONLY = ("Shape", "Size", "Rank")


def _consumers(ys: Sequence[_graphstep.Value]) -> dict[_graphstep.Value, list[_graphstep.Operation]]:
    consumers: dict[_graphstep.Value, list[_graphstep.Operation]] = {}
    pending = list({y[0]: None for y in ys})
    seen = set(pending)
    while pending:
        operation = pending.pop()
        for value in operation.inputs:
            consumers.setdefault(value, []).append(operation)
            if value[0] not in seen:
                seen.add(value[0])
                pending.append(value[0])
    return consumers


def _lookups(root: Graph, handle: Any, consumers: dict[_graphstep.Value, list[_graphstep.Operation]]) -> list[Any]:
    """Empty unless all uses of the variable gather its rows."""
    lookups, pending = [], [handle]
    while pending:
        for use in map(root.operation, consumers.get(pending.pop(), [])):
            if use.type in _READS:
                pending.append(use.outputs[0].value)
            elif use.type == "ResourceGather" or use.type == "GatherV2" and get_static_value(use.inputs[2]) == 0:
                lookups.append(use)
            elif use.type not in _SHAPE_ONLY:
                return []
    return lookups


def noting_lookups(root: Graph, ys: list[Any], xs: list[Any], owners: Sequence[Any], differentiate: Step,
                   as_tensors: Step) -> list[Any]:
    """The gradients by `xs`. That of a variable whose uses all gather rows tells which rows, and their gradients.

    `ys` and `xs` are the builder's values, and `owners` the tensors or variables behind `xs`.
    """
    are_gathered = [getattr(owner, "may_be_gathered", False) for owner in owners]
    consumers = _consumers(ys) if any(are_gathered) else {}
    lookups = [_lookups(root, x, consumers) if is_gathered else [] for x, is_gathered in zip(xs, are_gathered)]
    every = nest.flatten(lookups)
    found = differentiate(xs + [lookup.outputs[0].value for lookup in every])
    tensors = as_tensors(found + [lookup.inputs[1].value for lookup in every])
    pairs = iter(zip(tensors[len(found):], tensors[len(xs):]))
    for gradient, own in zip(tensors, lookups):
        reached = [(rows, part) for _, (rows, part) in zip(own, pairs) if part is not None]
        if gradient is not None and reached:
            gradient.gathered_rows, gradient.gathered_parts = zip(*reached)
    return tensors[:len(xs)]


def squared(gradient: Any) -> Any:
    """As Keras's optimizers see it, which square each lookup of a row by itself."""
    if not hasattr(gradient, "gathered_parts"):
        return op("Square", gradient)
    return op("AddN", [op("UnsortedSegmentSum", op("Square", part), rows, op("Shape", gradient)[0])
                       for rows, part in zip(gradient.gathered_rows, gradient.gathered_parts)])


def rows_of(gradient: Any) -> Any:
    """Each once, or None for a dense gradient."""
    lists = [op("Reshape", op("Cast", rows, DstT="int64"), [-1]) for rows in getattr(gradient, "gathered_rows", ())]
    return op("Unique", op("ConcatV2", lists, 0) if lists[1:] else lists[0])[0] if lists else None
