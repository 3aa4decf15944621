"""tf.SparseTensor and tf.sparse."""
from __future__ import annotations

from collections import namedtuple
from typing import Any, Iterator

from ..api.arrays import gather, rank_of
from ..api.creation import placeholder, zeros
from ..api.math import cast
from ..core import dtypes
from ..core.exports import export
from ..core.graph import get_static_value
from ..core.ops import convert_to_tensor, op
from ..core.shapes import TensorShape
from ..core.tensors import Composite

SparseTensorValue = namedtuple("SparseTensorValue", "indices values dense_shape")
export(v1="SparseTensorValue")(SparseTensorValue)


@export("SparseTensor sparse.SparseTensor")
class SparseTensor(Composite):
    def __init__(self, indices: Any, values: Any, dense_shape: Any) -> None:
        self.indices = convert_to_tensor(indices, dtypes.int64, name="indices")
        self.values = convert_to_tensor(values, name="values")
        self.dense_shape = convert_to_tensor(dense_shape, dtypes.int64, name="dense_shape")
        self.dtype = self.values.dtype

    @property
    def shape(self) -> TensorShape:
        sizes, rank = get_static_value(self.dense_shape), self.dense_shape.shape.num_elements()
        return TensorShape(sizes if sizes is not None else None if rank is None else [None] * rank)

    def get_shape(self) -> TensorShape:
        return self.shape

    def parts(self) -> list[Any]:
        return [self.indices, self.values, self.dense_shape]

    def with_parts(self, parts: Iterator[Any]) -> SparseTensor:
        return SparseTensor(next(parts), next(parts), next(parts))

    def fetched(self, arrays: Iterator[Any]) -> Any:
        return SparseTensorValue(next(arrays), next(arrays), next(arrays))

    def eval(self, feed_dict: Any = None, session: Any = None) -> Any:
        return self.values.op.session_for(session).run(self, feed_dict)

    def with_values(self, new_values: Any) -> SparseTensor:
        return SparseTensor(self.indices, new_values, self.dense_shape)

    def _at_indices(self, dense: Any) -> Any:
        return op("GatherNd", op("BroadcastTo", convert_to_tensor(dense, self.dtype), self.dense_shape), self.indices)

    def __mul__(self, dense: Any) -> SparseTensor:
        return self.with_values(self.values * self._at_indices(dense))

    def __truediv__(self, dense: Any) -> SparseTensor:
        return self.with_values(self.values / self._at_indices(dense))

    def __repr__(self) -> str:
        return f"SparseTensor(indices={self.indices!s}, values={self.values!s}, dense_shape={self.dense_shape!s})"


@export(v1="sparse_placeholder sparse.placeholder")
def sparse_placeholder(dtype: Any, shape: Any = None, name: str | None = None) -> SparseTensor:
    rank = None if shape is None else len(shape)
    return SparseTensor(*(placeholder(kind, sizes, name and f"{name}/{part}") for part, kind, sizes in (
        ("indices", dtypes.int64, [None, rank]), ("values", dtype, [None]), ("shape", dtypes.int64, [rank]))))


@export("sparse.to_dense", v1="sparse_tensor_to_dense")
def to_dense(sp_input: Any, default_value: Any = None, validate_indices: bool = True, name: str | None = None) -> Any:
    filler = zeros([], sp_input.dtype) if default_value is None else default_value
    return op("SparseToDense", sp_input.indices, sp_input.dense_shape, sp_input.values, filler,
              validate_indices=validate_indices, name=name)


export(v1="sparse_to_dense")(lambda sparse_indices, output_shape, sparse_values, default_value=0, name=None: op(
    "SparseToDense", sparse_indices, output_shape, convert_to_tensor(sparse_values), default_value, name=name))


@export("sparse.from_dense")
def from_dense(tensor: Any, name: str | None = None) -> SparseTensor:
    tensor = convert_to_tensor(tensor)
    indices = op("Where", op("NotEqual", tensor, op("ZerosLike", tensor)))
    return SparseTensor(indices, op("GatherNd", tensor, indices), op("Shape", tensor, out_type=dtypes.int64))


@export("sparse.reorder", v1="sparse_reorder")
def reorder(sp_input: Any, name: str | None = None) -> SparseTensor:
    indices, values = op("SparseReorder", *sp_input.parts(), name=name)
    return SparseTensor(indices, values, sp_input.dense_shape)


@export("sparse.transpose", v1="sparse_transpose")
def transpose(sp_input: Any, perm: Any = None, name: str | None = None) -> SparseTensor:
    order = list(range(rank_of(sp_input)))[::-1] if perm is None else perm
    return reorder(SparseTensor(gather(sp_input.indices, order, axis=1), sp_input.values,
                                gather(sp_input.dense_shape, order)), name)


@export("sparse.reshape", v1="sparse_reshape")
def reshape(sp_input: Any, shape: Any, name: str | None = None) -> SparseTensor:
    indices, sizes = op("SparseReshape", sp_input.indices, sp_input.dense_shape, cast(shape, dtypes.int64), name=name)
    return SparseTensor(indices, sp_input.values, sizes)


@export("sparse.add", v1="sparse_add")
def add(a: Any, b: Any, threshold: Any = 0) -> Any:
    a, b = (a, b) if isinstance(a, SparseTensor) else (b, a)
    if not isinstance(b, SparseTensor):
        return op("SparseTensorDenseAdd", *a.parts(), b)
    return SparseTensor(*op("SparseAdd", *a.parts(), *b.parts(), convert_to_tensor(threshold, a.dtype.real_dtype)))


@export("sparse.sparse_dense_matmul", v1="sparse_tensor_dense_matmul sparse.matmul")
def sparse_dense_matmul(sp_a: Any, b: Any, adjoint_a: bool = False, adjoint_b: bool = False,
                        name: str | None = None) -> Any:
    if isinstance(b, SparseTensor):
        return op("Transpose", sparse_dense_matmul(b, sp_a, not adjoint_b, not adjoint_a, name), [1, 0])
    return op("SparseTensorDenseMatMul", *sp_a.parts(), b, adjoint_a=adjoint_a, adjoint_b=adjoint_b, name=name)


@export("nn.embedding_lookup_sparse")
def embedding_lookup_sparse(params: Any, sp_ids: Any, sp_weights: Any, *, combiner: str | None = None,
                            name: str | None = None) -> Any:
    rows, examples = gather(params, sp_ids.values), sp_ids.indices[:, 0]
    weights = cast(op("OnesLike", sp_ids.values) if sp_weights is None else sp_weights.values, rows.dtype)
    weights = op("Reshape", weights, [-1] + [1] * (rank_of(rows) - 1))
    total = op("SegmentSum", rows * weights, examples, name=name)
    if combiner == "sum":
        return total
    if combiner not in (None, "mean", "sqrtn"):
        raise ValueError(f"The combiner must be mean, sqrtn or sum, not {combiner!r}.")
    return op("DivNoNan", total, op("Sqrt", op("SegmentSum", weights * weights, examples)) if combiner == "sqrtn" else
              op("SegmentSum", weights, examples))


def _reduction(kind: str) -> None:
    def reduce(sp_input: Any, axis: Any = None, keepdims: bool = False, *, name: str | None = None) -> Any:
        axes = op("Range", 0, op("Size", sp_input.dense_shape), 1) if axis is None else axis
        if kind == "Sum":
            return op("Sum", op("ScatterNd", *sp_input.parts()), axes, keep_dims=keepdims, name=name)
        return op("SparseReduceMax", *sp_input.parts(), axes, keep_dims=keepdims, name=name)
    export(f"sparse.reduce_{kind.lower()}", v1=f"sparse_reduce_{kind.lower()}")(reduce)


_reduction("Sum")
_reduction("Max")
export("sparse.concat", v1="sparse_concat")(lambda axis, sp_inputs, name=None: SparseTensor(*op(
    "SparseConcat", *zip(*(each.parts() for each in sp_inputs)), concat_dim=axis, name=name)))
export("sparse.slice", v1="sparse_slice")(lambda sp_input, start, size, name=None: SparseTensor(*op(
    "SparseSlice", *sp_input.parts(), start, size, name=name)))
export("sparse.map_values")(lambda op, sp_input, *args, **kwargs:
                            sp_input.with_values(op(sp_input.values, *args, **kwargs)))
export("edit_distance")(lambda hypothesis, truth, normalize=True, name="edit_distance": op(
    "EditDistance", *hypothesis.parts(), *truth.parts(), normalize=normalize, name=name))


def _set_operation(path: str, operation: str) -> None:
    def apply(a: Any, b: Any) -> SparseTensor:
        return SparseTensor(*op("DenseToDenseSetOperation", a, b, set_operation=operation))
    export(f"sets.{path}", v1=f"sets.set_{path}")(apply)


for _path, _operation in (("union", "union"), ("intersection", "intersection"), ("difference", "a-b")):
    _set_operation(_path, _operation)
