"""The tensors of the functional API, which only note the layers that lead to them."""
from __future__ import annotations

import itertools
import operator
from typing import Any, Callable, NamedTuple

from ..core import nest
from ..core.exports import export
from ..core.graph import OpenGraph, using_graph
from ..core.ops import convert_to_tensor, op
from ..core.shapes import TensorShape
from ..core.tensors import Operand

_numbers = itertools.count()


class Node(NamedTuple):
    """One call of a layer, or of an operator."""
    function: Callable[..., Any]
    arguments: tuple[Any, Any]
    outputs: list[KerasTensor]
    number: int


@export("keras.KerasTensor")
class KerasTensor:
    __array_priority__ = 200
    node: Node

    def __init__(self, shape: Any, dtype: Any = "float32", name: str | None = None) -> None:
        number = next(_numbers)
        self.shape, self.dtype = tuple(TensorShape(shape).as_list()), getattr(dtype, "name", dtype)
        self.name, self.ndim = name or f"keras_tensor{f'_{number}' * bool(number)}", len(self.shape)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        raise ValueError("A KerasTensor cannot be used as input to a TensorFlow function. Call the function in a "
                         "layer, such as Lambda.")

    def __iter__(self) -> Any:
        raise NotImplementedError("Iterating over a symbolic KerasTensor is not supported.")

    def __repr__(self) -> str:
        return f"<KerasTensor shape={self.shape}, dtype={self.dtype}, sparse=False, ragged=False, name={self.name}>"


def symbols_in(structure: Any) -> list[KerasTensor]:
    return [leaf for leaf in nest.flatten(structure) if isinstance(leaf, KerasTensor)]


def traced(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Calls the function on placeholders, in no graph of the user's, and so learns its results' shapes."""
    with using_graph(OpenGraph()):
        real, named = nest.map_structure(lambda leaf: op("Placeholder", dtype=leaf.dtype, shape=leaf.shape)
                                         if isinstance(leaf, KerasTensor) else leaf, (args, kwargs))
        return nest.map_structure(lambda leaf: convert_to_tensor(leaf) if isinstance(leaf, Operand) else leaf,
                                  function(*real, **named))


def note(function: Callable[..., Any], arguments: tuple[Any, Any], results: Any) -> Any:
    """Makes the symbols for the results of a call."""
    symbols = nest.map_structure(lambda leaf: KerasTensor(leaf.shape, leaf.dtype), results)
    node = Node(function, arguments, nest.flatten(symbols), next(_calls))
    for symbol in node.outputs:
        symbol.node = node
    return symbols


_calls = itertools.count()


def _install(name: str, function: Callable[..., Any]) -> None:
    setattr(KerasTensor, f"__{name}__", lambda *args: note(function, (args, {}), traced(function, *args)))


for _name in ("add", "sub", "mul", "truediv", "pow", "matmul"):
    _install(_name, getattr(operator, _name))
    _install(f"r{_name}", lambda y, x, function=getattr(operator, _name): function(x, y))
_install("neg", operator.neg)
_install("getitem", operator.getitem)


def nodes_between(inputs: Any, outputs: Any) -> list[Node]:
    """In the order in which they were made, so each follows its inputs."""
    given = set(nest.flatten(inputs))
    found: dict[int, Node] = {}
    pending = symbols_in(outputs)
    while pending:
        symbol = pending.pop()
        if symbol in given or symbol.node.number in found:
            continue
        if not symbols_in(symbol.node.arguments):
            raise ValueError(f"The model's outputs depend on {symbol.name}, which is not among its inputs.")
        found[symbol.node.number] = symbol.node
        pending += symbols_in(symbol.node.arguments)
    return [found[number] for number in sorted(found)]


def replay(nodes: list[Node], inputs: list[KerasTensor], values: list[Any], outputs: Any) -> Any:
    known = dict(zip(inputs, values, strict=True))

    def real(structure: Any) -> Any:
        return nest.map_structure(lambda leaf: known[leaf] if isinstance(leaf, KerasTensor) else leaf, structure)
    for node in nodes:
        args, kwargs = real(node.arguments)
        known.update(zip(node.outputs, nest.flatten(node.function(*args, **kwargs))))
    return real(outputs)
