"""tf.data.Dataset, as a pipeline of Python iterators over eager tensors."""
from __future__ import annotations

import copy
import functools
import itertools
import random
from typing import Any, Callable, Iterator

import numpy as np

from ..core import dtypes, errors, nest
from ..core.exports import export, lacking, publish
from ..core.ops import convert_to_tensor, op
from ..core.shapes import TensorShape, TensorSpec
from ..core.tensors import SymbolicTensor
from ..eager.concrete import described
from ..graphs.session import Options
from .elements import as_source, common_spec, each, row_spec, rows, traced
from .iterators import Pipeline, Resolver

INFINITE, UNKNOWN = -1, -2
publish(-1, "data.AUTOTUNE data.experimental.AUTOTUNE")
publish(INFINITE, "data.INFINITE_CARDINALITY")
publish(UNKNOWN, "data.UNKNOWN_CARDINALITY")
_unseeded = random.Random(0)


def _known(value: Any) -> int | None:
    return None if isinstance(value, SymbolicTensor) else int(value)


def _generated(wanted: TensorSpec, value: Any) -> Any:
    tensor = convert_to_tensor(np.asarray(value, wanted.dtype.as_numpy_dtype), wanted.dtype)
    tensor.shape.assert_is_compatible_with(wanted.shape)
    return tensor


class _NumpyIterator(map):  # type: ignore[type-arg]
    next = map.__next__


def stage(kind: str) -> Callable[[Callable[..., Dataset]], Callable[..., Any]]:
    """Gives a method's dataset the name that it has in TensorFlow, and lets the method take a `name`."""
    def decorate(method: Callable[..., Dataset]) -> Callable[..., Dataset]:
        @functools.wraps(method)
        def named(*args: Any, name: str | None = None, **kwargs: Any) -> Dataset:
            dataset = copy.copy(method(*args, **kwargs))
            dataset.kind = kind
            return dataset
        return named
    return decorate


@export("data.Dataset")
class Dataset(Pipeline):
    kind = ""

    def __init__(self, elements: Callable[[Resolver], Iterator[Any]], spec: Any, size: int | None, *needs: Any) -> None:
        """`needs` are the datasets and values that `elements` uses."""
        self.elements, self.element_spec, self._size = elements, spec, UNKNOWN if size is None else size
        self.graph_inputs = [tensor for need in nest.flatten(needs) for tensor in
                             (need.graph_inputs if isinstance(need, Dataset) else [need])
                             if isinstance(tensor, SymbolicTensor)]

    @staticmethod
    @stage("Tensor")
    def from_tensors(tensors: Any) -> Dataset:
        sources = each(as_source, tensors)
        return Dataset(lambda now: iter([nest.map_structure(now, sources)]), nest.map_structure(described, sources), 1,
                       sources)

    @staticmethod
    @stage("TensorSlice")
    def from_tensor_slices(tensors: Any) -> Dataset:
        whole = Dataset.from_tensors(tensors)
        slices, size = whole.unbatch(), nest.flatten(whole.element_spec)[0].shape[:1].num_elements()
        return Dataset(slices.elements, slices.element_spec, size, whole)

    @staticmethod
    @stage("Range")
    def range(*limits: Any, output_type: Any = dtypes.int64) -> Dataset:
        known: Any = list(map(_known, limits))
        return Dataset(lambda now: (convert_to_tensor(number, output_type)
                                    for number in range(*(int(now(limit)) for limit in limits))),
                       TensorSpec([], output_type), None if None in known else len(range(*known)), limits)

    @staticmethod
    @stage("FlatMap")
    def from_generator(generator: Callable[..., Any], output_types: Any = None, output_shapes: Any = None,
                       args: Any = (), output_signature: Any = None) -> Dataset:
        spec = output_signature or each(lambda dtype, shape=None: TensorSpec(shape, dtype), output_types,
                                        *([] if output_shapes is None else [output_shapes]))
        return Dataset(lambda now: (each(_generated, spec, item) for item in
                                    generator(*(as_source(now(argument)).numpy() for argument in args))),
                       spec, None, args)

    @staticmethod
    @stage("Zip")
    def zip(*datasets: Any) -> Dataset:
        structure = datasets[0] if len(datasets) == 1 else datasets
        parts = nest.flatten(structure)
        size = min((part._size for part in parts if part._size != INFINITE), default=INFINITE)
        return Dataset(lambda now: (nest.pack_sequence_as(structure, row)
                                    for row in zip(*(part.elements(now) for part in parts))),
                       nest.map_structure(lambda part: part.element_spec, structure), size, parts)

    @stage("Map")
    def map(self, map_func: Callable[..., Any], num_parallel_calls: Any = None, deterministic: Any = None) -> Dataset:
        call, spec = traced(map_func, self.element_spec)
        return Dataset(lambda now: map(call, self.elements(now)), spec, self._size, self)

    @stage("Filter")
    def filter(self, predicate: Callable[..., Any]) -> Dataset:
        call = traced(predicate, self.element_spec)[0]
        return Dataset(lambda now: filter(call, self.elements(now)), self.element_spec, None, self)

    @stage("Batch")
    def batch(self, batch_size: Any, drop_remainder: bool = False, num_parallel_calls: Any = None,
              deterministic: Any = None) -> Dataset:
        return self.batched_by(lambda *column: op("Pack", column), self.element_spec, batch_size, drop_remainder)

    def batched_by(self, join: Callable[..., Any], row_specs: Any, batch_size: Any, drop_remainder: bool) -> Dataset:
        def batches(now: Resolver) -> Iterator[Any]:
            elements, wanted = self.elements(now), int(now(batch_size))
            while (taken := list(itertools.islice(elements, wanted))) and (len(taken) == wanted or not drop_remainder):
                yield nest.map_structure(join, *taken)

        count = _known(batch_size)
        if count is not None and count < 1:
            raise ValueError(f"The batch size must be greater than zero, not {count}.")
        leading = TensorShape([count if drop_remainder else None])
        spec = nest.map_structure(lambda leaf: TensorSpec(leading + leaf.shape, leaf.dtype), row_specs)
        size = self._size if self._size < 0 else count and (self._size + (0 if drop_remainder else count - 1)) // count
        return Dataset(batches, spec, size, self, batch_size)

    @stage("Unbatch")
    def unbatch(self) -> Dataset:
        return Dataset(lambda now: itertools.chain.from_iterable(map(rows, self.elements(now))),
                       nest.map_structure(row_spec, self.element_spec), None, self)

    @stage("Repeat")
    def repeat(self, count: Any = None) -> Dataset:
        def repeated(now: Resolver) -> Iterator[Any]:
            rounds = -1 if count is None else int(now(count))
            for _ in itertools.count() if rounds < 0 else range(rounds):
                elements = self.elements(now)
                if (first := next(elements, None)) is None:
                    return
                yield from itertools.chain([first], elements)

        rounds = -1 if count is None else _known(count)
        size = None if rounds is None or self._size == UNKNOWN else \
            0 if 0 in (rounds, self._size) else INFINITE if min(rounds, self._size) < 0 else rounds * self._size
        return Dataset(repeated, self.element_spec, size, self, count)

    @stage("Shuffle")
    def shuffle(self, buffer_size: Any, seed: int | None = None, reshuffle_each_iteration: bool = True) -> Dataset:
        first_seed, passes = _unseeded.random() if seed is None else seed, itertools.count()

        def shuffled(now: Resolver) -> Iterator[Any]:
            chance = random.Random(f"{first_seed} {0 if reshuffle_each_iteration is False else next(passes)}")
            elements = self.elements(now)
            held = list(itertools.islice(elements, max(1, int(now(buffer_size)))))
            while held:
                chosen = chance.randrange(len(held))
                held[chosen], held[-1] = held[-1], held[chosen]
                yield held.pop()
                held.extend(itertools.islice(elements, 1))

        return Dataset(shuffled, self.element_spec, self._size, self, buffer_size)

    def _cut(self, count: Any, keeps_front: bool) -> Dataset:
        def kept(now: Resolver) -> Iterator[Any]:
            limit, elements = int(now(count)), self.elements(now)
            if limit < 0:
                return elements if keeps_front else iter([])
            return itertools.islice(elements, limit) if keeps_front else itertools.islice(elements, limit, None)

        limit, size = _known(count), None
        if limit is not None and limit >= 0 and self._size != UNKNOWN:
            front = limit if self._size == INFINITE else min(limit, self._size)
            size = front if keeps_front else self._size if self._size == INFINITE else self._size - front
        return Dataset(kept, self.element_spec, size, self, count)

    @stage("Take")
    def take(self, count: Any) -> Dataset:
        return self._cut(count, True)

    @stage("Skip")
    def skip(self, count: Any) -> Dataset:
        return self._cut(count, False)

    @stage("Concatenate")
    def concatenate(self, dataset: Dataset) -> Dataset:
        sizes = self._size, dataset._size
        return Dataset(lambda now: itertools.chain(self.elements(now), dataset.elements(now)),
                       nest.map_structure(common_spec, self.element_spec, dataset.element_spec),
                       INFINITE if INFINITE in sizes else None if UNKNOWN in sizes else sum(sizes), self, dataset)

    @stage("Zip")
    def enumerate(self, start: int = 0) -> Dataset:
        pairs = Dataset.zip(Dataset.range(start, 2 ** 62), self)
        return Dataset(pairs.elements, pairs.element_spec, self._size, self)

    @stage("Cache")
    def cache(self, filename: str = "") -> Dataset:
        kept: list[Any] = []

        def cached(now: Resolver) -> Iterator[Any]:
            seen = []
            for element in kept or self.elements(now):
                seen.append(element)
                yield element
            kept[:] = [] if self.graph_inputs else seen

        return Dataset(cached, self.element_spec, self._size, self)

    @stage("Prefetch")
    def prefetch(self, buffer_size: Any) -> Dataset:
        return self

    def with_options(self, options: Any) -> Dataset:
        return self

    def apply(self, transformation_func: Callable[[Dataset], Dataset]) -> Dataset:
        return transformation_func(self)

    def reduce(self, initial_state: Any, reduce_func: Callable[[Any, Any], Any]) -> Any:
        state = each(convert_to_tensor, initial_state)
        for element in self:
            state = reduce_func(state, element)
        return state

    def get_single_element(self) -> Any:
        elements = list(self.take(2))
        if len(elements) != 1:
            raise errors.InvalidArgumentError(None, None, "The dataset must have exactly one element.")
        return elements[0]

    def cardinality(self) -> Any:
        return convert_to_tensor(self._size, dtypes.int64)

    def __len__(self) -> int:
        if self._size < 0:
            raise TypeError(f"The dataset is {'infinite' if self._size == INFINITE else 'of unknown length'}.")
        return self._size

    def __bool__(self) -> bool:
        return True

    def as_numpy_iterator(self) -> Iterator[Any]:
        return _NumpyIterator(lambda element: nest.map_structure(lambda tensor: tensor.numpy(), element), self)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(lacking(f"Dataset.{name}"))

    def __repr__(self) -> str:
        return f"<_{self.kind}Dataset element_spec={self.element_spec}>"


publish(Dataset.cardinality, "data.experimental.cardinality")
publish(Options, "data.Options")
