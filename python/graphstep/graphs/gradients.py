"""tf.gradients."""
from __future__ import annotations

from typing import Any, Callable, Sequence

import _graphstep

from ..core import nest
from ..core.exports import export, publish
from ..core.graph import Graph, Operation, current_root, using_graph
from ..core.ops import convert_to_tensor, op
from ..core.tensors import Tensor
from .lookups import noting_lookups

publish("none", "UnconnectedGradients.NONE")
publish("zero", "UnconnectedGradients.ZERO")

Rule = Callable[[Operation, list[Any]], list[Any]]
"""From the gradients of an op's outputs to those of its inputs. Any may be None."""
rules: dict[str, Rule] = {}
"""Besides the engine's."""


@export("RegisterGradient")
def register_gradient(op_type: str) -> Callable[[Any], Any]:
    def register(function: Callable[..., Any]) -> Any:
        if op_type in rules:
            raise KeyError(f"Registering two gradient with name '{op_type}'!")
        rules[op_type] = lambda operation, incoming: nest.flatten(
            function(operation, *filled(incoming, operation.outputs, "zero")))
        return function
    return register


def rule_applier(root: Graph, own: dict[str, Rule]) -> Callable[..., Any]:
    """What the builder calls for a rule that it lacks."""
    def apply(name: str, raw: _graphstep.Operation, incoming: list[Any]) -> list[Any] | None:
        rule = own.get(name) or rules.get(name)
        if rule is None:
            return None
        with using_graph(root):
            partials = rule(root.operation(raw), [value and root.tensor(value) for value in incoming])
            return [None if partial is None else root.value_of(convert_to_tensor(partial)) for partial in partials]
    return apply


def source_of(item: Any) -> Tensor:
    """What to differentiate by: for a variable, its handle."""
    source = getattr(item, "handle", item)
    if not isinstance(source, Tensor):
        raise TypeError(f"A gradient needs a tensor or a variable, but got {item!r}.")
    return source


def filled(gradients: Sequence[Any], sources: Sequence[Any], unconnected: str) -> list[Any]:
    return [op("ZerosLike", source) if gradient is None and unconnected == "zero" else gradient
            for gradient, source in zip(gradients, sources)]


def graph_gradients(root: Graph, ys: Sequence[Any], xs: Sequence[Any], seeds: Any, stops: Any, name: str) -> list[Any]:
    def values(items: Any) -> list[Any]:
        return [root.builder.capture(root.value_of(source_of(item))) for item in items]

    ys = list(map(convert_to_tensor, ys))
    given = [None if seed is None else root.value_of(convert_to_tensor(seed, y.dtype))
             for seed, y in zip(nest.flatten(seeds), ys)]
    targets = values(ys)
    return noting_lookups(
        root, targets, values(xs), xs,
        lambda sources: root.builder.gradients(targets, sources, given, values(stops), name, rule_applier(root, {})),
        lambda found: [value and root.tensor(value) for value in found])


@export("gradients")
def gradients(ys: Any, xs: Any, grad_ys: Any = None, name: str = "gradients", *, stop_gradients: Any = (),
              unconnected_gradients: str = "none", colocate_gradients_with_ops: bool = False,
              gate_gradients: bool = False, aggregation_method: Any = None) -> list[Any]:
    root = current_root()
    if root is None:
        raise RuntimeError("tf.gradients is not supported when eager execution is enabled. Use tf.GradientTape.")
    ys, xs = nest.flatten(ys), nest.flatten(xs)
    root = root if root.takes_outsiders else ys[0].graph.root
    with root.as_default():
        found = graph_gradients(root, ys, xs, grad_ys, nest.flatten(stop_gradients or ()), name)
        return filled(found, xs, unconnected_gradients)


@export("hessians")
def hessians(ys: Any, xs: Any, name: str = "hessians") -> list[Any]:
    result = []
    for x, gradient in zip(nest.flatten(xs), gradients(ys, xs)):
        rows = [gradients(element, x, name=name, unconnected_gradients="zero")[0]
                for element in op("Reshape", gradient, [-1])]
        result.append(op("Reshape", rows, x.shape + x.shape))
    return result
