"""Functions that make tensors."""
from __future__ import annotations

from typing import Any, Callable

import numpy as np

from ..core import dtypes, mode
from ..core.arrays import from_numpy, to_array, to_numpy
from ..core.exports import export, publish
from ..core.graph import executing_eagerly
from ..core.ops import convert_to_tensor, dtype_within, from_array, holds_tensor, op
from ..core.scopes import name_scope
from ..core.shapes import TensorShape
from ..core.tensors import Operand, SymbolicTensor
from .math import cast


@export("constant")
def constant(value: Any, dtype: Any = None, shape: Any = None, name: str | None = "Const",
             verify_shape: bool = False) -> Any:
    if isinstance(value, SymbolicTensor):
        raise TypeError(f"Expected any non-tensor type, but got the tensor {value!r}. Use tf.convert_to_tensor.")
    array = to_array(value, dtype and dtypes.as_dtype(dtype))
    if shape is not None:
        sizes = TensorShape(shape).as_list()
        values, count = np.asarray(to_numpy(array)).ravel(), int(np.prod(sizes))
        if values.size > count or (values.size not in (1, count) and executing_eagerly()):
            raise (TypeError if executing_eagerly() else ValueError)(
                f"Too many elements provided, or too few: {values.size} for the shape {tuple(sizes)}.")
        values = np.concatenate([values, np.repeat(values[-1:], count - values.size)])
        array = from_numpy(values.reshape(sizes), dtypes.as_dtype(array.dtype))
    return from_array(array, name)


@export(v1="placeholder")
def placeholder(dtype: Any, shape: Any = None, name: str | None = None) -> Any:
    if executing_eagerly():
        raise RuntimeError("tf.placeholder() is not compatible with eager execution.")
    return op("Placeholder", dtype=dtype, shape=TensorShape(shape), name=name)


@export(v1="placeholder_with_default")
def placeholder_with_default(input: Any, shape: Any, name: str | None = None) -> Any:
    return op("PlaceholderWithDefault", input, shape=TensorShape(shape), name=name)


def shape_input(shape: Any, name: str = "shape") -> Any:
    """A shape in any of its spellings, as a vector."""
    if holds_tensor(shape):
        tensor = convert_to_tensor(shape, name=name)
        return op("Reshape", tensor, [1]) if tensor.shape.rank == 0 else tensor
    return convert_to_tensor(TensorShape(int(shape) if isinstance(shape, np.integer) else shape), name=name)


def _measure(op_type: str, static: Callable[[TensorShape], Any]) -> Callable[..., Any]:
    """A constant where the graph knows the answer."""
    def measure(input: Any, out_type: Any = None, name: str | None = None) -> Any:
        with name_scope(name, op_type, [input]) as scope:
            input = convert_to_tensor(input)
            known = None if executing_eagerly() else static(input.shape)
            if known is not None:
                return convert_to_tensor(known, out_type or dtypes.int32, name=scope)
            return op(op_type, input, out_type=out_type, name=scope)
    return measure


export("shape")(_measure("Shape", lambda shape: shape.as_list() if shape.is_fully_defined() else None))
export("size")(_measure("Size", TensorShape.num_elements))
export("rank")(_measure("Rank", lambda shape: shape.rank))


def _filler(default_name: str, number: int) -> Callable[..., Any]:
    def fill(shape: Any, dtype: Any = dtypes.float32, name: str | None = None) -> Any:
        dtype = dtypes.as_dtype(dtype).base_dtype
        value = "" if dtype is dtypes.string else dtype.as_numpy_dtype(number)
        most_listed_elements = 1000
        with name_scope(name, default_name, [shape]) as scope:
            if not holds_tensor(shape) and (TensorShape(shape).num_elements() or 0) < most_listed_elements:
                return from_array(from_numpy(np.full(TensorShape(shape).as_list(), value), dtype), scope)
            return op("Fill", shape_input(shape, "shape_as_tensor"), constant(value, dtype), name=scope)

    def fill_like(input: Any = None, dtype: Any = None, name: str | None = None, optimize: bool = True,
                  tensor: Any = None) -> Any:
        model = tensor if input is None else input
        with name_scope(name, f"{default_name}_like", [model]) as scope:
            model = model if isinstance(model, Operand) else convert_to_tensor(model)
            own = model.dtype.base_dtype
            if model.shape.is_fully_defined():
                return fill(model.shape, dtype or own, scope)
            if dtypes.as_dtype(dtype or own) is own and (number == 0 or mode.generation == 2 and mode.eager):
                return op(f"{default_name.title()}Like", model, name=scope)
            return fill(op("Shape", model), dtype or own, scope)
    publish(fill_like, f"{default_name}_like")
    return export(default_name)(fill)


zeros, ones = _filler("zeros", 0), _filler("ones", 1)


@export("range")
def arange(start: Any, limit: Any = None, delta: Any = 1, dtype: Any = None, name: str | None = "range") -> Any:
    given = {"start": 0, "limit": start} if limit is None else {"start": start, "limit": limit}
    given["delta"] = delta
    with name_scope(name, "range", list(given.values())) as scope:
        kinds = [dtype_within(value) or dtypes.as_dtype(to_array(value).dtype) for value in given.values()]
        dtype = dtype or max(kinds, key=lambda kind: (kind.is_floating, kind.size))
        return op("Range", *(cast(value, dtype) if holds_tensor(value) else
                             from_array(from_numpy(value, dtypes.as_dtype(dtype)), key)
                             for key, value in given.items()), name=scope)


@export("linspace", v1="lin_space")
def linspace(start: Any, stop: Any, num: Any, name: str | None = None, axis: int = 0) -> Any:
    dtype = dtype_within([start, stop]) or dtypes.as_dtype(to_array(start).dtype)
    if dtype.is_integer:
        start, stop = cast(start, dtypes.float64), cast(stop, dtypes.float64)
    if not any(len(value.shape or ()) if hasattr(value, "shape") else np.ndim(value) for value in (start, stop)):
        return op("LinSpace", start, stop, num, name=name or "linspace")
    with name_scope(name, "linspace", [start, stop]):
        start = convert_to_tensor(start, dtypes.float64 if dtype.is_integer else dtype)
        span = op("ExpandDims", stop - start, axis)
        shape = [-1 if other == axis % span.shape.rank else 1 for other in range(span.shape.rank)]
        fractions = op("Reshape", op("LinSpace", cast(0, start.dtype), 1, num), shape)
        return op("ExpandDims", op("BroadcastTo", start, op("Shape", stop - start)), axis) + span * fractions


@export("eye linalg.eye")
def eye(num_rows: Any, num_columns: Any = None, batch_shape: Any = None, dtype: Any = dtypes.float32,
        name: str | None = None) -> Any:
    with name_scope(name, "eye"):
        matrix = one_hot(arange(num_rows), num_rows if num_columns is None else num_columns, dtype=dtype)
        if batch_shape is None:
            return matrix
        return op("BroadcastTo", matrix, op("ConcatV2", [shape_input(batch_shape), op("Shape", matrix)], 0))


@export("one_hot")
def one_hot(indices: Any, depth: Any, on_value: Any = None, off_value: Any = None, axis: int | None = None,
            dtype: Any = None, name: str | None = None) -> Any:
    given = off_value if on_value is None else on_value
    dtype = dtypes.as_dtype(dtype
                            or (dtypes.float32 if given is None else dtype_within(given) or to_array(given).dtype))
    values = [dtype.as_numpy_dtype(usual) if value is None else value for value,
              usual in ((on_value, 1), (off_value, 0))]
    return op("OneHot", indices, depth, *values, axis=axis, T=dtype, name=name or "one_hot")


@export("sequence_mask")
def sequence_mask(lengths: Any, maxlen: Any = None, dtype: Any = dtypes.boolean, name: str | None = None) -> Any:
    with name_scope(name, "SequenceMask", [lengths]):
        lengths = cast(lengths, dtypes.int32)
        steps = arange(op("Max", op("Reshape", lengths, [-1]), 0) if maxlen is None else cast(maxlen, dtypes.int32))
        return cast(steps < op("ExpandDims", lengths, -1), dtype)


@export("meshgrid")
def meshgrid(*args: Any, indexing: str = "xy", name: str = "meshgrid") -> list[Any]:
    axes = list(range(len(args)))
    if indexing == "xy":
        axes[:2] = axes[1::-1]
    with name_scope(name, None, args):
        sizes = [op("Size", args[axis]) for axis in axes]
        return [op("BroadcastTo", op("Reshape", values, [-1 if other == axis else 1 for other in range(len(args))]),
                   sizes)
                for values, axis in zip(args, axes)]
