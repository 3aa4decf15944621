"""The elements of datasets: tensors, in tuples and dicts."""
from __future__ import annotations

from contextlib import nullcontext
from typing import Any, Callable, Iterator

from ..autograph import runtime
from ..core import nest
from ..core.graph import using_graph
from ..core.ops import convert_to_tensor, op
from ..core.shapes import TensorSpec
from ..core.tensors import Composite, Tensor
from ..eager.concrete import described
from ..eager.function import function


def each(change: Callable[..., Any], element: Any, *others: Any) -> Any:
    """As nest.map_structure, but that a list is one tensor."""
    if isinstance(element, dict):
        return {key: each(change, part, *(other[key] for other in others)) for key, part in element.items()}
    if not isinstance(element, tuple):
        return change(element, *others)
    parts = [each(change, *alike) for alike in zip(element, *others)]
    return type(element)(*parts) if hasattr(element, "_fields") else tuple(parts)


def as_source(value: Any) -> Any:
    """Only what belongs to a graph waits for a run."""
    if isinstance(value, Composite):
        return value
    with nullcontext() if any(hasattr(leaf, "graph") for leaf in nest.flatten(value)) else using_graph(None):
        return convert_to_tensor(value)


def rows(element: Any) -> Iterator[Any]:
    columns = nest.flatten(element)
    counts = [column.shape.sizes[0] for column in columns]
    if len(set(counts)) > 1:
        raise ValueError(f"The tensors must have equally many rows, but have {counts}.")
    return (nest.pack_sequence_as(element, [op("GatherV2", column, row, 0) if isinstance(column, Tensor) else
                                            column[row] for column in columns])
            for row in range(counts[0]))


def row_spec(spec: TensorSpec) -> TensorSpec:
    if spec.shape.rank == 0:
        raise ValueError("Unbatching a tensor is only supported for rank >= 1")
    return TensorSpec(spec.shape[1:], spec.dtype)


def common_spec(one: TensorSpec, other: TensorSpec) -> TensorSpec:
    if one.dtype is not other.dtype:
        raise TypeError(f"The datasets have different dtypes: {one.dtype.name} and {other.dtype.name}.")
    return TensorSpec(one.shape.most_specific_compatible_shape(other.shape), one.dtype)


def arguments_of(element: Any) -> Any:
    return element if type(element) is tuple else [element]


def traced(func: Callable[..., Any], spec: Any) -> tuple[Callable[[Any], Any], Any]:
    """A function of elements as a graph, and the description of its results."""
    def mapped(element: Any) -> Any:
        result = runtime.callee(func)(*arguments_of(element))
        return each(lambda part: part if isinstance(part, Composite) else convert_to_tensor(part),
                    tuple(result) if isinstance(result, list) else result)

    concrete = function(mapped, autograph=False).get_concrete_function(spec)
    concrete.hide()
    return (lambda element: concrete.call({"element": element}),
            nest.map_structure(described, concrete.structured_outputs))
