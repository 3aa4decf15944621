"""What rewritten code calls. On Python's values each does what Python would, and on a graph's tensors it adds ops."""
from __future__ import annotations

import builtins
import functools
import inspect
import sys
from typing import Any, Callable

from ..api.arrays import sort
from ..core import dtypes, nest
from ..core.exports import export
from ..core.graph import OpenGraph, current_root, get_default_graph, using_graph
from ..core.ops import convert_to_tensor, op
from ..core.tensors import Operand
from ..data.iterators import Pipeline, Steps
from ..graphs.control_flow import as_tensors, graph_cond, graph_loop
from ..graphs.tensor_array import TensorArray
from .conversion import converted, rewritten_source
from .jumps import RESULT
from .state import Member, State

__all__ = ["Member", "State"]


class _Again(Exception):
    """Tracing has shown what had to be known beforehand: variables that need a first value, or a loop's options."""

    def __init__(self, models: dict[str, Any], **options: Any) -> None:
        self.models = models
        self.options = options


def _is_staged(value: Any) -> bool:
    return isinstance(value, Operand) and current_root() is not None


def _truth(value: Any) -> Any:
    tensor = convert_to_tensor(value)
    return tensor if tensor.dtype is dtypes.boolean else op("Cast", tensor, DstT=dtypes.boolean)


def _blanks(models: dict[str, Any]) -> dict[str, Any]:
    """Values of the same kinds, for a path on which nothing reads them."""
    def blank(leaf: Any) -> Any:
        if leaf is None:
            return None
        if isinstance(leaf, TensorArray):
            return TensorArray(leaf.dtype, 0, leaf.dynamic_size)
        with using_graph(OpenGraph()):
            tensor = convert_to_tensor(leaf)
        zero = convert_to_tensor("" if tensor.dtype is dtypes.string else False, tensor.dtype)
        zeros = op("Fill", convert_to_tensor([size or 0 for size in tensor.shape.sizes or ()], dtypes.int32), zero)
        return op("PlaceholderWithDefault", zeros, shape=tensor.shape)
    return nest.map_structure(blank, models)


def if_statement(test: Any, then: Callable[[], Any], otherwise: Callable[[], Any], state: State) -> None:
    if not _is_staged(test):
        return then() if test else otherwise()
    before = state.get()
    first: dict[str, Any] = {}

    def run(branch: Callable[[], Any]) -> dict[str, Any]:
        state.set(before)
        branch()
        return state.get()

    def when_true() -> Any:
        first.update(run(then))
        return first

    def when_false() -> Any:
        second = run(otherwise)
        if RESULT in second and RESULT not in first:
            raise _Again({RESULT: second[RESULT]})
        if RESULT in first and RESULT not in second:
            second |= _blanks({RESULT: first[RESULT]})
        for name in first.keys() ^ second.keys():
            raise ValueError(f"'{name}' must also be initialized in the {'else' if name in first else 'main'} branch")
        return second

    try:
        state.set(graph_cond(get_default_graph().root, _truth(test), when_true, when_false, "cond"))
    except _Again as again:
        state.set(before | _blanks(again.models))
        if_statement(test, then, otherwise, state)


_loops: list[tuple[dict[str, Any], dict[str, Any]]] = []
"""For each loop that is being traced: its variables as its body begins, and its options."""


@export("autograph.experimental.set_loop_options")
def set_loop_options(parallel_iterations: Any = None, swap_memory: Any = None, maximum_iterations: Any = None,
                     shape_invariants: Any = ()) -> None:
    if _loops and not _loops[-1][1]:
        shapes = {name: shape for name, value in _loops[-1][0].items() for tensor, shape in shape_invariants
                  if tensor is value}
        raise _Again({}, shapes=shapes, limit=maximum_iterations)


def _staged_loop(test: Callable[[Any], Any], body: Callable[[Any], Any], state: State, count: Any,
                 **options: Any) -> None:
    """`count` starts the number of iterations that `test` and `body` are given, unless it is None."""
    before = state.get()

    def goes_on(carried: Any) -> Any:
        state.set(carried[1])
        return _truth(test(carried[0]))

    def step(carried: Any) -> Any:
        index, values = carried
        state.set(values)
        _loops.append((values, options))
        try:
            body(index)
        finally:
            _loops.pop()
        after = state.get()
        if new := {name: value for name, value in after.items() if value is not None and values.get(name) is None}:
            raise _Again(new, **options)
        return [None if index is None else index + 1, {name: after.get(name) for name in values}]

    initial = as_tensors([count, before])
    shapes = [(), {name: options.get("shapes", {}).get(name, value) for name, value in initial[1].items()}]
    invariants = [None, *nest.flatten(shapes[1])] if options.get("shapes") else None
    try:
        root = get_default_graph().root
        state.set(graph_loop(root, goes_on, step, initial, invariants, options.get("limit"), "while")[1])
    except _Again as again:
        state.set(before | _blanks(again.models))
        _staged_loop(test, body, state, count, **again.options)


def _unless_stopped(stops: Callable[[], list[Any]], test: Callable[[], Any]) -> Any:
    return both(negation(functools.reduce(lambda a, b: either(a, lambda: b), stops(), False)), test)


def while_statement(test: Callable[[], Any], body: Callable[[], Any], stops: Callable[[], list[Any]],
                    state: State) -> None:
    root = current_root()
    while True:
        # A test that turns out to be a tensor must leave no ops behind.
        with using_graph(root and OpenGraph()):
            goes_on = _unless_stopped(stops, test)
        if _is_staged(goes_on):
            return _staged_loop(lambda _: _unless_stopped(stops, test), lambda _: body(), state, None)
        if not goes_on:
            return None
        body()


def for_statement(items: Any, body: Callable[[Any], Any], stops: Callable[[], list[Any]], state: State) -> None:
    if isinstance(items, (Pipeline, Steps)) and current_root():
        steps = items.__iter__()
        return _staged_loop(lambda _: _unless_stopped(stops, steps.has_more), lambda _: body(steps.get_next()), state,
                            None)
    if _is_staged(items):
        rows = convert_to_tensor(items)
        count = _length(rows)
        return _staged_loop(lambda index: _unless_stopped(stops, lambda: index < count),
                            lambda index: body(rows[index]), state, 0)
    goes_on = True
    for item in items:
        if_statement(goes_on, functools.partial(body, item), lambda: None, state)
        goes_on = _unless_stopped(stops, lambda: True)
        if goes_on is False:
            break


def choice(test: Any, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
    if _is_staged(test):
        return graph_cond(get_default_graph().root, _truth(test), then, otherwise, "cond")
    return then() if test else otherwise()


def both(first: Any, second: Callable[[], Any]) -> Any:
    return choice(first, lambda: _truth(second()), lambda: False) if _is_staged(first) else first and second()


def either(first: Any, second: Callable[[], Any]) -> Any:
    return choice(first, lambda: True, lambda: _truth(second())) if _is_staged(first) else first or second()


def negation(value: Any) -> Any:
    return op("LogicalNot", _truth(value)) if _is_staged(value) else not value


def assertion(test: Any, message: Callable[[], Any]) -> None:
    if _is_staged(test):
        op("Assert", _truth(test), [message()])
    elif not test:
        raise AssertionError(message())


def _length(tensor: Any) -> Any:
    sizes = tensor.shape.sizes
    return sizes[0] if sizes and sizes[0] is not None else op("Shape", tensor)[0]


def _range(*limits: Any) -> Any:
    start, stop, step = (0, *limits, 1) if len(limits) == 1 else (*limits, 1)[:3]
    return op("Range", start, op("Maximum", start, stop) if len(limits) < 3 else stop, step, name="range")


_STAGED_BUILTINS: dict[Any, Callable[..., Any]] = {
    len: _length, range: _range, sorted: lambda x, reverse=False: sort(x, 0, "DESCENDING" if reverse else "ASCENDING"),
    int: lambda x: op("StringToNumber", x, out_type=dtypes.int32) if x.dtype is dtypes.string else
    op("Cast", x, DstT=dtypes.int32),
    float: lambda x: op("StringToNumber", x) if x.dtype is dtypes.string else op("Cast", x, DstT=dtypes.float32),
    max: lambda *values: functools.reduce(functools.partial(op, "Maximum"), values if values[1:] else values[0]),
    min: lambda *values: functools.reduce(functools.partial(op, "Minimum"), values if values[1:] else values[0])}


def callee(function: Any) -> Any:
    """What to call in a function's place."""
    if function is enumerate:
        return lambda items, start=0: getattr(items, "enumerate")(start) if isinstance(items, Pipeline) else \
            enumerate(items, start)
    name = getattr(function, "__name__", None)
    if isinstance(name, str) and vars(builtins).get(name) is function and function in _STAGED_BUILTINS:
        return lambda *args, **kwargs: (_STAGED_BUILTINS[function] if any(map(_is_staged, args)) else function)(
            *args, **kwargs)
    return converted(function, sys.modules[__name__])


@export("autograph.to_graph")
def to_graph(entity: Any, recursive: bool = True) -> Any:
    return callee(entity)


@export("autograph.to_code")
def to_code(entity: Any, recursive: bool = True) -> str:
    """GraphStep's own rewriting, which is not spelled as TensorFlow's."""
    return rewritten_source(inspect.unwrap(entity).__code__)
