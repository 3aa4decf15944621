"""Python's and NumPy's values as the engine's arrays, and back."""
from __future__ import annotations

from typing import Any

import numpy as np
from _graphstep import Array

from . import dtypes
from .dtypes import DType
from .shapes import Dimension, TensorShape

_KIND_ORDER = "biufc"


def to_numpy(array: Array) -> Any:
    """A copy. A scalar comes as a NumPy number, or as bytes."""
    dtype = dtypes.as_dtype(array.dtype)
    if dtype is dtypes.string:
        return np.array(array.elements(), object).reshape(array.shape)[()]
    if dtype is dtypes.bfloat16:
        array = array.cast(dtypes.float32.as_datatype_enum)
    values = np.frombuffer(array.elements(), dtype.as_numpy_dtype).reshape(array.shape)
    return values if values.ndim else values[()]


def from_numpy(values: Any, dtype: DType) -> Array:
    """Casts as NumPy does."""
    dtype = dtype.base_dtype
    values = np.asarray(values, dtype.as_numpy_dtype, order="C")
    if dtype is dtypes.string:
        return Array(dtype.as_datatype_enum, values.shape, list(map(_as_bytes, values.flat)))
    if dtype is dtypes.bfloat16:
        return from_numpy(values, dtypes.float32).cast(dtype.as_datatype_enum)
    return Array(dtype.as_datatype_enum, values.shape, values.reshape(-1))


def _as_bytes(text: Any) -> bytes:
    if not isinstance(text, (str, bytes)):
        raise TypeError(f"Expected a string, but got {text!r} of type '{type(text).__name__}'.")
    return text.encode() if isinstance(text, str) else text


def _plain(value: Any) -> Any:
    if isinstance(value, Dimension):
        return value.value
    if isinstance(value, TensorShape):
        return np.array(_checked(value.as_list(), value), np.int32)
    return [_plain(item) for item in value] if isinstance(value, (list, tuple, np.ndarray)) else value


def _checked(sizes: list[Any], shape: TensorShape) -> list[Any]:
    if None in sizes:
        raise ValueError(f"Cannot convert a partially known TensorShape {shape} to a Tensor. Use tf.shape().")
    return sizes


def _as_numpy(value: Any) -> Any:
    try:
        values = np.asarray(_plain(value) if isinstance(value, TensorShape) else value)
    except ValueError as error:
        if "inhomogeneous" not in str(error):
            raise
        raise ValueError("Can't convert non-rectangular Python sequence to Tensor.") from None
    if values.dtype.kind == "O" and values.size and not isinstance(values.flat[0], (str, bytes)):
        values = np.asarray(_plain(values[()]))
        if values.dtype.kind == "O":
            raise (ValueError if None in values.flat else TypeError)(f"Cannot convert {value!r} to a Tensor.")
    return values


def _first(value: Any) -> Any:
    while isinstance(value, (list, tuple)) and value:
        value = value[0]
    return value


def _has_own_dtype(value: Any) -> bool:
    return hasattr(_first(value), "__array__")


def _usual_dtype(value: Any, values: Any) -> DType:
    kind = values.dtype.kind
    if kind in "fi" and not _has_own_dtype(value):
        fits = kind == "f" or bool((values == values.astype(np.int32)).all())
        return dtypes.float32 if kind == "f" else dtypes.int32 if fits else dtypes.int64
    own = getattr(_first(value), "dtype", None)
    return dtypes.as_dtype(own if isinstance(own, np.dtype) and own.kind == kind == "f" else values.dtype)


def _fits(values: Any, dtype: DType) -> bool:
    have, want = values.dtype.kind.replace("u", "i"), np.dtype(dtype.as_numpy_dtype).kind.replace("u", "i")
    if have in _KIND_ORDER and want in _KIND_ORDER:
        return _KIND_ORDER.index(have) <= _KIND_ORDER.index(want) or values.size == 0
    return (have in "SUO") == (want == "O") or values.size == 0


def to_array(value: Any, dtype: DType | None = None, hint: DType | None = None) -> Array:
    """As TensorFlow converts a literal. `hint` is the dtype to take if the value has none and fits it."""
    values = _as_numpy(value)
    if dtype is None:
        dtype = _usual_dtype(value, values)
        if hint and not _has_own_dtype(value) and _fits(values, hint) and dtype is not dtypes.int64:
            dtype = dtype if dtype.is_bool else hint
    elif not _fits(values, dtype) and not (isinstance(value, np.ndarray) and values.dtype.kind in _KIND_ORDER):
        raise TypeError(f"Cannot convert {value!r} to a Tensor of dtype {dtype.name}.")
    # NumPy's own strings lose their trailing zero bytes.
    return from_numpy(value if dtype.base_dtype is dtypes.string else values, dtype)
