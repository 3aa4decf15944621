"""tf.RaggedTensor: rows of differing lengths, as their values and the places where rows begin."""
from __future__ import annotations

import operator
from typing import Any, Callable, Iterator

import numpy as np

from ..api import arrays
from ..api.creation import arange, sequence_mask, zeros
from ..api.math import cast
from ..core import dtypes
from ..core.exports import export
from ..core.ops import convert_to_tensor, op
from ..core.shapes import TensorShape
from ..core.tensors import Composite, EagerTensor
from .sparse import SparseTensor


def as_rows(value: Any) -> Any:
    return value if isinstance(value, RaggedTensor) else convert_to_tensor(value)


def count_rows(rows: Any) -> Any:
    return rows.nrows() if isinstance(rows, RaggedTensor) else op("Shape", rows, out_type=dtypes.int64)[0]


def take_rows(rows: Any, indices: Any) -> Any:
    if not isinstance(rows, RaggedTensor):
        return arrays.gather(rows, indices)
    return rows.spans(arrays.gather(rows.row_starts(), indices), arrays.gather(rows.row_limits(), indices))


@export("RaggedTensor")
class RaggedTensor(Composite):
    __array_priority__ = 200

    def __init__(self, values: Any, row_splits: Any) -> None:
        self.values, self.row_splits = as_rows(values), cast(row_splits, dtypes.int64)
        self.dtype = self.values.dtype

    @classmethod
    def from_row_splits(cls, values: Any, row_splits: Any, name: str | None = None, validate: bool = True) -> Any:
        rows = cls(values, row_splits)
        splits, is_sound = rows.row_splits, op("Min", op("ConcatV2", [rows.row_lengths(), [0]], 0), 0) >= 0
        op("Assert", is_sound & op("Equal", splits[0], 0) & op("Equal", splits[-1], count_rows(rows.values)),
           ["The rows must begin at 0, be in order, and end with the values:", splits])
        return rows

    @classmethod
    def from_row_lengths(cls, values: Any, row_lengths: Any, name: str | None = None, validate: bool = True) -> Any:
        return cls.from_row_splits(values, op("Pad", op("Cumsum", cast(row_lengths, dtypes.int64), 0), [[1, 0]]))

    @classmethod
    def from_value_rowids(cls, values: Any, value_rowids: Any, nrows: Any = None, name: str | None = None) -> Any:
        ids = cast(value_rowids, dtypes.int64)
        count = op("Max", op("Pad", ids + 1, [[1, 0]]), 0) if nrows is None else cast(nrows, dtypes.int64)
        return cls.from_row_lengths(values, op("UnsortedSegmentSum", op("OnesLike", ids), ids, count))

    @classmethod
    def from_tensor(cls, tensor: Any, lengths: Any = None, padding: Any = None) -> Any:
        tensor = convert_to_tensor(tensor)
        count, width = arrays.sizes_of(tensor)[:2]
        if padding is not None:
            is_value = op("Any", op("Reshape", op("NotEqual", tensor, padding), [count, width, -1]), -1)
            lengths = op("Max", cast(is_value, dtypes.int32) * arange(1, width + 1), 1)
        kept = sequence_mask(op("Fill", [count], width) if lengths is None else lengths, width)
        return cls.from_row_lengths(arrays.boolean_mask(tensor, kept), op("Sum", cast(kept, dtypes.int64), 1))

    @classmethod
    def from_sparse(cls, st_input: Any) -> Any:
        return cls.from_value_rowids(st_input.values, st_input.indices[:, 0], st_input.dense_shape[0])

    @property
    def flat_values(self) -> Any:
        return getattr(self.values, "flat_values", self.values)

    @property
    def nested_row_splits(self) -> tuple[Any, ...]:
        return self.row_splits, *getattr(self.values, "nested_row_splits", ())

    @property
    def ragged_rank(self) -> int:
        return len(self.nested_row_splits)

    @property
    def shape(self) -> TensorShape:
        count = self.row_splits.shape.num_elements()
        return [count and count - 1, None] + self.values.shape[1:]

    def nrows(self) -> Any:
        return op("Size", self.row_splits, out_type=dtypes.int64) - 1

    def row_starts(self) -> Any:
        return self.row_splits[:-1]

    def row_limits(self) -> Any:
        return self.row_splits[1:]

    def row_lengths(self) -> Any:
        return self.row_limits() - self.row_starts()

    def value_rowids(self) -> Any:
        return arrays.repeat(arange(self.nrows()), self.row_lengths())

    def bounding_shape(self) -> Any:
        return op("Shape", self.to_tensor(), out_type=dtypes.int64)

    def with_values(self, new_values: Any) -> RaggedTensor:
        return RaggedTensor(new_values, self.row_splits)

    def with_flat_values(self, new_values: Any) -> RaggedTensor:
        return self.with_values(self.values.with_flat_values(new_values) if self.ragged_rank > 1 else new_values)

    def parts(self) -> list[Any]:
        return [self.flat_values, *self.nested_row_splits[::-1]]

    def with_parts(self, parts: Iterator[Any]) -> RaggedTensor:
        return RaggedTensor(self.values.with_parts(parts) if self.ragged_rank > 1 else next(parts), next(parts))

    def to_tensor(self, default_value: Any = None, name: str | None = None, shape: Any = None) -> Any:
        sizes = convert_to_tensor(-1 if shape is None else [-1 if size is None else size for size in shape], "int64")
        filler = zeros([], self.dtype) if default_value is None else default_value
        dense = op("RaggedTensorToTensor", sizes, self.flat_values, filler, self.nested_row_splits, name=name,
                   row_partition_types=["ROW_SPLITS"] * self.ragged_rank)
        dense.set_shape(self.shape if shape is None else shape)
        return dense

    def to_sparse(self, name: str | None = None) -> SparseTensor:
        return SparseTensor(*op("RaggedTensorToSparse", self.nested_row_splits, self.flat_values, name=name))

    def to_list(self) -> list[Any]:
        values = self.values.to_list() if self.ragged_rank > 1 else self.values.numpy().tolist()
        splits = self.row_splits.numpy()
        return [values[start:limit] for start, limit in zip(splits, splits[1:])]

    def numpy(self) -> Any:
        rows = np.split(self.values.numpy(), self.row_splits.numpy()[1:-1])
        if len(set(map(len, rows))) == 1:
            return np.array(rows)
        return np.fromiter(rows, object)

    def spans(self, starts: Any, limits: Any) -> RaggedTensor:
        """A row for each range of its values."""
        splits, places = op("RaggedRange", starts, limits, 1)
        return RaggedTensor(take_rows(self.values, places), splits)

    def _cut_rows(self, key: Any, rest: tuple[Any, ...]) -> Any:
        if not isinstance(key, slice):
            raise ValueError("Cannot index into an inner ragged dimension.")
        if key.step not in (None, 1):
            raise ValueError(f"GraphStep slices within ragged rows by steps of 1, not {key.step}.")
        lengths = self.row_lengths()

        def place(given: Any, usual: Any) -> Any:
            offset = usual if given is None else cast(given, dtypes.int64)
            return op("ClipByValue", op("SelectV2", offset < 0, offset + lengths, offset), 0 * lengths, lengths)
        start = place(key.start, 0 * lengths)
        rows = self.spans(self.row_starts() + start, self.row_starts() + op("Maximum", place(key.stop, lengths), start))
        return rows.with_values(rows.values[(slice(None), *rest)]) if rest else rows

    def __getitem__(self, key: Any) -> Any:
        first, *rest = key if isinstance(key, tuple) else [key]
        if isinstance(first, slice):
            rows = take_rows(self, arange(self.nrows())[first])
            return rows._cut_rows(rest[0], tuple(rest[1:])) if rest else rows
        if isinstance(first, int) and self.shape[0] is not None and not -self.shape[0] <= first < self.shape[0]:
            raise IndexError(f"Row key {first} out of bounds")
        row = self.values[self.row_starts()[first]:self.row_limits()[first]]
        return row[tuple(rest)] if rest else row

    def __repr__(self) -> str:
        if not isinstance(self.row_splits, EagerTensor):
            return f"tf.RaggedTensor(values={self.values!s}, row_splits={self.row_splits!s})"
        return f"<tf.RaggedTensor {np.array2string(self.numpy(), separator=', ', formatter={'object': self._text})}>"

    @classmethod
    def _text(cls, row: Any) -> str:
        if not isinstance(row, np.ndarray):
            return repr(row)
        return np.array2string(row, separator=", ", formatter={"all": lambda item: cls._text(
            item) if isinstance(item, (np.ndarray, bytes)) else str(item)})


@export("ragged.map_flat_values")
def map_flat_values(op: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    model = next(each for each in (*args, *kwargs.values()) if isinstance(each, RaggedTensor))
    return model.with_flat_values(op(*(getattr(each, "flat_values", each) for each in args),
                                     **{key: getattr(each, "flat_values", each) for key, each in kwargs.items()}))


def _aligned(operand: Any, model: RaggedTensor) -> Any:
    """An operand as values that line up with the model's flat ones."""
    if isinstance(operand, RaggedTensor):
        for own, other in zip(operand.nested_row_splits, model.nested_row_splits, strict=True):
            op("Assert", op("All", op("Equal", own, other), 0), ["The ragged tensors' rows differ:", own, other])
        return operand.flat_values
    rank = operand.shape.rank if hasattr(operand, "as_tensor") else np.ndim(operand)
    if rank is not None and rank < arrays.rank_of(model.flat_values):
        return operand
    column = convert_to_tensor(operand, dtype_hint=model.dtype)
    if model.ragged_rank > 1 or rank != model.shape.rank or column.shape[1] != 1:
        raise ValueError(f"GraphStep cannot broadcast the shape {column.shape} with the ragged {model.shape}.")
    return arrays.gather(column[:, 0], model.value_rowids())


def elementwise(function: Callable[..., Any], operands: int, *args: Any, **kwargs: Any) -> Any:
    """The first arguments are the operands."""
    model = next(each for each in args if isinstance(each, RaggedTensor))
    values = [model.flat_values if each is model else _aligned(each, model) for each in args[:operands]]
    return model.with_flat_values(function(*values, *args[operands:], **kwargs))


def _install(name: str, function: Callable[..., Any]) -> None:
    setattr(RaggedTensor, f"__{name}__", lambda *args: elementwise(function, len(args), *args))


for _name in "add sub mul truediv floordiv mod pow and or".split():
    _install(_name, getattr(operator, f"__{_name}__"))
    _install(f"r{_name}", lambda y, x, function=getattr(operator, f"__{_name}__"): function(x, y))
for _name in "lt le gt ge neg abs invert".split():
    _install(_name, getattr(operator, _name))
_install("eq", lambda x, y: op("Equal", x, y))
_install("ne", lambda x, y: op("NotEqual", x, y))


def _depth(item: Any) -> int:
    return 1 + max(map(_depth, item), default=0) if isinstance(item, (list, tuple, np.ndarray)) else 0


@export("ragged.constant")
def constant(pylist: Any, dtype: Any = None, ragged_rank: int | None = None, *, name: str | None = None) -> Any:
    if (_depth(pylist) - 1 if ragged_rank is None else ragged_rank) <= 0:
        return convert_to_tensor(pylist, dtype, name=name)
    if not all(map(_depth, pylist)):
        raise ValueError("all scalar values must have the same nesting depth")
    values = constant([item for row in pylist for item in row], dtype, ragged_rank and ragged_rank - 1)
    return RaggedTensor(values, np.cumsum([0, *map(len, pylist)]))


@export("ragged.range")
def ragged_range(starts: Any, limits: Any = None, deltas: Any = 1) -> RaggedTensor:
    starts, limits = (0, starts) if limits is None else (starts, limits)
    splits, values = op("RaggedRange", starts, convert_to_tensor(limits), deltas)
    return RaggedTensor(values, splits)
