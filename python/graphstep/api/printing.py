"""Printing and checking while a graph runs."""
from __future__ import annotations

import operator
import pprint
import sys
from types import SimpleNamespace
from typing import Any, Callable

from ..core import dtypes, nest
from ..core.exports import export, publish
from ..core.ops import convert_to_tensor, op
from ..core.scopes import name_scope
from ..core.tensors import Operand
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
    export(f"debugging.{path}", v1=path, v2=path if sign in ("==", "<", ">") and takes_y else "")(function)


_comparison("assert_equal", "==", lambda x, y: op("Equal", x, y))
_comparison("assert_none_equal", "!=", lambda x, y: op("NotEqual", x, y))
_comparison("assert_less", "<", operator.lt)
_comparison("assert_less_equal", "<=", operator.le)
_comparison("assert_greater", ">", operator.gt)
_comparison("assert_greater_equal", ">=", operator.ge)
_comparison("assert_positive", ">", operator.gt, False)
_comparison("assert_negative", "<", operator.lt, False)
_comparison("assert_non_negative", ">=", operator.ge, False)


@export("debugging.assert_near", v1="assert_near")
def assert_near(x: Any, y: Any, rtol: Any = None, atol: Any = None, message: Any = None,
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


@export("debugging.assert_all_finite")
def assert_all_finite(x: Any, message: str, name: str | None = None) -> Any:
    return op("CheckNumerics", x, message=message, name=name)


@export("get_logger")
def get_logger() -> Any:
    import logging
    return logging.getLogger("tensorflow")


for _name, _level in dict(DEBUG=10, INFO=20, WARN=30, ERROR=40, FATAL=50).items():
    publish(_level, f"logging.{_name}", [1])
publish(lambda level: get_logger().setLevel(level), "logging.set_verbosity", [1])
for _name in ("info", "warning", "error"):
    publish(lambda *args, level=_name: getattr(get_logger(), level)(*args), f"logging.{_name}", [1])


@export("config.list_physical_devices config.experimental.list_physical_devices config.list_logical_devices")
def list_devices(device_type: str | None = None) -> list[Any]:
    return [SimpleNamespace(name="/physical_device:CPU:0", device_type="CPU")] * (device_type in (None, "CPU"))


publish(lambda *args, **kwargs: False, "test.is_gpu_available test.is_built_with_cuda")
publish(lambda: "", "test.gpu_device_name")
publish(lambda text, encoding="utf-8": text.decode(encoding) if isinstance(text, bytes) else text,
        "compat.as_str compat.as_text")
publish(lambda text, encoding="utf-8": text.encode(encoding) if isinstance(text, str) else text, "compat.as_bytes")


@export(v1="app.run")
def run_main(main: Any = None, argv: Any = None) -> None:
    sys.exit((main or sys.modules["__main__"].main)(argv or sys.argv))
