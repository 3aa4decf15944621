"""One trace of a tf.function."""
from __future__ import annotations

import inspect
from typing import Any, Callable, Sequence

import _graphstep
import numpy as np

from ..core import errors, nest
from ..core.graph import FuncGraph, OpenGraph, Operation, current_root, using_graph
from ..core.ops import array_of, convert_to_tensor, eager_store
from ..core.shapes import TensorSpec
from ..core.tensors import EagerTensor, Tensor
from ..core.variables import note_read
from ..graphs.control_flow import as_tensors, carried, rebuilt
from .tape import recording_for

Arguments = dict[str, Any]
"""By parameter. In a trace's own, each tensor is a TensorSpec."""


def described(leaf: Any) -> Any:
    if isinstance(leaf, (np.ndarray, np.generic)):
        return TensorSpec(leaf.shape, leaf.dtype)
    return TensorSpec(leaf.shape, leaf.dtype.base_dtype) if isinstance(leaf, Tensor) else leaf


def identity_of(leaf: Any) -> Any:
    """Arguments with equal identities share a trace."""
    try:
        return type(leaf), hash(leaf), id(leaf) if hasattr(leaf, "handle") else leaf
    except TypeError:
        return id(leaf)


def _type_text(structure: Any) -> str:
    if isinstance(structure, dict):
        return f"Dict[{', '.join(f'[{key!r}, {_type_text(value)}]' for key, value in structure.items())}]"
    if nest.is_nested(structure):
        return f"{'List' if isinstance(structure, list) else 'Tuple'}[{', '.join(map(_type_text, structure))}]"
    return repr(structure) if isinstance(structure, TensorSpec) or structure is None else f"Literal[{structure!r}]"


def _brief(leaf: Any) -> str:
    if not isinstance(leaf, TensorSpec):
        return repr(leaf) if isinstance(leaf, (int, float)) else type(leaf).__name__
    sizes = leaf.shape.sizes
    listed = ",".join("?" if size is None else str(size) for size in sizes or ())
    return f"{leaf.dtype.name}[{listed}]" if sizes else leaf.dtype.name


class ConcreteFunction:
    latest: ConcreteFunction | None = None
    """Of those that are not hidden, the one that ran last."""

    def __init__(self, name: str, function: Callable[..., Any], signature: inspect.Signature, specs: Arguments) -> None:
        self._signature, self._specs = signature, specs
        root = OpenGraph()
        parameters = [(leaf.name or parameter, _graphstep.Fact(leaf.dtype.as_datatype_enum, leaf.shape.sizes, None, []))
                      for parameter, value in specs.items() for leaf in nest.flatten(value)
                      if isinstance(leaf, TensorSpec)]
        with using_graph(root):
            self._raw = root.builder.trace(name, parameters, lambda values: self._trace(root, function, values))
        self.name, block, arguments, captures, results, _ = self._raw.parts()
        graph = root.view(block)
        assert isinstance(graph, FuncGraph)
        self.graph, graph.name = graph, name
        self.inputs = graph.inputs = list(map(root.tensor, arguments))
        self.outputs = graph.outputs = list(map(root.tensor, results))
        self.structured_outputs = rebuilt(self._results, self.outputs)
        self.captured_inputs = [root.outsiders[value[0]] for value in captures]
        self._program: _graphstep.Program | None = None
        graph.show_as(f"{name}({', '.join(map(_brief, nest.flatten(list(specs.values()))))})")

    def _trace(self, root: OpenGraph, function: Callable[..., Any], values: list[_graphstep.Value]) -> list[Any]:
        placeholders = map(root.tensor, values)
        bound = self._signature.bind_partial()
        for parameter, value in self._specs.items():
            bound.arguments[parameter] = nest.map_structure(
                lambda leaf: next(placeholders) if isinstance(leaf, TensorSpec) else leaf, value)
        returned = function(*bound.args, **bound.kwargs)
        self._results = as_tensors(nest.map_structure(lambda leaf: None if isinstance(leaf, Operation) else leaf,
                                                      returned))
        return list(map(root.value_of, carried(self._results)))

    def hide(self) -> None:
        """Keeps it out of the window and the debugger."""
        self.graph.hide()
        self.graph.title = ""

    @property
    def variables(self) -> tuple[Any, ...]:
        return tuple(tensor.variable for tensor in self.captured_inputs if tensor.variable is not None)

    @property
    def trainable_variables(self) -> tuple[Any, ...]:
        return tuple(variable for variable in self.variables if variable.trainable)

    @property
    def structured_input_signature(self) -> tuple[Any, Any]:
        bound = self._signature.bind_partial()
        for parameter, value in self._specs.items():
            bound.arguments[parameter] = nest.map_structure(lambda leaf: TensorSpec(
                leaf.shape, leaf.dtype, leaf.name or parameter) if isinstance(leaf, TensorSpec) else leaf, value)
        return bound.args, bound.kwargs

    @property
    def output_shapes(self) -> Any:
        return nest.map_structure(lambda leaf: getattr(leaf, "shape", None), self.structured_outputs)

    @property
    def output_dtypes(self) -> Any:
        return nest.map_structure(lambda leaf: getattr(leaf, "dtype", None), self.structured_outputs)

    @property
    def function_type(self) -> str:
        parameters = ", ".join(f"{name}: {_type_text(spec)}" for name, spec in self._specs.items())
        return f"({parameters}) -> {_type_text(nest.map_structure(described, self.structured_outputs))}"

    def library(self) -> list[Any]:
        """Its FunctionDef, and those of the functions that it calls."""
        root = OpenGraph()
        root.builder.call(self._raw, list(map(root.value_of, self.inputs)))
        return list(root.as_graph_def().library.function)

    @property
    def function_def(self) -> Any:
        return next(entry for entry in self.library() if entry.signature.name == self.name)

    def accepts(self, specs: Arguments) -> bool:
        """The trace holds for these too, since it knew no more of their shapes than is true."""
        def covers(own: Any, other: Any) -> bool:
            if not isinstance(own, TensorSpec) or not isinstance(other, TensorSpec):
                return bool(identity_of(own) == identity_of(other))
            return own.dtype is other.dtype and other.shape.is_subtype_of(own.shape)
        return nest.outline(specs) == nest.outline(self._specs) and \
            all(map(covers, nest.flatten(self._specs), nest.flatten(specs)))

    def _keywords(self) -> list[str] | None:
        """Those of a SavedModel's signature, which takes nothing else, and takes them by position too."""
        kinds = [parameter.kind for parameter in self._signature.parameters.values()]
        return list(*self._specs.values()) if kinds == [inspect.Parameter.VAR_KEYWORD] else None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if (keys := self._keywords()) is not None:
            args, kwargs = (), dict(zip(keys, args)) | kwargs
        given = self._signature.bind_partial(*args, **kwargs).arguments
        return self.call({name: fitted(name, spec, given.get(name, spec)) for name, spec in self._specs.items()})

    def call(self, arguments: Arguments) -> Any:
        for variable in self.variables:
            note_read(variable.handle)
        return self.apply([convert_to_tensor(leaf) for name, spec in self._specs.items()
                           for wanted, leaf in zip(nest.flatten(spec), nest.flatten(arguments[name]))
                           if isinstance(wanted, TensorSpec)] + self.captured_inputs)

    def apply(self, inputs: list[Tensor]) -> Any:
        """On a tensor for each parameter and each capture."""
        root = current_root()
        if root is None:
            return rebuilt(self._results, self._execute(inputs))
        operation = root.operation(root.builder.call(self._raw, list(map(root.value_of, inputs))))
        return rebuilt(self._results,
                       operation.outputs) if operation.outputs or self._results is not None else operation

    def _compiled(self, builder: _graphstep.Builder, function: _graphstep.Function) -> _graphstep.Program:
        _, block, arguments, _, results, effects = function.parts()
        return _graphstep.Program(eager_store, builder, block, self.graph.id, self.graph.title, arguments, results,
                                  effects)

    def program(self) -> _graphstep.Program:
        self._program = self._program or self._compiled(self.graph.builder, self._raw)
        return self._program

    def _execute(self, inputs: list[Tensor]) -> Sequence[Tensor]:
        ConcreteFunction.latest = self if self.graph.title else ConcreteFunction.latest
        found = recording_for(inputs) if self.outputs else None
        if not found:
            return _run(self.program(), inputs)
        recording, tapes = found
        builder = recording.graph.builder
        call = builder.call(self._raw, list(map(recording.value_of, inputs)))
        outputs = _run(self._compiled(builder, builder.keep_intermediates(call)), inputs)
        recording.note_outputs(call, outputs)
        for tape in tapes:
            tape.follow(inputs, outputs)
        return outputs

    def pretty_printed_signature(self, verbose: bool = True) -> str:
        lines = [f"  {name} ({self._signature.parameters[name].kind.name}): {_type_text(spec)}"
                 for name, spec in self._specs.items()]
        captures = [f"  {id(tensor)}: {described(tensor)}" for tensor in self.captured_inputs]
        output = _type_text(nest.map_structure(described, self.structured_outputs))
        return "\n".join(["Input Parameters:", *lines, "Output Type:", f"  {output}", "Captures:",
                          *(captures or ["  None"])])

    def __str__(self) -> str:
        return f"ConcreteFunction {self.pretty_printed_signature()}"


def _run(program: _graphstep.Program, inputs: list[Tensor]) -> list[Tensor]:
    try:
        return list(map(EagerTensor, program.run(list(map(array_of, inputs)))))
    except _graphstep.Failure as failure:
        raise errors.run_error(failure) from None


def fitted(name: str, spec: Any, value: Any) -> Any:
    """An argument converted to what a signature asks for."""
    if isinstance(spec, TensorSpec):
        if isinstance(value, TensorSpec):
            raise TypeError(f"The argument '{name}' is missing.")
        tensor = convert_to_tensor(value, spec.dtype) if isinstance(value, np.ndarray) else \
            convert_to_tensor(value, dtype_hint=spec.dtype)
        if not spec.is_compatible_with(tensor):
            raise TypeError(f"Binding inputs to tf.function failed: '{name}' is {described(tensor)}, not {spec}.")
        return tensor
    if isinstance(spec, dict) and isinstance(value, dict) and spec.keys() == value.keys():
        return {key: fitted(name, spec[key], value[key]) for key in spec}
    if isinstance(spec, (list, tuple)) and isinstance(value, (list, tuple)) and len(spec) == len(value):
        return [fitted(name, *pair) for pair in zip(spec, value)]
    if identity_of(spec) != identity_of(value):
        raise TypeError(f"This function was traced with {name}={spec!r}, and cannot take {value!r}.")
    return value
