"""tf.DType."""
from __future__ import annotations

from typing import Any

import numpy as np

from .exports import export, publish

_REFERENCE_OFFSET = 100
_by_key: dict[Any, DType] = {}


@export("DType dtypes.DType")
class DType:
    def __init__(self, number: int, name: str, numpy_type: Any) -> None:
        self.as_datatype_enum = number
        self.name = name
        self.as_numpy_dtype = numpy_type
        self.base_dtype = _by_key.get(number % _REFERENCE_OFFSET, self)
        self.is_floating = "float" in name
        self.is_integer = name.startswith(("int", "uint"))
        self.is_unsigned = name.startswith("uint")
        self.is_complex = name.startswith("complex")
        self.is_bool = name.startswith("bool")
        self.is_numeric = self.is_floating or self.is_integer or self.is_complex
        self.is_quantized = False
        _by_key[number] = _by_key[name] = self

    @property
    def reference(self) -> DType:
        """The dtype of a TensorFlow 1 variable."""
        return _by_key[self.base_dtype.as_datatype_enum + _REFERENCE_OFFSET]

    @property
    def real_dtype(self) -> DType:
        return as_dtype(np.finfo(self.as_numpy_dtype).dtype) if self.is_complex else self

    @property
    def size(self) -> int:
        return np.dtype(self.as_numpy_dtype).itemsize

    @property
    def min(self) -> Any:
        return self._limits().min

    @property
    def max(self) -> Any:
        return self._limits().max

    def _limits(self) -> Any:
        return np.iinfo(self.as_numpy_dtype) if self.is_integer else np.finfo(self.as_numpy_dtype)

    def is_compatible_with(self, other: Any) -> bool:
        return as_dtype(other).base_dtype is self.base_dtype

    def __eq__(self, other: object) -> bool:
        try:
            return other is not None and as_dtype(other) is self
        except TypeError:
            return False

    def __hash__(self) -> int:
        return self.as_datatype_enum

    def __repr__(self) -> str:
        return f"tf.{self.name}"

    def __str__(self) -> str:
        return f"<dtype: '{self.name}'>"


def _define(number: int, name: str, numpy_type: Any, *aliases: str) -> DType:
    dtype = DType(number, name, numpy_type)
    DType(number + _REFERENCE_OFFSET, f"{name}_ref", numpy_type)
    _by_key.setdefault(np.dtype(numpy_type), dtype)
    for spelling in (name, *aliases):
        _by_key[spelling] = dtype
        publish(dtype, f"{spelling} dtypes.{spelling}")
    return dtype


float32 = _define(1, "float32", np.float32)
float64 = _define(2, "float64", np.float64, "double")
int32 = _define(3, "int32", np.int32)
uint8 = _define(4, "uint8", np.uint8)
int16 = _define(5, "int16", np.int16)
int8 = _define(6, "int8", np.int8)
string = _define(7, "string", np.object_)
complex64 = _define(8, "complex64", np.complex64)
int64 = _define(9, "int64", np.int64)
boolean = _define(10, "bool", np.bool_)
bfloat16 = _define(14, "bfloat16", np.float32)
uint16 = _define(17, "uint16", np.uint16)
complex128 = _define(18, "complex128", np.complex128)
float16 = _define(19, "float16", np.float16, "half")
resource = _define(20, "resource", np.object_)
variant = _define(21, "variant", np.object_)
uint32 = _define(22, "uint32", np.uint32)
uint64 = _define(23, "uint64", np.uint64)
_by_key.update({float: float32, "float": float32, int: int64, bool: boolean, str: string, bytes: string})


@export("as_dtype dtypes.as_dtype")
def as_dtype(value: Any) -> DType:
    if isinstance(value, DType):
        return value
    known = _by_key.get(value)
    if known:
        return known
    if isinstance(value, (type, np.dtype)):
        numpy_type = np.dtype(value)
        if numpy_type.kind in "SU":
            return string
        if numpy_type in _by_key:
            return _by_key[numpy_type]
    raise TypeError(f"Cannot convert {value!r} to a TensorFlow DType.")
