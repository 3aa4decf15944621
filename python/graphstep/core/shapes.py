"""tf.TensorShape and tf.TensorSpec."""
from __future__ import annotations

import itertools
import math
import operator
from typing import Any, Callable, Iterator

from . import dtypes, messages, mode
from .exports import export, publish


def _size_of(value: Any) -> int | None:
    if isinstance(value, Dimension):
        return value.value
    if value is not None and operator.index(value) < 0:
        raise ValueError(f"Dimension {value} must be >= 0")
    return None if value is None else operator.index(value)


def _arithmetic(compute: Callable[[int, int], int]) -> Callable[[Dimension, Any], Any]:
    def method(self: Dimension, other: Any) -> Any:
        if not isinstance(other, (int, Dimension)):
            return NotImplemented
        theirs = other.value if isinstance(other, Dimension) else other
        return Dimension(None if self.value is None or theirs is None else compute(self.value, theirs))
    return method


@export(v1="Dimension")
class Dimension:
    """One size of a TensorFlow 1 shape."""

    def __init__(self, value: Any) -> None:
        self.value: int | None = _size_of(value)

    __add__ = __radd__ = _arithmetic(operator.add)
    __mul__ = __rmul__ = _arithmetic(operator.mul)
    __sub__ = _arithmetic(operator.sub)
    __rsub__ = _arithmetic(lambda own, other: other - own)
    __rfloordiv__ = _arithmetic(lambda own, other: other // own)
    __floordiv__ = _arithmetic(operator.floordiv)
    __mod__ = _arithmetic(operator.mod)

    def __index__(self) -> int:
        if self.value is None:
            raise TypeError("This dimension is not known before the run. Use tf.shape().")
        return self.value

    def __eq__(self, other: object) -> bool:
        return self.value is not None and self.value == getattr(other, "value", other)

    def __lt__(self, other: Any) -> bool:
        return int(self) < int(other)

    def __gt__(self, other: Any) -> bool:
        return int(self) > int(other)

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def is_compatible_with(self, other: Any) -> bool:
        return TensorShape([self]).is_compatible_with([other])

    def merge_with(self, other: Any) -> Dimension:
        return Dimension(TensorShape([self]).merge_with([other]).as_list()[0])

    def __hash__(self) -> int:
        return hash(self.value)

    def __repr__(self) -> str:
        return f"Dimension({self.value})"

    def __str__(self) -> str:
        return "?" if self.value is None else str(self.value)


publish(_size_of, "compat.dimension_value")
publish(_size_of, "dimension_value", [1])


@export("TensorShape")
class TensorShape:
    def __init__(self, dims: Any) -> None:
        self.sizes: tuple[int | None, ...] | None
        if isinstance(dims, TensorShape):
            self.sizes = dims.sizes
        elif isinstance(dims, (int, Dimension)):
            self.sizes = (_size_of(dims),)
        elif isinstance(dims, messages.Message):
            self.sizes = TensorShape(messages.sizes_in(dims)).sizes
        else:
            self.sizes = None if dims is None else tuple(map(_size_of, dims))

    @property
    def rank(self) -> int | None:
        return None if self.sizes is None else len(self.sizes)

    ndims = rank

    @property
    def dims(self) -> list[Dimension] | None:
        return None if self.sizes is None else [Dimension(size) for size in self.sizes]

    def as_list(self) -> list[Any]:
        if self.sizes is None:
            raise ValueError("as_list() is not defined on an unknown TensorShape.")
        return list(self.sizes)

    def as_proto(self) -> Any:
        return messages.shape_message(self.sizes)

    def is_fully_defined(self) -> bool:
        return self.sizes is not None and None not in self.sizes

    def num_elements(self) -> int | None:
        return math.prod(self.as_list()) if self.is_fully_defined() else None

    def is_compatible_with(self, other: Any) -> bool:
        theirs = TensorShape(other).sizes
        if self.sizes is None or theirs is None:
            return True
        return len(self.sizes) == len(theirs) and all(None in (a, b) or a == b for a, b in zip(self.sizes, theirs))

    def assert_is_compatible_with(self, other: Any) -> None:
        if not self.is_compatible_with(other):
            raise ValueError(f"Shapes {self} and {TensorShape(other)} are incompatible")

    def assert_same_rank(self, other: Any) -> None:
        if (rank := TensorShape(other).rank) is not None:
            self.assert_has_rank(rank)

    def is_subtype_of(self, other: TensorShape) -> bool:
        return self.most_specific_compatible_shape(other) == other

    def assert_has_rank(self, rank: int) -> None:
        self.with_rank(rank)

    def merge_with(self, other: Any) -> TensorShape:
        self.assert_is_compatible_with(other)
        theirs = TensorShape(other).sizes
        if self.sizes is None or theirs is None:
            return TensorShape(theirs if self.sizes is None else self.sizes)
        return TensorShape([b if a is None else a for a, b in zip(self.sizes, theirs)])

    def most_specific_compatible_shape(self, other: TensorShape) -> TensorShape:
        if self.rank is None or self.rank != other.rank:
            return TensorShape(None)
        return TensorShape([a if a == b else None for a, b in zip(self.as_list(), other.as_list())])

    def with_rank(self, rank: int) -> TensorShape:
        return self.merge_with([None] * rank)

    def with_rank_at_least(self, rank: int) -> TensorShape:
        if self.rank is not None and self.rank < rank:
            raise ValueError(f"Shape {self} must have rank at least {rank}")
        return self

    def with_rank_at_most(self, rank: int) -> TensorShape:
        if self.rank is not None and self.rank > rank:
            raise ValueError(f"Shape {self} must have rank at most {rank}")
        return self

    def assert_is_fully_defined(self) -> None:
        if not self.is_fully_defined():
            raise ValueError(f"Shape {self} is not fully defined")

    def concatenate(self, other: Any) -> TensorShape:
        theirs = TensorShape(other).sizes
        return TensorShape(None if self.sizes is None or theirs is None else self.sizes + theirs)

    __add__ = concatenate

    def __radd__(self, other: Any) -> TensorShape:
        return TensorShape(other).concatenate(self)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return TensorShape(None if self.sizes is None else self.sizes[key])
        size = None if self.sizes is None else self.sizes[key]
        return size if mode.plain_dimensions else Dimension(size)

    def __len__(self) -> int:
        return len(self.as_list())

    def __iter__(self) -> Iterator[Any]:
        return (self[axis] for axis in range(len(self)))

    def __bool__(self) -> bool:
        return self.sizes is not None

    def __eq__(self, other: object) -> bool:
        try:
            return self.sizes == TensorShape(other).sizes
        except (TypeError, ValueError):
            return False

    def __hash__(self) -> int:
        return hash(self.sizes)

    def __repr__(self) -> str:
        return f"TensorShape({None if self.sizes is None else list(self)})"

    def __str__(self) -> str:
        if self.sizes is None:
            return "<unknown>"
        return f"({', '.join(map(str, self))}{',' if len(self) == 1 else ''})"


@export("broadcast_static_shape")
def broadcast_static_shape(shape_x: Any, shape_y: Any) -> TensorShape:
    one, other = TensorShape(shape_x).sizes, TensorShape(shape_y).sizes
    if one is None or other is None:
        return TensorShape(None)
    choices = [set(pair) - {1} for pair in itertools.zip_longest(one[::-1], other[::-1], fillvalue=1)][::-1]
    if any(len(sizes - {None}) > 1 for sizes in choices):
        raise ValueError(f"Incompatible shapes for broadcasting: {shape_x} and {shape_y}.")
    return TensorShape([next(iter(sizes - {None} or sizes), 1) for sizes in choices])


@export("TensorSpec")
class TensorSpec:
    def __init__(self, shape: Any, dtype: Any = dtypes.float32, name: str | None = None) -> None:
        self.shape = TensorShape(shape)
        self.dtype = dtypes.as_dtype(dtype)
        self.name = name

    @classmethod
    def from_tensor(cls, tensor: Any, name: str | None = None) -> TensorSpec:
        return cls(tensor.shape, tensor.dtype, name)

    from_spec = from_tensor

    def is_compatible_with(self, other: Any) -> bool:
        return self.dtype.is_compatible_with(other.dtype) and self.shape.is_compatible_with(other.shape)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TensorSpec) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.shape, self.dtype))

    def __repr__(self) -> str:
        return f"TensorSpec(shape={self.shape}, dtype={self.dtype!r}, name={self.name!r})"


export("type_spec_from_value")(TensorSpec.from_tensor)
