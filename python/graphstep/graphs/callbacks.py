"""Ops that call Python: py_func and py_function."""
from __future__ import annotations

import functools
from typing import Any, Callable

import numpy as np
from _graphstep import Array

from ..core import nest
from ..core.arrays import from_numpy, to_numpy
from ..core.dtypes import DType, as_dtype
from ..core.exports import export
from ..core.graph import executing_eagerly, using_graph
from ..core.ops import convert_to_tensor, op
from ..core.tensors import EagerTensor

_callbacks: dict[str, Callable[[list[Array]], list[Array]]] = {}
tensor_functions: dict[str, Callable[[list[Any]], list[Any]]] = {}
"""Those of py_function, for their gradients."""


def call(token: str, inputs: list[Array]) -> list[Array]:
    """The engine's kernel calls this."""
    if token not in _callbacks:
        raise KeyError(f"the callback {token} belongs to another program")
    with using_graph(None):
        return _callbacks[token](inputs)


def _results(returned: Any, wanted: list[DType]) -> list[tuple[Any, DType]]:
    if not wanted:
        return []
    is_several = isinstance(returned, (list, tuple)) and (len(wanted) > 1 or len(returned) == 1)
    values = list(returned) if is_several else [returned]
    if len(values) != len(wanted):
        raise ValueError(f"it returned {len(values)} values, but Tout has {len(wanted)}")
    return list(zip(values, wanted))


def _numpy_result(value: Any, dtype: DType) -> Array:
    actual = as_dtype(np.asarray(value).dtype)
    if actual is not dtype:
        raise TypeError(f"the value that it returned is {actual.name}, but Tout expects {dtype.name}")
    return from_numpy(value, dtype)


def _apply(op_type: str, func: Callable[..., Any], inp: Any, tout: Any, name: str | None) -> Any:
    if not isinstance(inp, (list, tuple)):
        raise TypeError(f"Expected list for 'input' argument to '{op_type}' Op, not {inp!r}.")
    wanted = [as_dtype(getattr(kind, "dtype", kind) if not isinstance(kind, type) else kind)
              for kind in nest.flatten(tout)]

    def on_tensors(tensors: list[Any]) -> list[Any]:
        return [convert_to_tensor(*pair) for pair in _results(func(*tensors), wanted)]

    def on_arrays(arrays: list[Array]) -> list[Array]:
        if op_type == "EagerPyFunc":
            return [tensor.array for tensor in on_tensors(list(map(EagerTensor, arrays)))]
        return [_numpy_result(*pair) for pair in _results(func(*map(to_numpy, arrays)), wanted)]

    if executing_eagerly():
        tensors = list(map(convert_to_tensor, inp))
        outputs = on_tensors(tensors) if op_type == "EagerPyFunc" else \
            [EagerTensor(from_numpy(*pair)) for pair in _results(func(*[item.numpy() for item in tensors]), wanted)]
    else:
        token = f"pyfunc_{len(_callbacks)}"
        _callbacks[token], tensor_functions[token] = on_arrays, on_tensors
        outputs = op(op_type, inp, token=token, Tout=wanted, name=name)
    return outputs if nest.is_nested(tout) else outputs[0]


@export("numpy_function", v1="py_func")
def py_func(func: Callable[..., Any], inp: Any, Tout: Any, stateful: bool = True, name: str | None = None) -> Any:
    return _apply("PyFunc" if stateful else "PyFuncStateless", func, inp, Tout, name)


@export("py_function", v1="contrib.eager.py_func")
def py_function(func: Any = None, inp: Any = None, Tout: Any = None, name: str | None = None) -> Any:
    if func is None:
        return functools.partial(py_function, Tout=Tout, name=name)
    if inp is None:
        return functools.wraps(func)(lambda *inputs: py_function(func, inputs, Tout, name))
    return _apply("EagerPyFunc", func, inp, Tout, name)
