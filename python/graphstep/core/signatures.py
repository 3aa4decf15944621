"""What TensorFlow declares about an op: its inputs, outputs and attributes."""
from __future__ import annotations

import functools
import operator
from typing import Any, Callable, NamedTuple

import _graphstep

from .dtypes import DType, as_dtype
from .shapes import TensorShape


class Argument(NamedTuple):
    name: str
    dtype: int
    type_attr: str
    number_attr: str
    type_list_attr: str
    is_ref: bool

    @property
    def is_list(self) -> bool:
        return bool(self.number_attr or self.type_list_attr)


_PLAIN: dict[str, Callable[[Any], Any]] = {
    "int": operator.index, "float": float, "bool": bool, "shape": lambda shape: TensorShape(shape).sizes,
    "type": lambda dtype: as_dtype(dtype).base_dtype.as_datatype_enum}


class Signature:
    def __init__(self, op: str) -> None:
        described = _graphstep.signature(op)
        if described is None:
            raise AttributeError(f"TensorFlow has no op named {op}.")
        inputs, outputs, attrs, self.is_stateful = described
        self.op = op
        self.inputs = [Argument(*fields) for fields in inputs]
        self.outputs = [Argument(*fields) for fields in outputs]
        self.attr_types = {name: kind for name, kind, _, _ in attrs}
        self.usual_dtypes: dict[str, DType] = {name: as_dtype(dtype) for name, _, _, dtype in attrs if dtype}
        inferred = {name for arg in self.inputs for name in (arg.type_attr, arg.number_attr, arg.type_list_attr)}
        required_first = sorted(attrs, key=lambda attr: attr[2])
        self.parameters = [arg.name for arg in self.inputs] + [name for name, *_ in required_first
                                                               if name not in inferred]

    def plain_attrs(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """As the engine takes them, and hashable. None means the default."""
        plain = {}
        for name, value in attrs.items():
            if value is None:
                continue
            kind = self.attr_types.get(name)
            if kind is None:
                raise TypeError(f"{self.op} got an unexpected argument '{name}'")
            convert = _PLAIN.get(kind.removeprefix("list(").removesuffix(")"), lambda item: item)
            plain[name] = tuple(map(convert, value)) if kind.startswith("list(") else convert(value)
        return plain


signature_of = functools.cache(Signature)
