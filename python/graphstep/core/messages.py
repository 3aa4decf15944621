"""Protobuf messages, such as GraphDef and NodeDef, with the usual Python manners."""
from __future__ import annotations

from typing import Any, Iterable

import _graphstep

from .exports import publish


class _NestedTypes(type):
    """Gives Summary.Value and the like."""

    def __getattr__(cls, name: str) -> Any:
        if not name[0].isupper():
            raise AttributeError(name)
        return message_class(f"{cls.__name__}.{name}")


class Message(metaclass=_NestedTypes):
    """Fields that have been looked at are held here, and written back when the whole is needed."""

    _raw: _graphstep.Message
    _opened: dict[str, Any]

    def __init__(self, raw: _graphstep.Message | None = None, **fields: Any) -> None:
        vars(self).update(_raw=raw or _graphstep.Message(type(self).__name__), _opened={})
        for name, value in fields.items():
            if isinstance(value, dict):
                self._fill(name, value)
            elif isinstance(value, Iterable) and not isinstance(value, (str, bytes)):
                getattr(self, name).extend(value)
            else:
                setattr(self, name, value)

    def _fill(self, name: str, entries: dict[Any, Any]) -> None:
        """A dict is a map's entries, or a message's fields."""
        field = getattr(self, name)
        if isinstance(field, Message):
            setattr(self, name, type(field)(**entries))
        else:
            field.update({key: type(field[key])(**value) if isinstance(value, dict) else value
                          for key, value in entries.items()})

    def raw(self) -> _graphstep.Message:
        for name, value in self._opened.items():
            if isinstance(value, Map):
                self._raw.set(name, value.entries())
            elif isinstance(value, Repeated):
                self._raw.set(name, _unwrapped(value))
            elif value.raw().present() or name in self._raw.present():
                self._raw.set(name, value.raw())
        return self._raw

    def __getattr__(self, name: str) -> Any:
        if name not in self._opened:
            value = self._raw.get(name)
            if not isinstance(value, (list, _graphstep.Message)):
                return value
            is_map, empty, _ = self._raw.describe(name)
            self._opened[name] = _wrapped(value) if not isinstance(value, list) else \
                Map(value, empty) if is_map and empty else Repeated(map(_wrapped, value), empty)
        return self._opened[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self._opened.pop(name, None)
        self._raw.set(name, _unwrapped(value))

    def ClearField(self, name: str) -> None:
        setattr(self, name, None)

    def HasField(self, name: str) -> bool:
        return name in self.raw().present()

    def WhichOneof(self, group: str) -> str | None:
        return next((name for name in self.raw().present() if self._raw.describe(name)[2] == group), None)

    def CopyFrom(self, other: Message) -> None:
        vars(self).update(_raw=other.raw().copy(), _opened={})

    def SerializeToString(self) -> bytes:
        return self.raw().serialized()

    def ByteSize(self) -> int:
        return len(self.SerializeToString())

    def ParseFromString(self, data: bytes) -> int:
        self.parse(data, False)
        return len(data)

    @classmethod
    def FromString(cls, data: bytes) -> Any:
        return cls().parse(data, False)

    def parse(self, data: bytes | str, is_text: bool) -> Message:
        self._opened.clear()
        self._raw.parse(data, is_text)
        return self

    def MergeFromString(self, data: bytes) -> int:
        self.parse(self.SerializeToString() + data, False)
        return len(data)

    def MergeFrom(self, other: Message) -> None:
        self.MergeFromString(other.SerializeToString())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and str(self) == str(other)

    def __repr__(self) -> str:
        return self.raw().text()


class Repeated(list[Any]):
    def __init__(self, items: Iterable[Any], empty: _graphstep.Message | None) -> None:
        super().__init__(items)
        self._empty = empty

    def add(self, **fields: Any) -> Any:
        assert self._empty
        self.append(message_class(self._empty.type_name())(self._empty.copy(), **fields))
        return self[-1]


class Map(dict[Any, Any]):
    def __init__(self, entries: list[_graphstep.Message], empty: _graphstep.Message) -> None:
        pairs = {entry.get("key"): _wrapped(entry.get("value")) for entry in entries}
        super().__init__(sorted(pairs.items()))
        self._empty = empty

    def __missing__(self, key: Any) -> Any:
        return self.setdefault(key, _wrapped(self._empty.get("value")))

    def entries(self) -> list[_graphstep.Message]:
        return [Message(self._empty.copy(), key=key, value=value).raw() for key, value in self.items()]


_classes: dict[str, Any] = {}


def message_class(name: str) -> Any:
    if name not in _classes:
        _classes[name] = _NestedTypes(name, (Message,), {})
    return _classes[name]


def _wrapped(value: Any) -> Any:
    return wrap(value) if isinstance(value, _graphstep.Message) else value


def _unwrapped(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_unwrapped, value))
    return value.raw() if isinstance(value, Message) else value


def wrap(raw: _graphstep.Message) -> Any:
    return message_class(raw.type_name())(raw)


for _name in ("GraphDef", "NodeDef", "AttrValue", "Summary", "Event", "HistogramProto", "MetaGraphDef", "RunMetadata"):
    publish(message_class(_name), _name, [1])
publish(message_class("GraphDef"), "core.framework.graph_pb2.GraphDef")


def shape_message(sizes: Any) -> Any:
    dims = [message_class("TensorShapeProto.Dim")(size=-1 if size is None else size) for size in sizes or ()]
    return message_class("TensorShapeProto")(dim=dims, unknown_rank=sizes is None)


def sizes_in(shape: Any) -> list[int | None] | None:
    return None if shape.unknown_rank else [None if dim.size < 0 else dim.size for dim in shape.dim]
