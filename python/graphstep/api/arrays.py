"""Functions that move a tensor's elements about."""
from __future__ import annotations

from typing import Any

import numpy as np

from ..core import dtypes
from ..core.exports import export
from ..core.graph import get_static_value
from ..core.ops import convert_to_tensor, holds_tensor, op
from ..core.scopes import control_dependencies, name_scope
from ..core.shapes import Dimension
from ..core.variables import Variable
from .creation import arange
from .math import all_axes, cast, reduce_prod


def rank_of(tensor: Any) -> int:
    if tensor.shape.rank is None:
        raise ValueError(f"The rank of {tensor!r} must be known here. Give it one with set_shape().")
    return int(tensor.shape.rank)


def sizes_of(tensor: Any) -> list[Any]:
    """Numbers where they are known, and scalar tensors elsewhere."""
    shape = None if tensor.shape.is_fully_defined() else op("Shape", tensor)
    return [shape[axis] if shape is not None and size is None else size
            for axis, size in zip(range(rank_of(tensor)), tensor.shape.sizes)]


def moved_axis(tensor: Any, source: int, target: int) -> Any:
    order = list(range(rank_of(tensor)))
    order.insert(target % len(order), order.pop(source))
    return tensor if order == sorted(order) else transpose(tensor, order)


@export("transpose")
def transpose(a: Any, perm: Any = None, conjugate: bool = False, name: str | None = "transpose") -> Any:
    with name_scope(name, "transpose", [a]) as scope:
        a = convert_to_tensor(a, name="a")
        if perm is None:
            perm = all_axes(a)[::-1] if a.shape.rank is None else list(range(a.shape.rank))[::-1]
        return op("ConjugateTranspose" if conjugate and a.dtype.is_complex else "Transpose", a, perm, name=scope)


@export("squeeze")
def squeeze(input: Any, axis: Any = None, name: str | None = None, squeeze_dims: Any = None) -> Any:
    axis = squeeze_dims if axis is None else axis
    return op("Squeeze", input, squeeze_dims=None if axis is None else np.ravel(axis), name=name)


@export("unstack")
def unstack(value: Any, num: int | None = None, axis: int = 0, name: str | None = "unstack") -> Any:
    value = convert_to_tensor(value)
    num = value.shape.sizes[axis] if num is None and value.shape else num
    if num is None:
        raise ValueError(f"Cannot infer argument `num` from shape {value.shape}")
    return op("Unpack", value, num=num, axis=axis, name=name)


@export("split")
def split(value: Any, num_or_size_splits: Any, axis: Any = 0, num: int | None = None,
          name: str | None = "split") -> Any:
    if isinstance(num_or_size_splits, (int, np.integer, Dimension)):
        return op("Split", axis, value, num_split=num_or_size_splits, name=name)
    sizes = convert_to_tensor(num_or_size_splits)
    return op("SplitV", value, sizes, axis, num_split=num or sizes.shape.as_list()[0], name=name)


@export("gather")
def gather(params: Any, indices: Any, validate_indices: Any = None, axis: Any = None, batch_dims: int = 0,
           name: str | None = None) -> Any:
    Variable.may_be_gathered = True
    takes_rows = batch_dims == 0 and (axis is None or isinstance(axis, int) and axis == 0)
    if isinstance(params, Variable) and params.is_resource and takes_rows:
        return params.sparse_read(indices, name)
    return op("GatherV2", params, indices, batch_dims if axis is None else axis, batch_dims=batch_dims, name=name)


@export("gather_nd")
def gather_nd(params: Any, indices: Any, batch_dims: int = 0, name: str | None = None) -> Any:
    if batch_dims:
        indices = convert_to_tensor(indices)
        sizes = sizes_of(indices)[:-1]
        places = [op("BroadcastTo", op("Reshape", arange(sizes[axis], dtype=indices.dtype),
                                       [-1] + [1] * (len(sizes) - axis)), [*sizes, 1]) for axis in range(batch_dims)]
        indices = op("ConcatV2", [*places, indices], -1)
    return op("GatherNd", params, indices, name=name)


@export("pad")
def pad(tensor: Any, paddings: Any, mode: str = "CONSTANT", constant_values: Any = 0, name: str | None = None) -> Any:
    if mode.upper() != "CONSTANT":
        return op("MirrorPad", tensor, paddings, mode=mode.upper(), name=name)
    if not holds_tensor(constant_values) and constant_values == 0:
        return op("Pad", tensor, paddings, name=name)
    return op("PadV2", tensor, paddings, constant_values, name=name)


def _where(select: str) -> Any:
    def where(condition: Any, x: Any = None, y: Any = None, name: str | None = None) -> Any:
        if (x is None) != (y is None):
            raise ValueError("x and y must both be non-None or both be None.")
        return op("Where", condition, name=name) if x is None else op(select, condition, x, y, name=name)
    return where


export(v1="where")(_where("Select"))
export(v1="where_v2", v2="where")(_where("SelectV2"))


@export("boolean_mask")
def boolean_mask(tensor: Any, mask: Any, axis: int | None = None, name: str | None = "boolean_mask") -> Any:
    with name_scope(name, "boolean_mask", [tensor, mask]):
        tensor, mask = convert_to_tensor(tensor), convert_to_tensor(mask)
        first = axis or 0
        last = first + rank_of(mask)
        tensor.shape[first:last].assert_is_compatible_with(mask.shape)
        if last - first > 1:
            shape = op("Shape", tensor)
            tensor = op("Reshape", tensor,
                        op("ConcatV2", [shape[:first], [reduce_prod(shape[first:last])], shape[last:]], 0))
        return gather(tensor, op("Where", op("Reshape", mask, [-1]))[:, 0], axis=first)


def _sorted(values: Any, axis: int, direction: str) -> tuple[Any, Any]:
    if direction not in ("ASCENDING", "DESCENDING"):
        raise ValueError(f"The direction must be ASCENDING or DESCENDING, not {direction!r}.")
    rows = moved_axis(convert_to_tensor(values), axis, -1)

    def flipped(keys: Any) -> Any:
        return keys if direction == "DESCENDING" else ~keys if keys.dtype.is_integer else -keys

    keys, indices = op("TopKV2", flipped(rows), sizes_of(rows)[-1])
    return moved_axis(flipped(keys), -1, axis), moved_axis(indices, -1, axis)


@export("sort")
def sort(values: Any, axis: int = -1, direction: str = "ASCENDING", name: str | None = None) -> Any:
    with name_scope(name, "sort", [values]):
        return _sorted(values, axis, direction)[0]


@export("argsort")
def argsort(values: Any, axis: int = -1, direction: str = "ASCENDING", stable: bool = False,
            name: str | None = None) -> Any:
    with name_scope(name, "argsort", [values]):
        return _sorted(values, axis, direction)[1]


@export("searchsorted")
def searchsorted(sorted_sequence: Any, values: Any, side: str = "left", out_type: Any = dtypes.int32,
                 name: str | None = None) -> Any:
    sequence = convert_to_tensor(sorted_sequence)
    values = convert_to_tensor(values, sequence.dtype)
    rows = [op("Reshape", tensor, [-1, sizes_of(tensor)[-1]]) for tensor in (sequence, values)]
    found = op("LowerBound" if side == "left" else "UpperBound", *rows, out_type=out_type, name=name)
    return op("Reshape", found, op("Shape", values))


@export("repeat")
def repeat(input: Any, repeats: Any, axis: int | None = None, name: str | None = None) -> Any:
    with name_scope(name, "Repeat", [input]):
        rows = op("Reshape", input, [-1]) if axis is None else convert_to_tensor(input)
        counts = op("BroadcastTo", cast(repeats, dtypes.int32), [sizes_of(rows)[axis or 0]])
        known = get_static_value(counts)
        total = op("Sum", counts, 0) if known is None else int(known.sum())
        return gather(rows, searchsorted(op("Cumsum", counts, 0), arange(total), "right"), axis=axis or 0)


@export("tuple")
def together(tensors: Any, control_inputs: Any = None, name: str | None = None) -> list[Any]:
    with control_dependencies(control_inputs or []):
        return list(op("IdentityN", list(tensors), name=name or "tuple"))


@export("strings.reduce_join", v1="reduce_join")
def reduce_join(inputs: Any, axis: Any = None, keepdims: bool = False, separator: str = "",
                name: str | None = None) -> Any:
    inputs = convert_to_tensor(inputs)
    return op("ReduceJoin", inputs, all_axes(inputs) if axis is None else axis, keep_dims=keepdims, separator=separator,
              name=name)


export(v1="batch_gather")(lambda params, indices, name=None: gather(
    params, indices, batch_dims=rank_of(convert_to_tensor(indices)) - 1, name=name))
