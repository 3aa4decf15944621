"""tf.gradients."""
from __future__ import annotations

from typing import Any, Sequence

from ..core import nest
from ..core.exports import export, publish
from ..core.graph import Graph, current_root
from ..core.ops import convert_to_tensor, op
from ..core.tensors import Tensor

publish("none", "UnconnectedGradients.NONE")
publish("zero", "UnconnectedGradients.ZERO")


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
    found = root.builder.gradients(values(ys), values(xs), given, values(stops), name)
    return [value and root.tensor(value) for value in found]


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
