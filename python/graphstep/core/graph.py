"""tf.Graph and tf.Operation: views of the engine's Builder."""
from __future__ import annotations

import itertools
import re
from contextlib import contextmanager
from typing import Any, Iterator, Sequence

import _graphstep

from . import dtypes, messages, mode, nest
from .arrays import to_numpy
from .exports import export
from .shapes import TensorShape
from .signatures import signature_of
from .tensors import EagerTensor, SymbolicTensor, Tensor

graph_stack: list[Graph | None] = []
"""None stands for eager execution."""
session_stack: list[Any] = []
shown_graphs: list[Graph] = []
_graph_ids = itertools.count(1)
_graph_numbers = itertools.count(1)


@export("Operation")
class Operation:
    def __init__(self, raw: _graphstep.Operation, graph: Graph) -> None:
        self.raw = raw
        self.graph = graph
        self.name, self.type, self.device = raw.identity()
        self.outputs = [SymbolicTensor(self, index, dtype) for index, dtype in enumerate(raw.dtypes())]

    @property
    def inputs(self) -> tuple[SymbolicTensor, ...]:
        return tuple(map(self.graph.tensor, self.raw.inputs))

    @property
    def control_inputs(self) -> list[Operation]:
        return list(map(self.graph.operation, self.raw.controls))

    @property
    def node_def(self) -> Any:
        return messages.wrap(self.raw.definition())

    @property
    def op_def(self) -> Any:
        signature, make = signature_of(self.type), messages.message_class
        inputs, outputs = ([make("OpDef.ArgDef")(name=arg.name, type=arg.dtype, type_attr=arg.type_attr)
                            for arg in args] for args in (signature.inputs, signature.outputs))
        attrs = [make("OpDef.AttrDef")(name=name, type=kind) for name, kind in signature.attr_types.items()]
        return make("OpDef")(name=self.type, input_arg=inputs, output_arg=outputs, attr=attrs,
                             is_stateful=signature.is_stateful)

    def values(self) -> tuple[SymbolicTensor, ...]:
        return tuple(self.outputs)

    def get_attr(self, name: str) -> Any:
        attrs = self.node_def.attr
        if name not in attrs:
            raise ValueError(f"Operation '{self.name}' has no attr named '{name}'.")
        kind = attrs[name].WhichOneof("value")
        holder = attrs[name].list if kind == "list" else attrs[name]
        kind = next(iter(holder.raw().present()), "i")
        return nest.map_structure(dtypes.as_dtype if kind == "type" else lambda item: item,
                                  list(value) if isinstance(value := getattr(holder, kind), list) else value)

    def session_for(self, session: Any) -> Any:
        if session is None and not session_stack:
            raise ValueError("No default session is registered. Use `with sess.as_default()`, or pass the session.")
        return session or session_stack[-1]

    def run(self, feed_dict: Any = None, session: Any = None) -> None:
        self.session_for(session).run(self, feed_dict)

    def __str__(self) -> str:
        return str(self.node_def)

    def __repr__(self) -> str:
        return f"<tf.Operation '{self.name}' type={self.type}>"


@export("Graph")
class Graph:
    building_function = False
    takes_outsiders = False
    """Tensors of other graphs, and eager ones, may be used here: each gets a stand-in."""

    def __init__(self, title: str = "") -> None:
        self.builder = _graphstep.Builder()
        self.context = self.builder.context()
        self.root = self
        self.block = self.builder.graph()
        self.id = next(_graph_ids)
        self.title = ""
        self.seed: int | None = None
        self.random_op_count = -1
        self.finalized = False
        self.gradient_overrides: dict[str, str] = {}
        self.scope_defaults: dict[str, Any] = {}
        self.outsiders: dict[_graphstep.Operation, Tensor] = {}
        self._stand_ins: dict[int, _graphstep.Value] = {}
        self._views = {self.block: self}
        self._operations: dict[_graphstep.Operation, Operation] = {}
        self._collections: dict[Any, list[Any]] = {}
        if not self.takes_outsiders:
            self.show_as(title or f"Graph {next(_graph_numbers)}")

    def show_as(self, title: str) -> None:
        self.title = title
        if _graphstep.is_in_window() and self not in shown_graphs:
            shown_graphs.append(self)

    def hide(self) -> None:
        if self in shown_graphs:
            shown_graphs.remove(self)

    def view(self, block: _graphstep.Block) -> Graph:
        if block not in self._views:
            self._views[block] = FuncGraph(self.root, block)
        return self._views[block]

    def operation(self, raw: _graphstep.Operation) -> Operation:
        if raw not in self._operations:
            self._operations[raw] = Operation(raw, self.view(raw.graph()))
        return self._operations[raw]

    def tensor(self, value: _graphstep.Value) -> SymbolicTensor:
        outputs = self.operation(value[0]).outputs
        # A gradient adds outputs to an If, a While or a call.
        if value[1] >= len(outputs):
            added = list(enumerate(value[0].dtypes()))[len(outputs):]
            outputs += [SymbolicTensor(self.operation(value[0]), index, dtype) for index, dtype in added]
        return outputs[value[1]]

    def value_of(self, tensor: Tensor) -> _graphstep.Value:
        """The tensor as this graph's builder knows it."""
        if isinstance(tensor, SymbolicTensor) and tensor.graph.root is self.root:
            return tensor.value
        if self.root.takes_outsiders:
            if id(tensor) not in self._stand_ins:
                value = self._stand_ins[id(tensor)] = self.builder.stand_in(tensor.fact(), _name_for(tensor))
                self.outsiders[value[0]] = tensor
            return self._stand_ins[id(tensor)]
        if isinstance(tensor, EagerTensor) and tensor.dtype is not dtypes.resource:
            return self.builder.add("Const", [], {"value": tensor.array, "dtype": tensor.array.dtype}, "", []), 0
        raise ValueError(f"{tensor} must be from the same graph as the op that uses it.")

    def as_default(self) -> Any:
        return using_graph(self.root, self)

    def finalize(self) -> None:
        self.root.finalized = True

    @property
    def collections(self) -> list[Any]:
        return self.get_all_collection_keys()

    @property
    def version(self) -> int:
        return self.block.size()

    def get_operations(self) -> list[Operation]:
        return list(map(self.operation, self.block.operations))

    def get_operation_by_name(self, name: str) -> Operation:
        if ":" in name:
            raise ValueError(f"Name '{name}' appears to refer to a Tensor, not an Operation.")
        raw = self.block.find(name)
        if raw is None:
            raise KeyError(f"The name '{name}' refers to an Operation not in the graph.")
        return self.operation(raw)

    def get_tensor_by_name(self, name: str) -> SymbolicTensor:
        node, colon, index = name.rpartition(":")
        if not colon:
            raise ValueError(f"The name '{name}' refers to an Operation, not a Tensor. "
                             'Tensor names must be of the form "<op_name>:<output_index>".')
        raw = self.block.find(node)
        if raw is None or int(index) >= len(raw.dtypes()):
            raise KeyError(f"The name '{name}' refers to a Tensor which does not exist.")
        return self.tensor((raw, int(index)))

    def as_graph_element(self, item: Any) -> SymbolicTensor | Operation:
        if isinstance(item, str):
            return self.get_tensor_by_name(item) if ":" in item else self.get_operation_by_name(item)
        element = getattr(item, "graph_element", item)
        if not isinstance(element, (SymbolicTensor, Operation)):
            raise TypeError(f"Argument {item!r} has invalid type '{type(item).__name__}': "
                            "it must be a string, or a Tensor or an Operation of a graph.")
        if element.graph is not self:
            raise ValueError(f"{element!r} is not an element of this graph.")
        return element

    def as_graph_def(self, add_shapes: bool = False) -> Any:
        definition = messages.wrap(self.builder.definition(self.block))
        for node, op in zip(definition.node, self.get_operations()) if add_shapes else ():
            for output in op.outputs:
                node.attr["_output_shapes"].list.shape.append(messages.shape_message(output.shape.sizes))
        return definition

    def unique_name(self, name: str, mark_as_used: bool = True) -> str:
        return self.builder.unique_name(name, mark_as_used)

    def get_name_scope(self) -> str:
        return self.context.name_scope.rstrip("/")

    @contextmanager
    def restoring(self, *fields: str) -> Iterator[None]:
        """Puts those fields of the builder's context back afterwards."""
        saved = [getattr(self.context, field) for field in fields]
        try:
            yield
        finally:
            for field, value in zip(fields, saved):
                setattr(self.context, field, value)

    @contextmanager
    def name_scope(self, name: str | None) -> Iterator[str]:
        with self.restoring("name_scope"):
            yield self.builder.open_name_scope(name or "")

    @contextmanager
    def device(self, name: str | None) -> Iterator[None]:
        with self.restoring("device"):
            self.context.device = "" if name is None else _graphstep.merge_devices(self.context.device, name)
            yield

    @contextmanager
    def control_dependencies(self, control_inputs: Sequence[Any] | None) -> Iterator[None]:
        with self.restoring("controls"):
            self.context.controls = [] if control_inputs is None else \
                self.context.controls + self.raw_ops(control_inputs)
            yield

    @contextmanager
    def gradient_override_map(self, op_type_map: dict[str, str]) -> Iterator[None]:
        outer = self.root.gradient_overrides
        self.root.gradient_overrides = outer | op_type_map
        try:
            yield
        finally:
            self.root.gradient_overrides = outer

    def raw_ops(self, items: Any) -> list[_graphstep.Operation]:
        """The operations behind some tensors, variables and operations. Eager values have been computed already."""
        found = [getattr(item, "op", item) for item in nest.flatten(items)]
        return [op.raw for op in found if isinstance(op, Operation) and op.graph.root is self.root]

    def get_collection_ref(self, name: Any) -> list[Any]:
        return self._collections.setdefault(name, [])

    def get_collection(self, name: Any, scope: str | None = None) -> list[Any]:
        items = self._collections.get(name, [])
        return [item for item in items if scope is None or re.match(scope, getattr(item, "name", "\n"))]

    def add_to_collection(self, name: Any, value: Any) -> None:
        self.get_collection_ref(name).append(value)

    def add_to_collections(self, names: Any, value: Any) -> None:
        for name in [names] if isinstance(names, str) else dict.fromkeys(names):
            self.add_to_collection(name, value)

    def clear_collection(self, name: Any) -> None:
        self._collections.pop(name, None)

    def get_all_collection_keys(self) -> list[Any]:
        return list(self._collections)


class OpenGraph(Graph):
    """Where a function is traced, or a tape's ops are noted."""
    takes_outsiders = True


class FuncGraph(Graph):
    """A function's body, which shares its builder with the graph around it."""
    building_function = True

    def __init__(self, root: Graph, block: _graphstep.Block) -> None:
        vars(self).update(vars(root), block=block, id=next(_graph_ids))
        self.name = ""
        self.inputs: list[SymbolicTensor] = []
        self.outputs: list[SymbolicTensor] = []

    def __str__(self) -> str:
        return f"FuncGraph(name={self.name}, id={id(self)})"


def _name_for(outsider: Tensor) -> str:
    name = "captured" if outsider.variable is None else outsider.variable.name.partition(":")[0]
    return name if name.replace("/", "").replace("_", "").isalnum() and name[0].isalpha() else "captured"


_default: list[Graph] = []


@contextmanager
def using_graph(root: Graph | None, given: Any = None) -> Iterator[Any]:
    graph_stack.append(root)
    try:
        yield given
    finally:
        graph_stack.pop()


def _default_root() -> Graph:
    if not _default:
        _default.append(Graph("Default graph"))
    return _default[0]


def current_root() -> Graph | None:
    """The graph that new ops join, or None if they run at once."""
    if graph_stack:
        return graph_stack[-1]
    return None if mode.eager else _default_root()


def outermost_root() -> Graph | None:
    """The same outside all the functions that are being traced."""
    for root in reversed(graph_stack):
        if root is None or not root.takes_outsiders:
            return root
    return None if mode.eager else _default_root()


@export(v1="get_default_graph")
def get_default_graph() -> Graph:
    root = current_root() or _default_root()
    return root.view(root.builder.graph())


@export(v1="reset_default_graph")
def reset_default_graph() -> None:
    _default.clear()


@export("executing_eagerly")
def executing_eagerly() -> bool:
    return current_root() is None


@export("get_static_value", v1="contrib.util.constant_value")
def get_static_value(tensor: Any, partial: bool = False) -> Any:
    if isinstance(tensor, SymbolicTensor):
        array = tensor.op.raw.constant(tensor.value_index)
        return array and to_numpy(array)
    if isinstance(tensor, TensorShape):
        return tensor.as_list()
    return tensor.numpy() if isinstance(tensor, EagerTensor) else None if hasattr(tensor, "as_tensor") else tensor
