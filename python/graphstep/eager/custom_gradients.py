"""Gradients that the script defines, and those that pass through Python."""
from __future__ import annotations

import functools
import inspect
import itertools
from typing import Any, Callable

import numpy as np

from ..autograph import runtime
from ..core import nest
from ..core.exports import export, publish
from ..core.graph import Graph, Operation, current_root, using_graph
from ..core.ops import convert_to_tensor, op
from ..core.tensors import EagerTensor
from ..core.variables import noting_reads
from ..graphs import callbacks
from ..graphs.gradients import Rule, filled, rules
from .concrete import ConcreteFunction, described
from .tape import GradientTape, is_differentiable, no_tapes, recording_for

Backward = Callable[[list[Any]], list[Any]]
"""From the gradients of some results to those of their sources."""

_rule_numbers = itertools.count()


def _eager_results(name: str, results: list[Any], sources: list[Any], backward: Backward) -> list[Any]:
    inputs = results + sources
    found = recording_for(inputs)
    if not found:
        return results
    recording, tapes = found
    count = len(results)

    def rule(operation: Operation, incoming: list[Any]) -> list[Any]:
        upstream = recording.evaluate([None if gradient is None else gradient.value for gradient in incoming[:count]])
        with using_graph(None):
            partials = backward(filled(upstream, results, "zero"))
            values = [None if each is None else recording.value_of(convert_to_tensor(each)) for each in partials]
        return [None] * count + [value and recording.graph.tensor(value) for value in values]

    recording.rules[name] = rule
    outputs = [EagerTensor(result.array) for result in results]
    recording.note_outputs(recording.graph.builder.add(
        "IdentityN", list(map(recording.value_of, inputs)), {"_gradient_op_type": name}, "", []), outputs)
    for tape in tapes:
        tape.follow(inputs, outputs)
    return outputs


def _graph_rule(results: list[Any], sources: list[Any], backward: Backward) -> tuple[Rule, list[Any]]:
    """Also gives the tensors that the rule needs as further inputs.

    The op may be differentiated in a copy of its function, or in a backward loop, where the tensors that `backward`
    closes over are not to be had. So it is traced now, apart from the graph, to learn which they are.
    """
    def gradient(upstream: list[Any]) -> list[Any]:
        return backward(upstream)

    count, known = len(results), len(results) + len(sources)
    traced: Any
    try:
        traced = ConcreteFunction("gradient", gradient, inspect.signature(gradient),
                                  {"upstream": list(map(described, results))})
        traced.hide()
    except Exception as error:
        traced = error

    def rule(operation: Operation, incoming: list[Any]) -> list[Any]:
        # A faulty gradient function matters only once a gradient is asked for.
        if isinstance(traced, Exception):
            raise traced
        captures = list(operation.inputs[known:])
        partials = traced.apply(filled(incoming[:count], operation.outputs, "zero") + captures)
        return [None] * count + partials + [None] * len(captures)

    return rule, [] if isinstance(traced, Exception) else traced.captured_inputs


def _graph_results(root: Graph, name: str, results: list[Any], sources: list[Any], backward: Backward) -> list[Any]:
    rules[name], captures = _graph_rule(results, sources, backward)
    with root.gradient_override_map({"IdentityN": name}):
        return list(op("IdentityN", results + sources + captures)[:len(results)])


def _backward(grad_fn: Callable[..., Any], argument_count: int, variables: list[Any]) -> Backward:
    parameters = inspect.getfullargspec(grad_fn)
    if variables and "variables" not in parameters.args + parameters.kwonlyargs and not parameters.varkw:
        raise TypeError("@tf.custom_gradient grad_fn must accept keyword argument 'variables', since function uses "
                        f"variables: {[variable.name for variable in variables]}")

    def backward(upstream: list[Any]) -> list[Any]:
        by_arguments, by_variables = grad_fn(*upstream, variables=variables) if variables else (grad_fn(*upstream), [])
        by_arguments = nest.flatten(by_arguments)
        if len(by_arguments) != argument_count or len(by_variables) != len(variables):
            raise ValueError(f"The custom gradient must return {argument_count} gradients for arguments and "
                             f"{len(variables)} for variables, but returned {len(by_arguments)} and "
                             f"{len(by_variables)}.")
        return by_arguments + list(by_variables)
    return backward


@export("custom_gradient")
def custom_gradient(f: Any = None) -> Any:
    if f is None:
        return custom_gradient

    @functools.wraps(f)
    def decorated(*args: Any, **kwargs: Any) -> Any:
        root = current_root()
        args = nest.map_structure(_as_argument, args)
        with noting_reads() as read:
            returned, grad_fn = (runtime.callee(f) if root and root.takes_outsiders else f)(*args, **kwargs)
        arguments = [convert_to_tensor(leaf) for leaf in nest.flatten(args) if not _is_owner(leaf)]
        variables = [variable for variable in read.values() if variable.trainable]
        parts = (f"CustomGradient-{getattr(f, '__name__', '')}-{next(_rule_numbers)}",
                 list(map(convert_to_tensor, nest.flatten(returned))),
                 arguments + list(map(convert_to_tensor, variables)),
                 _backward(grad_fn, len(arguments), variables))
        return nest.pack_sequence_as(returned, _graph_results(root, *parts) if root else _eager_results(*parts))
    return decorated


def _is_owner(leaf: Any) -> bool:
    """The `self` of a method."""
    return hasattr(leaf, "__dict__") and not hasattr(leaf, "as_tensor")


def _as_argument(leaf: Any) -> Any:
    return leaf.as_tensor() if hasattr(leaf, "as_tensor") else leaf


@export("grad_pass_through")
def grad_pass_through(f: Callable[..., Any]) -> Any:
    def passed(*upstream: Any, variables: Any = None) -> Any:
        return (upstream, [None] * len(variables)) if variables else upstream
    return custom_gradient(lambda *args, **kwargs: (f(*args, **kwargs), passed))


# The gradients are the same, and only the memory is not spared.
publish(lambda f: f, "recompute_grad")


def _through_python(operation: Operation, incoming: list[Any]) -> list[Any]:
    """Calls the function again under a tape, which holds in loops too, and checks that it does as it did."""
    function = callbacks.tensor_functions[operation.get_attr("token").decode()]
    inputs, count = list(operation.inputs), len(operation.outputs)

    def backward(*values: Any) -> list[Any]:
        arguments, earlier, upstream = values[:len(inputs)], values[-2 * count:-count], values[-count:]
        with no_tapes():
            with GradientTape() as tape:
                tape.watch(arguments)
                results = function(list(arguments))
            if not all(np.array_equal(now, before, now.dtype.is_floating) for now, before in zip(results, earlier)):
                raise ValueError("a gradient calls the py_function again, and it gave other results this time")
            return list(tape.gradient(results, arguments, list(upstream), "zero"))

    partials = callbacks.py_function(backward, inputs + operation.outputs + filled(incoming, operation.outputs, "zero"),
                                     [tensor.dtype.base_dtype for tensor in inputs])
    return [partial if is_differentiable(partial) else None for partial in partials]


rules["EagerPyFunc"] = _through_python
