"""Graphs that are called as functions: wrap_function, and a traced function with its variables frozen."""
from __future__ import annotations

import functools
from typing import Any, Callable

import _graphstep

from ..api.creation import placeholder
from ..api.files import import_graph_def, make_tensor_proto
from ..core import messages, nest
from ..core.exports import export
from ..core.graph import Graph, current_root
from ..core.ops import convert_to_tensor, eager_store
from ..core.shapes import TensorSpec
from ..core.tensors import SymbolicTensor
from ..graphs.control_flow import rebuilt
from ..graphs.session import Session
from ..graphs.variable_scopes import global_variables
from .structures import part


class WrappedFunction:
    def __init__(self, session: Session, inputs: list[Any], structured_outputs: Any) -> None:
        self._session, self.graph, self.inputs = session, session.graph, inputs
        self.structured_outputs = structured_outputs
        self.outputs = [leaf for leaf in nest.flatten(structured_outputs) if isinstance(leaf, SymbolicTensor)]

    def prune(self, feeds: Any, fetches: Any) -> WrappedFunction:
        element = self.graph.as_graph_element
        return WrappedFunction(self._session, list(map(element, nest.flatten(feeds))),
                               nest.map_structure(element, fetches))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        values = nest.flatten(args) + [kwargs[tensor.op.name] for tensor in self.inputs[len(nest.flatten(args)):]]
        feeds = {tensor.name: convert_to_tensor(value, tensor.dtype)
                 for tensor, value in zip(self.inputs, values, strict=True)}
        if current_root() is None:
            arrays = self._session.run(self.outputs, feeds)
            return rebuilt(self.structured_outputs, [convert_to_tensor(array, tensor.dtype)
                                                     for array, tensor in zip(arrays, self.outputs)])
        if self.graph.get_collection("variables"):
            raise NotImplementedError("In GraphStep a wrapped function with variables can only be called eagerly.")
        return rebuilt(self.structured_outputs, import_graph_def(self.graph.as_graph_def(), feeds,
                                                                 [tensor.name for tensor in self.outputs]))


@export(v1="wrap_function")
def wrap_function(fn: Callable[..., Any], signature: Any, name: str | None = None) -> WrappedFunction:
    session = Session(graph=Graph(name or "wrapped_function"))
    with session.graph.as_default():
        arguments = nest.map_structure(lambda leaf: placeholder(leaf.dtype, leaf.shape, leaf.name)
                                       if isinstance(leaf, TensorSpec) else leaf, signature)
        outputs = nest.map_structure(lambda leaf: leaf if leaf is None else convert_to_tensor(leaf), fn(*arguments))
        if variables := global_variables():
            session.run([variable.initializer for variable in variables])
    return WrappedFunction(session, [leaf for leaf in nest.flatten(arguments) if isinstance(leaf, SymbolicTensor)],
                           outputs)


def _fill_in(node: Any, captured: Any) -> None:
    """Makes the placeholder of a captured value into a constant, or into the variable itself."""
    attr = functools.partial(part, "AttrValue")
    variable = captured.variable
    node.attr.clear()
    if variable is None:
        node.op = "Const"
        node.attr.update(dtype=attr(type=captured.dtype.as_datatype_enum),
                         value=attr(tensor=make_tensor_proto(captured)))
    else:
        node.op = "VarHandleOp"
        node.attr.update(dtype=attr(type=variable.dtype.as_datatype_enum), shape=attr(shape=variable.shape.as_proto()),
                         shared_name=attr(s=variable.shared_name))


@export("python.framework.convert_to_constants.convert_variables_to_constants_v2")
def convert_variables_to_constants_v2(func: Any, lower_control_flow: bool = True,
                                      aggressive_inlining: bool = False) -> WrappedFunction:
    count = len(func.inputs) - len(func.captured_inputs)
    definition = func.graph.as_graph_def()
    nodes = {node.name: node for node in definition.node}
    for stand_in, captured in zip(func.inputs[count:], func.captured_inputs):
        _fill_in(nodes[stand_in.op.name], captured)
    inputs, outputs = ([tensor.name for tensor in ends] for ends in (func.inputs[:count], func.outputs))
    frozen = messages.wrap(_graphstep.excerpt(definition.raw(), inputs + outputs, eager_store))
    return wrap_function(lambda: import_graph_def(frozen, name=""), [], func.graph.name).prune(inputs, outputs)
