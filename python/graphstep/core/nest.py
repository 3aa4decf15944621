"""tf.nest: lists, tuples and dicts of values, taken apart and put together again."""
from __future__ import annotations

from typing import Any, Callable, Iterable, Iterator

from .exports import export


@export("nest.is_nested")
def is_nested(value: Any) -> bool:
    return isinstance(value, (list, tuple, dict))


def _keys(mapping: dict[Any, Any]) -> list[Any]:
    try:
        return sorted(mapping)
    except TypeError:
        return list(mapping)


def _children(structure: Any) -> Iterable[Any]:
    return [structure[key] for key in _keys(structure)] if isinstance(structure, dict) else structure


@export("nest.flatten")
def flatten(structure: Any, expand_composites: bool = False) -> list[Any]:
    if not is_nested(structure):
        return [structure]
    return [leaf for child in _children(structure) for leaf in flatten(child)]


def _filled(structure: Any, leaves: Iterator[Any]) -> Any:
    if not is_nested(structure):
        return next(leaves)
    children = [_filled(child, leaves) for child in _children(structure)]
    if isinstance(structure, dict):
        result = structure.copy()
        result.update(zip(_keys(structure), children))
        return result
    return type(structure)(*children) if hasattr(structure, "_fields") else type(structure)(children)


@export("nest.pack_sequence_as")
def pack_sequence_as(structure: Any, flat_sequence: Iterable[Any], expand_composites: bool = False) -> Any:
    leaves = list(flat_sequence)
    if len(leaves) != len(flatten(structure)):
        raise ValueError(f"The structure has {len(flatten(structure))} elements, but the sequence has {len(leaves)}.")
    return _filled(structure, iter(leaves))


def outline(structure: Any) -> Any:
    """The structure without its leaves, in a form that can be hashed. Lists and tuples look alike."""
    if not is_nested(structure):
        return None
    keys = tuple(_keys(structure)) if isinstance(structure, dict) else None
    return keys, tuple(map(outline, _children(structure)))


@export("nest.assert_same_structure")
def assert_same_structure(nest1: Any, nest2: Any, check_types: bool = True) -> None:
    if outline(nest1) != outline(nest2):
        raise ValueError(f"The two structures don't have the same nested structure: {nest1!r} and {nest2!r}")


@export("nest.map_structure")
def map_structure(func: Callable[..., Any], *structure: Any, expand_composites: bool = False,
                  check_types: bool = True) -> Any:
    for other in structure[1:]:
        assert_same_structure(structure[0], other)
    return _filled(structure[0], iter([func(*leaves) for leaves in zip(*map(flatten, structure))]))
