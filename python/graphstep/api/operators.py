"""Python's operators and subscripts on tensors and variables."""
from __future__ import annotations

from typing import Any, Callable

import numpy as np

from ..core import dtypes, mode
from ..core.exports import export, publish
from ..core.ops import convert_to_tensor, dtype_within, holds_tensor, op
from ..core.scopes import name_scope
from ..core.tensors import Operand, SymbolicTensor
from ..core.variables import Variable
from . import arrays, linalg, math


def _add(x: Any, y: Any, name: str | None = "Add") -> Any:
    return op("Add" if mode.generation == 1 or dtype_within([x, y]) is dtypes.string else "AddV2", x, y,
              name=name or "Add")


def _pair(x: Any, y: Any) -> tuple[Any, Any]:
    dtype = dtype_within([x, y])
    x = convert_to_tensor(x, None if holds_tensor(x) else dtype, name="x")
    return x, convert_to_tensor(y, None if holds_tensor(y) else x.dtype, name="y")


@export("divide truediv math.divide math.truediv")
def divide(x: Any, y: Any, name: str | None = None) -> Any:
    with name_scope(name, "truediv", [x, y]) as scope:
        x, y = _pair(x, y)
        if x.dtype.base_dtype is not y.dtype.base_dtype:
            raise TypeError(f"`x` and `y` must have the same dtype, got {x.dtype!r} != {y.dtype!r}.")
        if x.dtype.is_integer:
            x, y = (math.cast(value, dtypes.float32 if x.dtype.size <= 2 else dtypes.float64) for value in (x, y))
        return op("RealDiv", x, y, name=scope)


@export(v1="div")
def div(x: Any, y: Any, name: str | None = None) -> Any:
    with name_scope(name, "div", [x, y]) as scope:
        x, y = _pair(x, y)
        return op("FloorDiv" if x.dtype.is_integer else "RealDiv", x, y, name=scope)


def _plain(op_type: str, default_name: str | None = None) -> Callable[..., Any]:
    return lambda x, y, name=None: op(op_type, x, y, name=name or default_name)


def _logical(on_bools: Callable[..., Any], on_integers: str) -> Callable[..., Any]:
    return lambda x, y, name: (on_bools if dtype_within([x, y]) is dtypes.boolean else _plain(on_integers))(x, y, name)


@export("math.logical_xor", v1="logical_xor")
def logical_xor(x: Any, y: Any, name: str | None = "LogicalXor") -> Any:
    return op("LogicalAnd", op("LogicalOr", x, y), op("LogicalNot", op("LogicalAnd", x, y)), name=name)


publish(_add, "add math.add")
publish(_plain("FloorDiv", "floordiv"), "math.floordiv")
publish(_plain("FloorDiv", "floordiv"), "floordiv floor_div", [1])


def _install(name: str, function: Callable[..., Any]) -> None:
    setattr(Operand, f"__{name}__", lambda x, y: function(x.as_tensor(), y, name=name))
    setattr(Operand, f"__r{name}__", lambda y, x: function(x, y.as_tensor(), name=name))


_function: Any
for _name, _function in {
        "add": _add, "sub": _plain("Sub"), "mul": _plain("Mul"), "truediv": divide, "floordiv": _plain("FloorDiv"),
        "mod": _plain("FloorMod"), "pow": _plain("Pow"), "matmul": linalg.matmul,
        "and": _logical(_plain("LogicalAnd"), "BitwiseAnd"), "or": _logical(_plain("LogicalOr"), "BitwiseOr"),
        "xor": _logical(logical_xor, "BitwiseXor")}.items():
    _install(_name, _function)


def _equality(op_type: str, when_same: bool) -> Callable[[Any, Any], Any]:
    def compare(x: Any, y: Any) -> Any:
        in_plain_graph = hasattr(x, "graph") and not x.graph.takes_outsiders and not x.graph.building_function
        if y is None or not mode.elementwise_equality or not mode.eager or in_plain_graph:
            return (x is y) == when_same
        return op(op_type, x, y, incompatible_shape_error=None if x.shape.rank == 0 or isinstance(x, SymbolicTensor)
                  else False)
    return compare


def _is_mask(key: Any) -> bool:
    dtype = dtype_within(key) if isinstance(key, Operand) else np.asarray(key).dtype if isinstance(key, np.ndarray) \
        else isinstance(key, list) and key and all(isinstance(item, bool) for item in key) and bool
    return bool(dtype) and dtypes.as_dtype(dtype).is_bool


def _checked_index(index: Any) -> Any:
    is_whole = index.dtype.is_integer and not index.shape.rank if isinstance(index, Operand) else \
        hasattr(index, "__index__") and np.ndim(index) == 0
    if not is_whole:
        raise TypeError("Only integers, slices (`:`), ellipsis (`...`), tf.newaxis (`None`) and scalar integer "
                        f"tensors are valid indices, got {index!r}")
    return index if isinstance(index, Operand) else int(index)


def _bounds(key: Any) -> tuple[list[list[Any]], dict[str, int]]:
    """The inputs and the masks of a StridedSlice."""
    triples = []
    masks = dict.fromkeys(["begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"], 0)
    for position, part in enumerate(key if isinstance(key, (tuple, list)) else [key]):
        if isinstance(part, slice):
            flags = ["begin_mask"] * (part.start is None) + ["end_mask"] * (part.stop is None)
            triples.append([usual if given is None else _checked_index(given)
                            for given, usual in ((part.start, 0), (part.stop, 0), (part.step, 1))])
        elif part is None or part is Ellipsis:
            flags = ["new_axis_mask" if part is None else "ellipsis_mask"]
            triples.append([0, 0, 1])
        else:
            flags = ["shrink_axis_mask"]
            triples.append([_checked_index(part), _checked_index(part) + 1, 1])
        masks |= {flag: masks[flag] | 1 << position for flag in flags}
    dtype = dtype_within(triples) or dtypes.int32
    return [convert_to_tensor([triple[column] for triple in triples], dtype, name="stack")
            for column in range(3)], masks


def _subscript(tensor: Any, key: Any) -> Any:
    if _is_mask(key):
        return arrays.boolean_mask(tensor, key)
    with name_scope("strided_slice", None, [tensor]) as scope:
        bounds, masks = _bounds(key)
        part = op("StridedSlice", tensor, *bounds, name=scope, **masks)
    if isinstance(tensor, Variable):
        part.assign = lambda value, name=None: tensor.update(
            "StridedSliceAssign", *bounds, convert_to_tensor(value, tensor.dtype), name=name, **masks)
    return part


for _name, _function in {
        "lt": _plain("Less"), "le": _plain("LessEqual"), "gt": _plain("Greater"), "ge": _plain("GreaterEqual"),
        "eq": _equality("Equal", True), "ne": _equality("NotEqual", False), "neg": lambda x: op("Neg", x),
        "abs": math.absolute, "invert": lambda x: op("LogicalNot" if x.dtype.is_bool else "Invert", x),
        "getitem": _subscript}.items():
    setattr(Operand, f"__{_name}__", _function)
publish(None, "newaxis")
