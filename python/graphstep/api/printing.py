"""Printing and checking while a graph runs."""
from __future__ import annotations

import operator
import pprint
import sys
from typing import Any, Callable

from ..core import dtypes, nest
from ..core.exports import export, respell
from ..core.graph import get_default_graph
from ..core.ops import convert_to_tensor, op
from ..core.scopes import group, name_scope
from ..core.tensors import Operand
from .arrays import sizes_of
from .math import reduce_all, reduce_min


@export(v1="Print")
def print_in_passing(input_: Any, data: Any, message: str | None = None, first_n: int | None = None,
                     summarize: int | None = None, name: str | None = None) -> Any:
    return op("Print", input_, data, message=message, first_n=first_n, summarize=summarize, name=name)


@export("strings.format")
def string_format(template: str, inputs: Any, placeholder: str = "{}", summarize: int = 3,
                  name: str | None = None) -> Any:
    return op("StringFormat", [inputs] if isinstance(inputs, Operand) else inputs, template=template,
              placeholder=placeholder, summarize=summarize, name=name)


@export("print")
def print_values(*inputs: Any, output_stream: Any = None, summarize: int = 3, sep: str = " ", end: str = "\n",
                 name: str | None = None) -> Any:
    stream = output_stream if isinstance(output_stream, str) else \
        "stdout" if output_stream is sys.stdout and output_stream is not sys.stderr else "stderr"
    placeholder = "{}"
    while placeholder in repr([leaf for leaf in nest.flatten(inputs) if not isinstance(leaf, Operand)]):
        placeholder = f"{{{placeholder}}}"
    hollow = nest.map_structure(lambda leaf: placeholder if isinstance(leaf, Operand) else leaf, inputs)
    template = sep.join(item if isinstance(item, str) else pprint.pformat(item).replace(repr(placeholder), placeholder)
                        for item in hollow)
    tensors = [leaf for leaf in nest.flatten(inputs) if isinstance(leaf, Operand)]
    text = string_format(template, tensors, placeholder, summarize)
    return op("PrintV2", text, output_stream=stream, end=end, name=name)


@export("Assert debugging.Assert")
def assert_true(condition: Any, data: Any, summarize: int | None = None, name: str | None = None) -> Any:
    return op("Assert", condition, data, summarize=summarize, name=name)


def _comparison(path: str, sign: str, holds: Callable[[Any, Any], Any], takes_y: bool = True) -> None:
    def check(x: Any, y: Any, message: Any = None, summarize: int | None = None, name: str | None = None,
              data: Any = None) -> Any:
        with name_scope(name, path, [x, y]):
            x = convert_to_tensor(x)
            y = convert_to_tensor(y, dtype_hint=x.dtype)
            said = [message or "", f"Condition x {sign} y did not hold element-wise:", "x =", x, "y =", y]
            return assert_true(reduce_all(holds(x, y)), said if data is None else data, summarize)

    function: Any = check if takes_y else lambda x, *args, **kwargs: check(x, 0, *args, **kwargs)
    export(f"debugging.{path}", v2=path if sign in ("==", "<", ">") and takes_y else "")(function)
    respell(f"debugging.{path} {path}", f"x {'y' * takes_y} data summarize message name")


_comparison("assert_equal", "==", lambda x, y: op("Equal", x, y))
_comparison("assert_none_equal", "!=", lambda x, y: op("NotEqual", x, y))
_comparison("assert_less", "<", operator.lt)
_comparison("assert_less_equal", "<=", operator.le)
_comparison("assert_greater", ">", operator.gt)
_comparison("assert_greater_equal", ">=", operator.ge)
_comparison("assert_positive", ">", operator.gt, False)
_comparison("assert_negative", "<", operator.lt, False)
_comparison("assert_non_positive", "<=", operator.le, False)
_comparison("assert_non_negative", ">=", operator.ge, False)


@export("debugging.assert_near", v1="assert_near")
def assert_near(x: Any, y: Any, rtol: Any = None, atol: Any = None, message: Any = None, summarize: Any = None,
                name: str | None = None) -> Any:
    x = convert_to_tensor(x)
    y = convert_to_tensor(y, x.dtype)
    usual = 10 * (2.0 ** -52 if x.dtype is dtypes.float64 else 2.0 ** -23)
    room = (usual if atol is None else atol) + (usual if rtol is None else rtol) * abs(y) - abs(x - y)
    return assert_true(reduce_min(room) >= 0, [message or "", "x and y are not close:", x, y], name=name)


@export("assert_rank debugging.assert_rank")
def assert_rank(x: Any, rank: int, message: Any = None, name: str | None = None) -> Any:
    convert_to_tensor(x).shape.assert_has_rank(rank)
    return assert_true(op("Equal", op("Rank", x), rank), [message or "", f"The rank must be {rank}:", op("Shape", x)],
                       name=name)


@export("debugging.assert_rank_at_least", v1="assert_rank_at_least")
def assert_rank_at_least(x: Any, rank: int, message: Any = None, name: str | None = None) -> Any:
    convert_to_tensor(x).shape.with_rank_at_least(rank)
    return assert_true(op("Rank", x) >= rank, [message or "", f"The rank must be {rank} or more:", op("Shape", x)],
                       name=name)


export("debugging.assert_scalar")(lambda tensor, message=None, name=None: assert_rank(tensor, 0, message, name))


@export(v1="add_check_numerics_ops")
def add_check_numerics_ops() -> Any:
    return group([op("CheckNumerics", output, message=output.name) for operation in get_default_graph().get_operations()
                  for output in operation.outputs if output.dtype.is_floating])


@export("debugging.assert_all_finite")
def assert_all_finite(x: Any, message: str, name: str | None = None) -> Any:
    return op("CheckNumerics", x, message=message, name=name)


@export("debugging.assert_type", v1="assert_type")
def assert_type(tensor: Any, tf_type: Any, message: Any = None, name: str | None = None) -> None:
    if (dtype := convert_to_tensor(tensor).dtype.base_dtype) is not dtypes.as_dtype(tf_type):
        raise TypeError(f"{message or ''} The tensor must be {dtypes.as_dtype(tf_type).name}, but is {dtype.name}.")


@export("debugging.assert_shapes")
def assert_shapes(shapes: Any, data: Any = None, summarize: Any = None, message: Any = None,
                  name: str | None = None) -> Any:
    """A size is a number, a name that must mean one size throughout, or None for any."""
    named: dict[str, Any] = {}
    checks = []
    for tensor, wanted in shapes.items() if isinstance(shapes, dict) else shapes:
        tensor = convert_to_tensor(tensor)
        is_open = len(wanted) > 0 and wanted[0] in (Ellipsis, "*")
        wanted = list(wanted)[is_open:]
        (tensor.shape.with_rank_at_least if is_open else tensor.shape.with_rank)(len(wanted))
        for size, label in zip(sizes_of(tensor)[::-1], wanted[::-1]):
            if label in (None, "."):
                continue
            expected = named.setdefault(label, size) if isinstance(label, str) else label
            said = f"{message or ''} A tensor of shape {tensor.shape} does not fit {tuple(wanted)}."
            if not isinstance(size, int) or not isinstance(expected, int):
                checks.append(assert_true(op("Equal", size, expected), [said]))
            elif size != expected:
                raise ValueError(said)
    return group(checks, name=name)
