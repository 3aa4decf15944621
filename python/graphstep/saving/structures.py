"""Nested values and specs as the StructuredValues of a SavedModel, and back."""
from __future__ import annotations

from collections import namedtuple
from typing import Any

from ..core import dtypes
from ..core.messages import message_class
from ..core.shapes import TensorShape, TensorSpec

_PLAIN = {bool: "bool_value", int: "int64_value", float: "float64_value", str: "string_value"}


def part(kind: str, /, **fields: Any) -> Any:
    return message_class(kind)(**fields)


def encoded(value: Any) -> Any:
    return part("StructuredValue", **_field_for(value))


def _field_for(value: Any) -> dict[str, Any]:
    if value is None:
        return {"none_value": part("NoneValue")}
    if type(value) in _PLAIN:
        return {_PLAIN[type(value)]: value}
    if isinstance(value, TensorSpec):
        return {"tensor_spec_value": part("TensorSpecProto", name=value.name, shape=value.shape.as_proto(),
                                          dtype=value.dtype.as_datatype_enum)}
    if isinstance(value, dict):
        return {"dict_value": part("DictValue", fields={key: encoded(item) for key, item in value.items()})}
    if hasattr(value, "_fields"):
        pairs = [part("PairValue", key=key, value=encoded(item)) for key, item in value._asdict().items()]
        return {"named_tuple_value": part("NamedTupleValue", name=type(value).__name__, values=pairs)}
    if isinstance(value, (list, tuple)):
        kind = "List" if isinstance(value, list) else "Tuple"
        return {f"{kind.lower()}_value": part(f"{kind}Value", values=list(map(encoded, value)))}
    raise TypeError(f"A saved function cannot take or give {value!r}. Use tensors, numbers and strings.")


def decoded(message: Any) -> Any:
    """A kind that GraphStep lacks, such as a ragged tensor's spec, gives an object that equals no argument."""
    kind = message.WhichOneof("kind") or "none_value"
    value = getattr(message, kind)
    if kind == "tensor_spec_value":
        return TensorSpec(TensorShape(value.shape), dtypes.as_dtype(value.dtype), value.name or None)
    if kind == "dict_value":
        return {key: decoded(item) for key, item in value.fields.items()}
    if kind == "named_tuple_value":
        named: Any = namedtuple(value.name, [pair.key for pair in value.values])  # type: ignore[misc]
        return named(*(decoded(pair.value) for pair in value.values))
    if kind in ("list_value", "tuple_value"):
        return (list if kind == "list_value" else tuple)(map(decoded, value.values))
    return None if kind == "none_value" else value if kind in _PLAIN.values() else object()
