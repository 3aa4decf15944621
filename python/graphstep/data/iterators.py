"""Iterators over datasets. In a graph each step of one is an op that calls Python."""
from __future__ import annotations

import itertools
import weakref
from types import SimpleNamespace
from typing import Any, Callable, Iterator

from ..core import dtypes, errors, nest
from ..core.exports import export
from ..core.graph import current_root, executing_eagerly
from ..core.ops import convert_to_tensor
from ..graphs.callbacks import py_function
from ..graphs.session import Session

Resolver = Callable[[Any], Any]
"""Gives a graph's tensor as it is in this run, and any other value as it stands."""


class Pipeline:
    """What an iterator needs of a dataset."""

    elements: Callable[[Resolver], Iterator[Any]]
    element_spec: Any
    graph_inputs: list[Any]

    def __iter__(self) -> Steps:
        root = current_root()
        if root and not root.takes_outsiders:
            raise RuntimeError("A dataset can be iterated eagerly or in a tf.function. Use make_one_shot_iterator.")
        return Steps(self)

    def make_one_shot_iterator(self) -> Steps:
        return Steps(self, starts_itself=True)

    def make_initializable_iterator(self, shared_name: str | None = None) -> Steps:
        return Steps(self)


export(v1="data.make_one_shot_iterator")(Pipeline.make_one_shot_iterator)
export(v1="data.make_initializable_iterator")(Pipeline.make_initializable_iterator)


class _Position:
    def __init__(self, dataset: Pipeline, inputs: Any) -> None:
        values = dict(zip(map(id, dataset.graph_inputs), inputs))
        self._elements = dataset.elements(lambda value: values.get(id(value), value))
        self._ahead: list[Any] = []

    def has_more(self) -> bool:
        if not self._ahead:
            self._ahead.extend(itertools.islice(self._elements, 1))
        return bool(self._ahead)

    def take(self) -> Any:
        if not self.has_more():
            raise errors.OutOfRangeError(None, None, "End of sequence")
        return self._ahead.pop()


class Steps:
    def __init__(self, dataset: Pipeline, starts_itself: bool = False) -> None:
        root = current_root()
        self._dataset, self.element_spec, self._starts_itself = dataset, dataset.element_spec, starts_itself
        self._is_per_session = root is not None and not root.takes_outsiders
        self._positions: weakref.WeakKeyDictionary[Any, _Position] = weakref.WeakKeyDictionary()
        self._traced_steps = 0
        if root is None:
            self._start()
        elif not starts_itself:
            self.initializer = py_function(self._start, dataset.graph_inputs, dtypes.boolean, "MakeIterator").op

    def _owner(self) -> Any:
        return Session.latest if self._is_per_session else self

    def _start(self, *inputs: Any) -> bool:
        self._positions[self._owner()] = _Position(self._dataset, inputs)
        return True

    def _position(self, *inputs: Any) -> _Position:
        if self._owner() not in self._positions:
            if not self._starts_itself:
                raise errors.FailedPreconditionError(None, None, "the iterator has not been initialised")
            self._start(*inputs)
        return self._positions[self._owner()]

    def has_more(self) -> Any:
        """With get_next(), what a converted `for` loop uses."""
        return py_function(lambda: self._position().has_more(), [], dtypes.boolean, "IteratorHasNext")

    def get_next(self, name: str | None = None) -> Any:
        if executing_eagerly():
            return self._position().take()
        specs = nest.flatten(self.element_spec)
        tensors = py_function(lambda *inputs: nest.flatten(self._position(*inputs).take()),
                              self._dataset.graph_inputs * self._starts_itself, specs, name or "IteratorGetNext")
        for tensor, spec in zip(tensors, specs):
            tensor.set_shape(spec.shape)
        return nest.pack_sequence_as(self.element_spec, tensors)

    def get_next_as_optional(self) -> Any:
        if not executing_eagerly():
            raise NotImplementedError("In GraphStep, get_next_as_optional is for eager execution. Use a `for` loop.")
        held = list(itertools.islice(self, 1))
        return SimpleNamespace(has_value=lambda: convert_to_tensor(bool(held)),
                               get_value=lambda: held[0] if held else self.get_next())

    def __iter__(self) -> Steps:
        return self

    def next(self) -> Any:
        return next(self)

    def __next__(self) -> Any:
        if executing_eagerly() and not self._position().has_more():
            raise StopIteration
        most_traced_steps = 1000
        self._traced_steps = 0 if executing_eagerly() else self._traced_steps + 1
        if self._traced_steps > most_traced_steps:
            raise errors.OperatorNotAllowedInGraphError(
                "While a function is traced, a dataset has no end. Go through it with a plain `for` loop.")
        return self.get_next()
