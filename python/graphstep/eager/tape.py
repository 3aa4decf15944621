"""tf.GradientTape. Eager ops are repeated in a graph, where the Builder differentiates them."""
from __future__ import annotations

import bisect
import functools
import math
from contextlib import contextmanager
from typing import Any, Callable, Iterator, Sequence

import _graphstep

from ..api.arrays import moved_axis, sizes_of
from ..api.creation import arange, one_hot
from ..core import dtypes, errors, nest, ops
from ..core.exports import export
from ..core.graph import Graph, OpenGraph, current_root, get_default_graph
from ..core.ops import array_of, convert_to_tensor, eager_store, op
from ..core.tensors import EagerTensor, SymbolicTensor, Tensor
from ..graphs.control_flow import carried, rebuilt
from ..graphs.folds import map_fn
from ..graphs.gradients import Rule, filled, graph_gradients, rule_applier, source_of
from ..graphs.lookups import noting_lookups
from ..graphs.tensor_array import uses_functional_control_flow

active_tapes: list[GradientTape] = []


@contextmanager
def no_tapes() -> Iterator[None]:
    paused = active_tapes.copy()
    active_tapes.clear()
    try:
        yield
    finally:
        active_tapes[:] = paused


def _next_op() -> int:
    return get_default_graph().block.size() if current_root() else 0


class Recording:
    """The eager ops of some nested tapes, as a graph, and the values that they gave."""

    def __init__(self) -> None:
        self.graph = OpenGraph()
        self.rules: dict[str, Rule] = {}
        self._values: dict[int, _graphstep.Value] = {}
        self._known: dict[_graphstep.Value, Tensor] = {}

    def value_of(self, tensor: Any) -> Any:
        if isinstance(tensor, Tensor) and id(tensor) not in self._values:
            self.note(self.graph.value_of(tensor), tensor)
        return self._values[id(tensor)] if isinstance(tensor, Tensor) else tensor

    def note(self, value: _graphstep.Value, tensor: Tensor) -> None:
        self._values[id(tensor)] = value
        self._known[value] = tensor

    def note_outputs(self, operation: _graphstep.Operation, outputs: Sequence[Tensor]) -> None:
        for index, output in enumerate(outputs):
            self.note((operation, index), output)

    def evaluate(self, values: list[_graphstep.Value | None]) -> list[Any]:
        """The tapes that are open follow the results."""
        self._known |= {(stand_in, 0): tensor for stand_in, tensor in self.graph.outsiders.items()}
        wanted = [value for value in dict.fromkeys(values) if value and value not in self._known]
        if wanted:
            program = _graphstep.Program(eager_store, self.graph.builder, self.graph.block, 0, "", list(self._known),
                                         wanted, [])
            try:
                arrays = program.run(list(map(array_of, self._known.values())))
            except _graphstep.Failure as failure:
                raise errors.run_error(failure) from None
            for value, array in zip(wanted, arrays):
                self.note(value, EagerTensor(array))
        results = [value and self._known[value] for value in values]
        for tape in active_tapes:
            if tape.recording is self:
                tape.follow([], [result for result in results if result is not None])
        return results


def recording_for(inputs: Sequence[Any]) -> tuple[Recording, list[GradientTape]] | None:
    """Where an op on these inputs is to be noted, and the tapes that follow it."""
    following = [tape for tape in active_tapes if tape.follows(inputs)]
    return (following[0].recording, following) if following else None


def _on_op(inputs: Sequence[Any], outputs: Sequence[Tensor], add: ops.Adder) -> None:
    if any(is_differentiable(output) for output in outputs) and (found := recording_for(inputs)):
        recording, tapes = found
        recording.note_outputs(add(recording.graph, list(map(recording.value_of, inputs))), outputs)
        for tape in tapes:
            tape.follow(inputs, outputs)


def is_differentiable(tensor: Tensor) -> bool:
    return tensor.dtype.is_floating or tensor.dtype.is_complex or tensor.dtype is dtypes.variant


ops.listeners.append(_on_op)


@export("GradientTape autodiff.GradientTape", v1="contrib.eager.GradientTape")
class GradientTape:
    def __init__(self, persistent: bool = False, watch_accessed_variables: bool = True) -> None:
        self._is_persistent = persistent
        self._watches_variables = watch_accessed_variables
        self.reset()

    def reset(self) -> None:
        self._recording: Recording | None = None
        self._followed: dict[int, Tensor] = {}
        self._constants: dict[int, Tensor] = {}
        self._is_spent = False
        self._edges = [_next_op()] * (self in active_tapes)
        """In a graph: the indices of the ops at which it began and ceased to record, in turn."""

    @property
    def recording(self) -> Recording:
        """Tapes that are open together share one, so that one can differentiate what another computed."""
        if self._recording is None:
            self._recording = next((tape._recording for tape in active_tapes if tape._recording), None) or Recording()
        return self._recording

    def __enter__(self) -> GradientTape:
        if self in active_tapes:
            raise ValueError("Tape is still recording.")
        if current_root() is None and any(tape.recording is not self.recording for tape in active_tapes):
            raise ValueError("GraphStep cannot resume a tape inside a newer one. Nest them from the start.")
        self._resume()
        return self

    def _resume(self) -> None:
        active_tapes.append(self)
        self._edges.append(_next_op())

    def __exit__(self, *exception: Any) -> None:
        if self in active_tapes:
            active_tapes.remove(self)
            self._edges.append(_next_op())

    @contextmanager
    def stop_recording(self) -> Iterator[None]:
        was_active = self in active_tapes
        self.__exit__()
        try:
            yield
        finally:
            if was_active:
                self._resume()

    def watch(self, tensor: Any) -> None:
        self._followed.update({id(source): source for source in map(source_of, nest.flatten(tensor))})

    def _watches(self, tensor: Any) -> bool:
        variable = getattr(tensor, "variable", None)
        if self._watches_variables and variable is not None and variable.trainable:
            self._followed[id(tensor)] = tensor
        return id(tensor) in self._followed

    def follows(self, inputs: Sequence[Any]) -> bool:
        return any([self._watches(item) for item in inputs])

    def follow(self, inputs: Sequence[Any], outputs: Sequence[Tensor]) -> None:
        self._constants.update({id(item): item for item in inputs if isinstance(item, Tensor)})
        self._followed.update({id(output): output for output in outputs})

    def watched_variables(self) -> tuple[Any, ...]:
        root = current_root()
        if root:
            self.follows(list(root.outsiders.values()))
        return tuple(tensor.variable for tensor in self._followed.values() if tensor.variable is not None)

    def _spend(self) -> None:
        if self._is_spent:
            raise RuntimeError("A non-persistent GradientTape can only be used to compute one set of gradients "
                               "(or jacobians)")
        if not self._is_persistent:
            self._is_spent = True
            self.__exit__()

    def gradient(self, target: Any, sources: Any, output_gradients: Any = None,
                 unconnected_gradients: str = "none") -> Any:
        self._spend()
        flat = nest.flatten(sources)
        found = self._differentiator(flat)(nest.flatten(target), output_gradients)
        return nest.pack_sequence_as(sources, filled(found, flat, unconnected_gradients))

    def _differentiator(self, sources: list[Any]) -> Callable[[list[Any], Any], list[Any]]:
        """From targets and their seeds to the gradients of the sources."""
        root = current_root()
        handles = list(map(source_of, sources))
        if root is None:
            return lambda targets, seeds: self._eager_gradients(list(map(source_of, targets)), sources, seeds)
        is_watched = [self._watches(item) or (isinstance(item, SymbolicTensor) and self._recorded(item.op.raw)
                                              and bool(item.op.raw.inputs)) for item in handles]
        differentiate = functools.partial(graph_gradients, root, xs=sources, stops=self._unrecorded(root),
                                          name="gradient_tape")
        return lambda targets, seeds: [gradient if watched else None for gradient, watched
                                       in zip(differentiate(targets, seeds=seeds), is_watched)]

    def _recorded(self, operation: _graphstep.Operation) -> bool:
        return bisect.bisect_right(self._edges, operation.index) % 2 == 1

    def _unrecorded(self, root: Graph) -> list[Any]:
        """What the graph computed while the tape was not recording counts as constant."""
        if not uses_functional_control_flow():
            return []
        return [root.tensor((operation, index)) for operation in get_default_graph().block.operations
                if not self._recorded(operation) and operation.inputs for index in range(len(operation.dtypes()))]

    def _eager_gradients(self, targets: list[Tensor], sources: list[Any], seeds: Any) -> list[Any]:
        recording = self.recording
        given = [None] * len(targets) if seeds is None else [seeds] if len(targets) == 1 and \
            not ops.holds_tensor(seeds) \
            else nest.flatten(seeds)
        pairs = [(y, seed if seed is None else convert_to_tensor(seed, y.dtype))
                 for y, seed in zip(targets, given) if id(y) in self._followed and is_differentiable(y)]
        stops = [recording.value_of(item) for key, item in self._constants.items() if key not in self._followed]
        ys, handles = [recording.value_of(y) for y, _ in pairs], list(map(source_of, sources))

        def differentiate(xs: list[Any]) -> list[Any]:
            found = recording.graph.builder.gradients(ys, xs, [recording.value_of(seed) for _, seed in pairs], stops,
                                                      "gradients", rule_applier(recording.graph, recording.rules))
            return [value if id(x) in self._followed else None for value, x in zip(found, handles)] + \
                found[len(handles):]
        return noting_lookups(recording.graph, ys, list(map(recording.value_of, handles)), sources, differentiate,
                              recording.evaluate)

    def _rows(self, target: Any, sources: Any, shape: list[Any], unconnected: str) -> list[Any]:
        """For each source, the stacked gradients for seeds that are one at each place of the last axes, `shape`."""
        self._spend()
        flat, count = nest.flatten(sources), math.prod(shape)
        differentiate = self._differentiator(flat)

        def row(index: Any) -> list[Any]:
            seed = op("Reshape", one_hot(index, count, dtype=target.dtype), shape)
            return filled(differentiate([target], op("BroadcastTo", seed, op("Shape", target))), flat, unconnected)
        if isinstance(count, int):
            return [None if column[0] is None else op("Pack", column) for column in zip(*map(row, range(count)))]
        first = row(0)
        stacks = map_fn(lambda index: carried(row(index)), arange(count), [each.dtype for each in carried(first)])
        return list(rebuilt(first, stacks))

    def jacobian(self, target: Any, sources: Any, unconnected_gradients: str = "none", parallel_iterations: Any = None,
                 experimental_use_pfor: bool = True) -> Any:
        stacks = self._rows(target, sources, sizes_of(target), unconnected_gradients)
        return nest.pack_sequence_as(sources, [
            None if rows is None else op("Reshape", rows, sizes_of(target) + sizes_of(source))
            for rows, source in zip(stacks, nest.flatten(sources))])

    def batch_jacobian(self, target: Any, source: Any, unconnected_gradients: str = "none",
                       parallel_iterations: Any = None, experimental_use_pfor: bool = True) -> Any:
        rows, = self._rows(target, source, sizes_of(target)[1:], unconnected_gradients)
        return None if rows is None else op("Reshape", moved_axis(rows, 0, 1), sizes_of(target) + sizes_of(source)[1:])
