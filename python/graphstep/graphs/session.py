"""tf.Session."""
from __future__ import annotations

import itertools
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from typing import Any, Iterator

import _graphstep

from ..core import errors, nest
from ..core.arrays import from_numpy, to_numpy
from ..core.exports import export
from ..core.graph import Graph, Operation, get_default_graph, session_stack
from ..core.tensors import CPU, Composite, SymbolicTensor
from .control_flow import carried

_session_numbers = itertools.count()


@export(v1="ConfigProto GPUOptions RunOptions")
class Options(SimpleNamespace):
    """Threads and devices are GraphStep's own choice, so these are only kept."""

    NO_TRACE, SOFTWARE_TRACE, HARDWARE_TRACE, FULL_TRACE = range(4)

    def __getattr__(self, name: str) -> Any:
        return vars(self).setdefault(name, Options())


@export(v1="Session")
class Session:
    latest: Session | None = None
    """The one that runs, or ran last."""

    def __init__(self, target: str = "", graph: Graph | None = None, config: Any = None) -> None:
        self.graph = graph or get_default_graph()
        # Without a seed, each session draws other random numbers.
        number = next(_session_numbers)
        self._store: _graphstep.Store | None = _graphstep.Store(number if self.graph.seed is None else 0)
        self._programs: dict[Any, _graphstep.Program] = {}
        self._defaults = ExitStack()

    @property
    def graph_def(self) -> Any:
        return self.graph.as_graph_def()

    def open_store(self) -> _graphstep.Store:
        if self._store is None:
            raise RuntimeError("Attempted to use a closed Session.")
        return self._store

    def run(self, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None) -> Any:
        store, Session.latest = self.open_store(), self
        wanted = [item if isinstance(item, Composite) else self.graph.as_graph_element(item)
                  for item in nest.flatten(fetches)]
        feeds = dict(self._feeds(feed_dict or {}))
        tensors = [item.value for item in carried(wanted) if isinstance(item, SymbolicTensor)]
        targets = [item.raw for item in wanted if isinstance(item, Operation)]
        key = tuple(feeds), tuple(tensors), tuple(targets)
        if key not in self._programs:
            self._remember(key, store)
        try:
            arrays = map(to_numpy, self._programs[key].run(list(feeds.values())))
        except _graphstep.Failure as failure:
            raw = self.graph.block.find(failure.node)
            failed = self.graph.operation(raw) if raw else None
            if failed and failed.type == "Placeholder":
                failure.args = (f"You must feed a value for placeholder tensor '{failed.name}' with dtype "
                                f"{failed.outputs[0].dtype.name} and shape {failed.outputs[0].shape}",)
            raise errors.run_error(failure, failed) from None
        return nest.pack_sequence_as(fetches, [None if isinstance(item, Operation) else item.fetched(arrays)
                                               if isinstance(item, Composite) else next(arrays) for item in wanted])

    def list_devices(self) -> list[Any]:
        return [SimpleNamespace(name=CPU, device_type="CPU")]

    def make_callable(self, fetches: Any, feed_list: Any = ()) -> Any:
        return lambda *values: self.run(fetches, dict(zip(feed_list, values, strict=True)))

    def _remember(self, key: Any, store: _graphstep.Store) -> None:
        # Each holds the graph as it was, so a script that adds ops between runs would fill the memory.
        most_programs = 32
        if len(self._programs) == most_programs:
            del self._programs[next(iter(self._programs))]
        graph = self.graph
        self._programs[key] = _graphstep.Program(store, graph.builder, graph.block, graph.id, graph.title, *key)

    def _feeds(self, feed_dict: dict[Any, Any]) -> Iterator[tuple[_graphstep.Value, _graphstep.Array]]:
        for key, value in feed_dict.items():
            if isinstance(key, (tuple, Composite)):
                yield from self._feeds(dict(zip(key if isinstance(key, tuple) else key.parts(), value)))
                continue
            try:
                tensor = self.graph.as_graph_element(key)
            except (KeyError, ValueError) as error:
                raise TypeError(f"Cannot interpret feed_dict key as Tensor: {error}") from None
            if not isinstance(tensor, SymbolicTensor):
                raise TypeError(f"Cannot interpret feed_dict key as Tensor: {tensor!r} is an Operation.")
            if isinstance(value, SymbolicTensor):
                raise TypeError("The value of a feed cannot be a tf.Tensor object. Feed a number, a list or an array.")
            array = from_numpy(value, tensor.dtype)
            if not tensor.shape.is_compatible_with(array.shape):
                raise ValueError(f"Cannot feed value of shape {tuple(array.shape)} for Tensor {tensor.name}, "
                                 f"which has shape {tensor.shape}")
            yield tensor.value, array

    @contextmanager
    def as_default(self) -> Iterator[Session]:
        session_stack.append(self)
        try:
            yield self
        finally:
            session_stack.remove(self)

    def close(self) -> None:
        self._store = None
        self._programs.clear()

    def __enter__(self) -> Session:
        self._defaults.enter_context(self.graph.as_default())
        return self._defaults.enter_context(self.as_default())

    def __exit__(self, *exception: Any) -> None:
        self._defaults.close()
        self.close()


@export(v1="InteractiveSession")
class InteractiveSession(Session):
    def __init__(self, target: str = "", graph: Graph | None = None, config: Any = None) -> None:
        super().__init__(target, graph, config)
        if graph:
            self._defaults.enter_context(graph.as_default())
        self._defaults.enter_context(self.as_default())

    def close(self) -> None:
        self._defaults.close()
        super().close()


@export(v1="get_default_session")
def get_default_session() -> Any:
    return session_stack[-1] if session_stack else None
