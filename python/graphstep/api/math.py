"""Casts, reductions and the arithmetic that takes more than one op."""
from __future__ import annotations

from typing import Any, Callable

import numpy as np

from ..core import dtypes
from ..core.exports import export, publish
from ..core.ops import convert_to_tensor, holds_tensor, op
from ..core.scopes import name_scope


@export("cast dtypes.cast")
def cast(x: Any, dtype: Any, name: str | None = None) -> Any:
    dtype = dtypes.as_dtype(dtype).base_dtype
    with name_scope(name, "Cast", [x]) as scope:
        x = convert_to_tensor(x, name="x")
        return x if x.dtype.base_dtype is dtype else op("Cast", x, DstT=dtype, name=scope)


@export("saturate_cast dtypes.saturate_cast")
def saturate_cast(value: Any, dtype: Any, name: str | None = None) -> Any:
    value, dtype = convert_to_tensor(value), dtypes.as_dtype(dtype)
    kind = value.dtype.as_numpy_dtype
    low, high = (np.asarray(limit).item() for limit in (dtype.min, dtype.max))
    own_low, own_high = (np.asarray(limit).item() for limit in (value.dtype.min, value.dtype.max))
    top = kind(min(high, own_high))
    # The largest int32 rounds up as a float32, and would then not fit.
    top = np.nextafter(top, kind(0)) if top.item() > high else top
    return cast(clip_by_value(value, kind(max(low, own_low)), top), dtype, name)


def _caster(path: str, dtype: dtypes.DType) -> None:
    publish(lambda x, name=path.title().replace("_", ""): cast(x, dtype, name), path, [1])


for _path, _dtype in dict(to_float=dtypes.float32, to_double=dtypes.float64, to_int32=dtypes.int32,
                          to_int64=dtypes.int64).items():
    _caster(_path, _dtype)


@export("abs math.abs")
def absolute(x: Any, name: str | None = None) -> Any:
    x = convert_to_tensor(x)
    return op("ComplexAbs", x, Tout=x.dtype.real_dtype, name=name) if x.dtype.is_complex else op("Abs", x, name=name)


@export("complex dtypes.complex")
def make_complex(real: Any, imag: Any, name: str | None = None) -> Any:
    real = convert_to_tensor(real)
    return op("Complex", real, imag, Tout=dtypes.complex128 if real.dtype.size == 8 else dtypes.complex64, name=name)


def _complex_part(op_type: str) -> None:
    def part(input: Any, name: str | None = None) -> Any:
        value = convert_to_tensor(input)
        value = value if value.dtype.is_complex else make_complex(value, op("ZerosLike", value))
        return op(op_type, value, Tout=value.dtype.real_dtype, name=name)
    export(f"math.{op_type.lower()}", v1=op_type.lower())(part)


for _op_type in ("Real", "Imag", "Angle"):
    _complex_part(_op_type)


def all_axes(tensor: Any) -> Any:
    rank = tensor.shape.rank
    return op("Range", 0, op("Rank", tensor), 1, name="range") if rank is None else \
        convert_to_tensor(list(range(rank)), dtypes.int32)


def _reduction(path: str, compute: Callable[[Any, Any, bool, Any], Any], is_at_top: bool = True) -> Callable[..., Any]:
    def reduce(input_tensor: Any, axis: Any = None, keepdims: bool | None = False, name: str | None = None,
               reduction_indices: Any = None, keep_dims: bool | None = None) -> Any:
        tensor = input_tensor if hasattr(input_tensor, "as_tensor") else convert_to_tensor(input_tensor)
        axis = reduction_indices if axis is None else axis
        return compute(tensor, all_axes(tensor) if axis is None else axis, bool(keepdims or keep_dims), name)
    return export(f"math.{path} {path * is_at_top}")(reduce)


def _by_op(op_type: str) -> Callable[[Any, Any, bool, Any], Any]:
    return lambda tensor, axis, keeps, name: op(op_type, tensor, axis, keep_dims=keeps, name=name)


reduce_sum, reduce_mean, reduce_prod, reduce_max, reduce_min, reduce_all, reduce_any = (
    _reduction(f"reduce_{op_type.lower()}", _by_op(op_type)) for op_type in "Sum Mean Prod Max Min All Any".split())


def _log_sum_exp(tensor: Any, axis: Any, keeps: bool, name: str | None) -> Any:
    with name_scope(name, "ReduceLogSumExp", [tensor]):
        peak = reduce_max(tensor, axis, True)
        peak = op("StopGradient", op("SelectV2", op("IsFinite", peak), peak, op("ZerosLike", peak)))
        result = op("Log", reduce_sum(op("Exp", tensor - peak), axis, keeps))
        return result + op("Reshape", peak, op("Shape", result))


def _variance(tensor: Any, axis: Any, keeps: bool, name: str | None) -> Any:
    if tensor.dtype.is_integer:
        raise TypeError("Input must be either real or complex. Received integer type.")
    with name_scope(name, "reduce_variance", [tensor]):
        return reduce_mean(op("Square", tensor - reduce_mean(tensor, axis, True)), axis, keeps)


_reduction("reduce_logsumexp", _log_sum_exp)
_reduction("reduce_euclidean_norm", _by_op("EuclideanNorm"), False)
_reduction("reduce_std", lambda *args: op("Sqrt", _variance(*args)), False)
reduce_variance = _reduction("reduce_variance", _variance, False)


@export("math.count_nonzero", v1="count_nonzero")
def count_nonzero(input: Any, axis: Any = None, keepdims: bool = False, dtype: Any = dtypes.int64,
                  name: str | None = None) -> Any:
    with name_scope(name, "count_nonzero", [input]):
        return reduce_sum(cast(op("NotEqual", input, op("ZerosLike", input)), dtype), axis, keepdims)


def _arg_extreme(op_type: str) -> None:
    def find(input: Any, axis: Any = None, output_type: Any = dtypes.int64, name: str | None = None,
             dimension: Any = 0) -> Any:
        return op(op_type, input, dimension if axis is None else axis, output_type=output_type, name=name)
    export(f"{op_type.lower()} math.{op_type.lower()}", v1=f"arg_{op_type[3:].lower()}")(find)


_arg_extreme("ArgMax")
_arg_extreme("ArgMin")


@export("clip_by_value")
def clip_by_value(t: Any, clip_value_min: Any, clip_value_max: Any, name: str | None = None) -> Any:
    with name_scope(name, "clip_by_value", [t]) as scope:
        return op("Maximum", op("Minimum", t, clip_value_max), clip_value_min, name=scope)


@export("clip_by_norm")
def clip_by_norm(t: Any, clip_norm: Any, axes: Any = None, name: str | None = None) -> Any:
    with name_scope(name, "clip_by_norm", [t]):
        t = convert_to_tensor(t)
        squares = reduce_sum(t * t, axes, True)
        # The root of zero has no finite gradient.
        length = op("Sqrt", op("SelectV2", squares > 0, squares, op("Square", cast(clip_norm, t.dtype))))
        return t * clip_norm / op("Maximum", length, clip_norm)


@export("linalg.global_norm", v1="global_norm")
def global_norm(t_list: Any, name: str | None = None) -> Any:
    with name_scope(name, "global_norm", t_list):
        # In TensorFlow, a row that was looked up twice counts twice, and not as its sum.
        parts = [part for t in t_list if t is not None for part in getattr(t, "gathered_parts", [t])]
        return op("Sqrt", op("AddN", [op("L2Loss", part) for part in parts]) * 2.0)


@export("clip_by_global_norm")
def clip_by_global_norm(t_list: Any, clip_norm: Any, use_norm: Any = None, name: str | None = None) -> Any:
    norm = global_norm(t_list) if use_norm is None else use_norm
    with name_scope(name, "clip_by_global_norm", t_list):
        # An infinite norm gives NaNs, to show that something went wrong.
        scale = clip_norm / op("Maximum", norm, clip_norm) + (norm - norm)
        clipped = [None if t is None else t * scale for t in t_list]
    for before, after in zip(t_list, clipped):
        if hasattr(before, "gathered_rows"):
            vars(after).update(gathered_rows=before.gathered_rows,
                               gathered_parts=[part * scale for part in before.gathered_parts])
    return clipped, norm


@export("math.l2_normalize nn.l2_normalize linalg.l2_normalize")
def l2_normalize(x: Any, axis: Any = None, epsilon: float = 1e-12, name: str | None = None, dim: Any = None) -> Any:
    with name_scope(name, "l2_normalize", [x]) as scope:
        squares = reduce_sum(op("Square", x), dim if axis is None else axis, True)
        return op("Mul", x, op("Rsqrt", op("Maximum", squares, epsilon)), name=scope)


@export("math.log_sigmoid", v1="log_sigmoid")
def log_sigmoid(x: Any, name: str | None = None) -> Any:
    return op("Neg", op("Softplus", op("Neg", x)), name=name or "LogSigmoid")


@export("scalar_mul math.scalar_mul")
def scalar_mul(scalar: Any, x: Any, name: str | None = None) -> Any:
    return op("Mul", scalar, x, name=name)


def _in_order(path: str, op_type: str) -> None:
    def check(x: Any, name: str | None = None) -> Any:
        flat = op("Reshape", x, [-1])
        return reduce_all(op(op_type, flat[:-1], flat[1:]), name=name)
    export(f"math.{path}", v1=path)(check)


_in_order("is_strictly_increasing", "Less")
_in_order("is_non_decreasing", "LessEqual")


@export("math.polyval")
def polyval(coeffs: Any, x: Any, name: str | None = None) -> Any:
    with name_scope(name, "polyval", [x]):
        total = op("ZerosLike", x)
        for coefficient in coeffs:
            total = total * x + coefficient
        return total


@export("math.bincount", v1="bincount")
def bincount(arr: Any, weights: Any = None, minlength: Any = None, maxlength: Any = None, dtype: Any = dtypes.int32,
             name: str | None = None, axis: int | None = None, binary_output: bool = False) -> Any:
    with name_scope(name, "bincount", [arr]):
        size = op("Maximum", reduce_max(arr) + 1, 0 if minlength is None else minlength)
        size = size if maxlength is None else op("Minimum", size, maxlength)
        weights = convert_to_tensor([], dtype) if weights is None else weights
        if axis != -1:
            arr, weights = (op("Reshape", each, [-1]) for each in (arr, weights))
        return op("DenseBincount", arr, size, weights, binary_output=binary_output)


@export("math.confusion_matrix", v1="confusion_matrix")
def confusion_matrix(labels: Any, predictions: Any, num_classes: Any = None, weights: Any = None,
                     dtype: Any = dtypes.int32, name: str | None = None) -> Any:
    with name_scope(name, "confusion_matrix", [labels, predictions]):
        cells = op("Pack", [cast(labels, dtypes.int32), cast(predictions, dtypes.int32)], axis=1)
        size = reduce_max(cells) + 1 if num_classes is None else num_classes
        counts = cast(op("OnesLike", cells[:, 0]) if weights is None else weights, dtype)
        return op("ScatterNd", cells, counts, [size, size] if holds_tensor(size) else [int(size)] * 2)


@export("math.unsorted_segment_mean", v1="unsorted_segment_mean")
def unsorted_segment_mean(data: Any, segment_ids: Any, num_segments: Any, name: str | None = None) -> Any:
    with name_scope(name, "UnsortedSegmentMean", [data]):
        total, count = (op("UnsortedSegmentSum", rows, segment_ids, num_segments)
                        for rows in (data, op("OnesLike", data)))
        return total / op("Maximum", count, 1)


@export("math.reciprocal_no_nan")
def reciprocal_no_nan(x: Any, name: str | None = None) -> Any:
    return op("DivNoNan", 1, convert_to_tensor(x), name=name)


@export("math.lbeta", v1="lbeta")
def lbeta(x: Any, name: str | None = None) -> Any:
    with name_scope(name, "lbeta", [x]):
        return reduce_sum(op("Lgamma", x), -1) - op("Lgamma", reduce_sum(x, -1))


@export("histogram_fixed_width_bins")
def histogram_fixed_width_bins(values: Any, value_range: Any, nbins: int = 100, dtype: Any = dtypes.int32,
                               name: str | None = None) -> Any:
    with name_scope(name, "histogram_fixed_width_bins", [values]):
        values = convert_to_tensor(values)
        limits = convert_to_tensor(value_range, values.dtype)
        places = op("Floor", (values - limits[0]) / (limits[1] - limits[0]) * nbins)
        return cast(clip_by_value(places, 0, nbins - 1), dtype)
