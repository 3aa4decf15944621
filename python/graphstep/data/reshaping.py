"""The methods of a dataset that regroup its elements, or go through datasets within it."""
from __future__ import annotations

import itertools
from collections import deque
from typing import Any, Callable, Iterator

import numpy as np

from ..api.creation import zeros
from ..core import nest
from ..core.graph import OpenGraph, using_graph
from ..core.ops import convert_to_tensor, op
from ..core.shapes import TensorShape, TensorSpec
from ..eager.concrete import described
from .dataset import Dataset, stage
from .elements import arguments_of, as_source, each, traced
from .iterators import Resolver


def _method(kind: str) -> Callable[[Callable[..., Dataset]], Callable[..., Dataset]]:
    def register(function: Callable[..., Dataset]) -> Callable[..., Dataset]:
        setattr(Dataset, function.__name__, stage(kind)(function))
        return function
    return register


class DatasetSpec:
    def __init__(self, element_spec: Any) -> None:
        self.element_spec = element_spec

    def __repr__(self) -> str:
        return f"DatasetSpec({self.element_spec}, TensorShape([]))"


def _listed(elements: list[Any], spec: Any) -> Dataset:
    return Dataset(lambda now: iter(elements), spec, len(elements))


@_method("Window")
def window(self: Dataset, size: int, shift: int | None = None, stride: int = 1,
           drop_remainder: bool = False) -> Dataset:
    span, step = (size - 1) * stride + 1, shift or size

    def windows(now: Resolver) -> Iterator[Any]:
        elements = self.elements(now)
        held = list(itertools.islice(elements, span))
        while held and (len(held) == span or not drop_remainder):
            yield nest.map_structure(lambda spec, *column: _listed(list(column), spec), self.element_spec,
                                     *held[::stride])
            held = (held + list(itertools.islice(elements, step)))[step:]
    return Dataset(windows, nest.map_structure(DatasetSpec, self.element_spec), None, self)


def _inner_spec(func: Callable[..., Dataset], spec: Any) -> Any:
    """That of the datasets which `func` makes of elements."""
    with using_graph(OpenGraph()):
        stand_ins = nest.map_structure(lambda leaf: _listed([], leaf.element_spec) if isinstance(leaf, DatasetSpec) else
                                       op("Placeholder", dtype=leaf.dtype, shape=leaf.shape), spec)
        return func(*arguments_of(stand_ins)).element_spec


@_method("Interleave")
def interleave(self: Dataset, map_func: Callable[..., Dataset], cycle_length: int | None = None,
               block_length: int | None = None, num_parallel_calls: Any = None, deterministic: Any = None) -> Dataset:
    width, block = max(cycle_length or 1, 1), block_length or 1

    def mixed(now: Resolver) -> Iterator[Any]:
        waiting = (map_func(*arguments_of(element)).elements(now) for element in self.elements(now))
        places: deque[Iterator[Any] | None] = deque([None] * width)
        while places:
            if (current := places.popleft() or next(waiting, None)) is not None:
                taken = list(itertools.islice(current, block))
                yield from taken
                places.append(current if len(taken) == block else None)
    return Dataset(mixed, _inner_spec(map_func, self.element_spec), None, self)


@_method("FlatMap")
def flat_map(self: Dataset, map_func: Callable[..., Dataset]) -> Dataset:
    return interleave(self, map_func, 1)


@_method("PaddedBatch")
def padded_batch(self: Dataset, batch_size: Any, padded_shapes: Any = None, padding_values: Any = None,
                 drop_remainder: bool = False) -> Dataset:
    def row_spec(spec: TensorSpec, shape: Any) -> TensorSpec:
        sizes = [shape] if isinstance(shape, int) else shape
        return TensorSpec([None if size == -1 else size for size in sizes], spec.dtype)
    own = self.element_spec
    specs = own if padded_shapes is None else each(row_spec, own, padded_shapes)
    fillers = nest.flatten(padding_values) * (1 if nest.is_nested(padding_values) else len(nest.flatten(own)))
    settings = itertools.cycle(zip(nest.flatten(specs), fillers))

    def join(*column: Any) -> Any:
        spec, filler = next(settings)
        longest = np.max([row.shape.as_list() for row in column], 0)
        sizes = [found if size is None else size for size, found in zip(spec.shape.with_rank(len(longest)), longest)]
        value = zeros([], spec.dtype) if filler is None else convert_to_tensor(filler, spec.dtype)
        return op("Pack", [op("PadV2", row, [[0, int(size - had)] for size, had in zip(sizes, row.shape.as_list())],
                              value) if sizes else row for row in column])
    return self.batched_by(join, specs, batch_size, drop_remainder)


@_method("TakeWhile")
def take_while(self: Dataset, predicate: Callable[..., Any]) -> Dataset:
    call = traced(predicate, self.element_spec)[0]
    return Dataset(lambda now: itertools.takewhile(call, self.elements(now)), self.element_spec, None, self)


@_method("Shard")
def shard(self: Dataset, num_shards: int, index: int) -> Dataset:
    return Dataset(lambda now: itertools.islice(self.elements(now), index, None, num_shards), self.element_spec, None,
                   self)


@_method("Unique")
def unique(self: Dataset) -> Dataset:
    def firsts(now: Resolver) -> Iterator[Any]:
        seen = set()
        for element in self.elements(now):
            if element.numpy() not in seen:
                seen.add(element.numpy())
                yield element
    return Dataset(firsts, self.element_spec, None, self)


@_method("Scan")
def scan(self: Dataset, initial_state: Any, scan_func: Callable[[Any, Any], Any]) -> Dataset:
    first = each(as_source, initial_state)
    any_shape = nest.map_structure(lambda leaf: TensorSpec(TensorShape([None] * leaf.shape.rank), leaf.dtype),
                                   nest.map_structure(described, first))
    call, (_, spec) = traced(scan_func, (any_shape, self.element_spec))

    def scanned(now: Resolver) -> Iterator[Any]:
        state = nest.map_structure(now, first)
        for element in self.elements(now):
            state, output = call((state, element))
            yield output
    return Dataset(scanned, spec, None, self, first)
