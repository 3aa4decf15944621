"""The variables that a rewritten branch or loop assigns, as values that a graph can carry."""
from __future__ import annotations

from types import CellType
from typing import Any, Callable

UNDEFINED = object()


class Member:
    """An attribute or an item of an object."""

    def __init__(self, holder: Callable[[], Any], key: Callable[[], Any]) -> None:
        self._holder = holder
        self._key = key

    def get(self) -> Any:
        try:
            return self._holder()[self._key()]
        except (AttributeError, LookupError, NameError, TypeError):
            return UNDEFINED

    def set(self, value: Any) -> None:
        if value is not UNDEFINED:
            self._holder()[self._key()] = value


class _Local:
    def __init__(self, cell: CellType) -> None:
        self._cell = cell

    def get(self) -> Any:
        try:
            return self._cell.cell_contents
        except ValueError:
            return UNDEFINED

    def set(self, value: Any) -> None:
        self._cell.cell_contents = value
        if value is UNDEFINED:
            del self._cell.cell_contents


class State:
    def __init__(self, mentions: Any, members: list[Member]) -> None:
        """`mentions` is a function that names the variables, so that its closure holds their cells."""
        cells = zip(mentions.__code__.co_freevars, mentions.__closure__ or ())
        self._places: dict[str, _Local | Member] = {name: _Local(cell) for name, cell in cells}
        self._places.update({f"attribute or item {index + 1}": member for index, member in enumerate(members)})

    def get(self) -> dict[str, Any]:
        """Those that have a value."""
        return {name: value for name, place in self._places.items() if (value := place.get()) is not UNDEFINED}

    def set(self, values: dict[str, Any]) -> None:
        for name, place in self._places.items():
            place.set(values.get(name, UNDEFINED))
