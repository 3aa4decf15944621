"""Loops over the rows of tensors: map_fn, scan, foldl and foldr."""
from __future__ import annotations

from typing import Any, Callable

from ..core import nest
from ..core.exports import export
from ..core.graph import OpenGraph, get_static_value, using_graph
from ..core.ops import convert_to_tensor, op
from ..core.scopes import name_scope
from .control_flow import as_tensors, while_loop
from .tensor_array import TensorArray


class _Rows:
    def __init__(self, elems: Any) -> None:
        self.tensors = nest.map_structure(convert_to_tensor, elems)
        first = nest.flatten(self.tensors)[0]
        if first.shape.rank == 0:
            raise ValueError("elems must have one dimension or more, but has a scalar.")
        self.count = op("Shape", first)[0]
        self._arrays = nest.map_structure(lambda rows: TensorArray(rows.dtype, self.count).unstack(rows), self.tensors)

    def at(self, index: Any, is_reversed: bool = False) -> Any:
        return nest.map_structure(lambda array: array.read(self.count - 1 - index if is_reversed else index),
                                  self._arrays)

    def new_arrays(self, like: Any, infer_shape: bool) -> Any:
        size = get_static_value(self.count)

        def new_array(item: Any) -> TensorArray:
            dtype = item if isinstance(item, type) else getattr(item, "dtype", item)
            return TensorArray(dtype, self.count if size is None else size, infer_shape=infer_shape)

        return nest.map_structure(new_array, like)


def _written(arrays: Any, index: Any, values: Any) -> Any:
    return nest.map_structure(lambda array, value: array.write(index, value), arrays, values)


def _stacked(arrays: Any) -> Any:
    return nest.map_structure(TensorArray.stack, arrays)


@export("map_fn")
def map_fn(fn: Callable[[Any], Any], elems: Any, dtype: Any = None, parallel_iterations: Any = None,
           back_prop: bool = True, swap_memory: bool = False, infer_shape: bool = True, name: str | None = None,
           fn_output_signature: Any = None) -> Any:
    with name_scope(name, "map"):
        rows = _Rows(elems)
        arrays = rows.new_arrays(fn_output_signature or dtype or rows.tensors, infer_shape)
        return _stacked(while_loop(lambda index, _: index < rows.count,
                                   lambda index, arrays: (index + 1, _written(arrays, index, fn(rows.at(index)))),
                                   (0, arrays), back_prop=back_prop)[1])


@export("vectorized_map")
def vectorized_map(fn: Callable[[Any], Any], elems: Any, fallback_to_while_loop: bool = True) -> Any:
    """A plain loop, with the same results. A trial on the first row, in no graph of the user's, tells their dtypes."""
    with using_graph(OpenGraph()):
        first = as_tensors(fn(_Rows(elems).at(0)))
    return map_fn(fn, elems, nest.map_structure(lambda tensor: tensor.dtype, first))


@export("scan")
def scan(fn: Callable[[Any, Any], Any], elems: Any, initializer: Any = None, parallel_iterations: int = 10,
         back_prop: bool = True, swap_memory: bool = False, infer_shape: bool = True, reverse: bool = False,
         name: str | None = None) -> Any:
    with name_scope(name, "scan"):
        rows = _Rows(elems)
        first = rows.at(0, reverse) if initializer is None else as_tensors(initializer)

        def noted(arrays: Any, index: Any, total: Any) -> Any:
            return _written(arrays, rows.count - 1 - index if reverse else index, total)

        def step(index: Any, total: Any, arrays: Any) -> Any:
            total = fn(total, rows.at(index, reverse))
            return index + 1, total, noted(arrays, index, total)

        arrays = rows.new_arrays(first, infer_shape)
        start = (1, first, noted(arrays, 0, first)) if initializer is None else (0, first, arrays)
        return _stacked(while_loop(lambda index, *_: index < rows.count, step, start, back_prop=back_prop)[2])


def _fold(name: str, is_reversed: bool) -> Callable[..., Any]:
    def fold(fn: Callable[[Any, Any], Any], elems: Any, initializer: Any = None, parallel_iterations: int = 10,
             back_prop: bool = True, swap_memory: bool = False, name: str | None = name) -> Any:
        with name_scope(name):
            rows = _Rows(elems)
            return while_loop(lambda index, _: index < rows.count,
                              lambda index, total: (index + 1, fn(total, rows.at(index, is_reversed))),
                              (1, rows.at(0, is_reversed)) if initializer is None else (0, initializer),
                              back_prop=back_prop)[1]
    return export(name)(fold)


foldl, foldr = _fold("foldl", False), _fold("foldr", True)
