"""Lets the everyday functions of `tf` take ragged tensors."""
from __future__ import annotations

import functools
from typing import Any, Callable

from ..api import arrays
from ..api.creation import arange
from ..api.math import cast
from ..core import dtypes
from ..core.exports import ROOTS, export, find, publish
from ..core.ops import convert_to_tensor, op
from .ragged import RaggedTensor, as_rows, count_rows, elementwise, take_rows


def _extend(paths: str, on_ragged: Callable[..., Any]) -> None:
    """`on_ragged` takes the plain function first."""
    def extended(plain: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(plain)
        def either(*args: Any, **kwargs: Any) -> Any:
            operands = args[0] if paths == "concat" and args and isinstance(args[0], (list, tuple)) else args[:2]
            is_ragged = any(isinstance(each, RaggedTensor) for each in operands)
            return on_ragged(plain, *args, **kwargs) if is_ragged else plain(*args, **kwargs)
        return either
    for generation, root in ROOTS.items():
        for path in paths.split():
            if path.rpartition(".")[2] in vars(find(root, path.split(".")[:-1])):
                publish(extended(find(root, path.split("."))), path, [generation])


def _both(names: str) -> str:
    return " ".join(f"{name} math.{name}" for name in names.split())


_extend(_both("abs exp log sqrt square negative sign round floor ceil sin cos tanh sigmoid logical_not") + " cast "
        "zeros_like ones_like identity clip_by_value nn.relu strings.length strings.upper strings.lower strings.strip "
        "strings.substr strings.to_number strings.as_string strings.regex_replace strings.to_hash_bucket_fast",
        lambda plain, *args, **kwargs: elementwise(plain, 1, *args, **kwargs))
_extend(_both("add subtract multiply divide pow maximum minimum equal not_equal less less_equal greater greater_equal "
              "logical_and logical_or"), lambda plain, *args, **kwargs: elementwise(plain, 2, *args, **kwargs))


def _segments(kind: str, values: Any, ids: Any, count: Any) -> Any:
    if kind != "Mean":
        return op(f"UnsortedSegment{kind}", values, ids, count)
    return _segments("Sum", values, ids, count) / _segments("Sum", op("OnesLike", values), ids, count)


def _reduced(kind: str, plain: Callable[..., Any], rows: RaggedTensor, axis: int | None = None) -> Any:
    if axis is None:
        return _segments(kind, rows.flat_values, op("ZerosLike", cast(rows.flat_values, dtypes.int32)), 1)[0]
    axis %= arrays.rank_of(rows)
    if axis > 1:
        inner = rows.values
        return rows.with_values(_reduced(kind, plain, inner, axis - 1) if rows.ragged_rank > 1 else
                                plain(inner, axis - 1))
    if rows.ragged_rank > 1:
        raise ValueError("GraphStep reduces a ragged tensor of several ragged axes along its last ones only.")
    if axis == 1:
        return _segments(kind, rows.values, rows.value_rowids(), rows.nrows())
    columns = arange(count_rows(rows.values)) - arrays.gather(rows.row_starts(), rows.value_rowids())
    return _segments(kind, rows.values, columns, op("Max", rows.row_lengths(), 0))


for _kind in ("Sum", "Mean", "Max", "Min", "Prod"):
    _extend(_both(f"reduce_{_kind.lower()}"), functools.partial(_reduced, _kind))


def _as_ragged(rows: Any) -> RaggedTensor:
    return rows if isinstance(rows, RaggedTensor) else RaggedTensor.from_tensor(rows)


def _concatenated(plain: Callable[..., Any], values: Any, axis: int) -> Any:
    if not any(isinstance(each, RaggedTensor) for each in values):
        return plain(values, axis)
    parts = list(map(_as_ragged, values))
    axis %= arrays.rank_of(parts[0])
    inner = _concatenated(plain, [each.values for each in parts], 0 if axis < 2 else axis - 1)
    if axis == 0:
        return RaggedTensor.from_row_lengths(inner, op("ConcatV2", [each.row_lengths() for each in parts], 0))
    if axis > 1:
        return parts[0].with_values(inner)
    order = arrays.argsort(op("ConcatV2", [each.value_rowids() for each in parts], 0))
    return RaggedTensor(take_rows(inner, order), op("AddN", [each.row_splits for each in parts]))


def _gathered(plain: Callable[..., Any], params: Any, indices: Any) -> Any:
    if isinstance(indices, RaggedTensor):
        return indices.with_values(_gathered(plain, params, indices.values))
    return params[indices] if convert_to_tensor(indices).shape.rank == 0 else take_rows(as_rows(params), indices)


_extend("concat", _concatenated)
_extend("gather nn.embedding_lookup", _gathered)
_extend("size", lambda plain, rows: plain(rows.flat_values))
_extend("strings.reduce_join", lambda plain, rows, axis, separator="": op(
    "UnsortedSegmentJoin", rows.values, rows.value_rowids(), rows.nrows(), separator=separator)
    if rows.shape.rank == 2 and axis in (1, -1) else plain(rows, axis))


@export("ragged.stack")
def stack(values: Any) -> Any:
    parts = list(map(as_rows, values))
    if arrays.rank_of(parts[0]) > 1:
        parts = list(map(_as_ragged, parts))
    return RaggedTensor.from_row_lengths(_concatenated(functools.partial(op, "ConcatV2"), parts, 0),
                                         list(map(count_rows, parts)))


@export("ragged.boolean_mask")
def boolean_mask(data: Any, mask: Any) -> Any:
    data, mask = _as_ragged(data), as_rows(mask)
    if mask.shape.rank == 1:
        return take_rows(data, op("Where", mask)[:, 0])
    kept = op("Where", _as_ragged(mask).values)[:, 0]
    return RaggedTensor.from_value_rowids(take_rows(data.values, kept), arrays.gather(data.value_rowids(), kept),
                                          data.nrows())
