"""Figures and axes, which only gather what is to be drawn. The program reads their fields."""
from __future__ import annotations

import os
import re
from typing import Any

import _graphstep
import numpy as np

from ..core import dtypes
from ..core.arrays import from_numpy
from ..core.exports import lacking

_COLOURS = dict(b="blue", g="green", r="red", c="darkturquoise", m="darkmagenta", y="goldenrod", k="black", w="white")
_DECORATIONS = ("grid", "tight_layout", "colorbar", "axis", "set_aspect", "tick_params", "margins", "set_yticks",
                "set_yticklabels", "set_axis_off", "subplots_adjust", "set_facecolor", "label_outer", "text",
                "annotate", "invert_yaxis", "set_size_inches")


def ignored(*args: Any, **kwargs: Any) -> None:
    """For calls that only adjust the look, which GraphStep's theme decides."""


def _numbers(values: Any) -> Any:
    return np.asarray(values if hasattr(values, "__len__") or np.ndim(values) == 0 else list(values), np.float64)


def _colour(colour: Any) -> str:
    if isinstance(colour, str):
        return _COLOURS.get(colour, colour.removeprefix("tab:"))
    is_rgb = isinstance(colour, tuple) and len(colour) in (3, 4)
    return "#" + "".join(f"{round(255 * part):02x}" for part in colour[:3]) if is_rgb else ""


class Marks:
    def __init__(self, x: Any, y: Any, style: dict[str, Any], line: str = "", has_dots: bool = False,
                 bar_width: float = 0) -> None:
        x, y = _numbers(x).ravel(), _numbers(y).ravel()
        if x.size != y.size:
            raise ValueError(f"x and y must have same first dimension, but have shapes {x.shape} and {y.shape}")
        self.x, self.y = x.tolist(), y.tolist()
        self.label = str(style.get("label") or "")
        self.colour = _colour(style.get("color", style.get("c")))
        self.opacity = float(style.get("alpha") or 1)
        self.line, self.has_dots, self.bar_width = line, has_dots, float(bar_width)


class _Lenient:
    def __getattr__(self, name: str) -> Any:
        if name in _DECORATIONS:
            return ignored
        raise AttributeError(lacking(f"matplotlib's {type(self).__name__}.{name}"))


class Axes(_Lenient):
    def __init__(self, cell: tuple[int, int, int]) -> None:
        self.cell = cell
        self.clear()

    def clear(self) -> None:
        self.title = self.x_label = self.y_label = ""
        self.is_log = [False, False]
        self.limits: list[float | None] = [None] * 4
        self.has_legend = False
        self.x_ticks: list[tuple[float, str]] = []
        self.marks: list[Marks] = []
        self.image: _graphstep.Array | None = None

    def _positions(self, x: Any) -> Any:
        """Words become the labels of places along the axis."""
        if not isinstance(x, (list, tuple, np.ndarray, type({}.keys()))) or not any(isinstance(item, str)
                                                                                    for item in x):
            return x
        words = list(dict.fromkeys([label for _, label in self.x_ticks] + list(x)))
        self.set_xticks(range(len(words)), words)
        return [words.index(word) for word in x]

    def plot(self, *args: Any, **style: Any) -> list[Marks]:
        first, pending = len(self.marks), list(args)
        while pending:
            count = 1 if len(pending) == 1 or isinstance(pending[1], str) else 2
            *x, y = pending[:count]
            del pending[:count]
            pattern = pending.pop(0) if pending and isinstance(pending[0], str) else ""
            columns = np.atleast_1d(_numbers(y))
            for column in columns.reshape(len(columns), -1).T if columns.size else [columns]:
                self._add_line(self._positions(x[0]) if x else range(len(column)), column, pattern, style)
        return self.marks[first:]

    def _add_line(self, x: Any, y: Any, pattern: str, style: dict[str, Any]) -> None:
        dashes = re.search(r"--|-\.|-|:", pattern)
        rest = pattern.replace(dashes[0], "") if dashes else pattern
        colour = rest if len(rest) > 2 else next((letter for letter in rest if letter in _COLOURS), "")
        has_marker = bool(rest.replace(colour, ""))
        line = style.get("linestyle", style.get("ls", dashes[0] if dashes else "" if has_marker else "-"))
        line = dict(dashed="--", dotted=":", dashdot="-.", none="").get(str(line).lower(), str(line))
        self.marks.append(Marks(x, y, {"c": colour} | style, line, has_marker or bool(style.get("marker"))))

    def semilogx(self, *args: Any, **style: Any) -> list[Marks]:
        self.set_xscale("log")
        return self.plot(*args, **style)

    def semilogy(self, *args: Any, **style: Any) -> list[Marks]:
        self.set_yscale("log")
        return self.plot(*args, **style)

    def loglog(self, *args: Any, **style: Any) -> list[Marks]:
        self.set_xscale("log")
        return self.semilogy(*args, **style)

    def scatter(self, x: Any, y: Any, s: Any = None, c: Any = None, **style: Any) -> Marks:
        x, y = _numbers(self._positions(x)).ravel(), _numbers(y).ravel()
        classes = np.asarray(c).ravel() if c is not None and not isinstance(c, (str, tuple)) else np.zeros(0)
        most_classes = 10
        if classes.size == x.size and 0 < len(np.unique(classes)) <= most_classes:
            self.marks += [Marks(x[classes == kind], y[classes == kind], {"c": kind} | style, has_dots=True)
                           for kind in np.unique(classes)]
        else:
            self.marks.append(Marks(x, y, {"c": c} | style, has_dots=True))
        return self.marks[-1]

    def bar(self, x: Any, height: Any, width: float = 0.8, **style: Any) -> Marks:
        self.marks.append(Marks(self._positions(x), height, style, bar_width=width))
        return self.marks[-1]

    def hist(self, x: Any, bins: Any = 10, range: Any = None, density: bool = False, **style: Any) -> tuple[Any, ...]:
        counts, edges = np.histogram(_numbers(x), bins, range, density=density)
        return counts.astype(float), edges, self.bar((edges[1:] + edges[:-1]) / 2, counts, np.diff(edges).min(),
                                                     **style)

    def fill_between(self, x: Any, y1: Any, y2: Any = 0, **style: Any) -> Marks:
        """Draws the band's two edges."""
        x = _numbers(x).ravel()
        upper, lower = (np.broadcast_to(_numbers(edge).ravel(), x.shape) for edge in (y1, y2))
        return self.plot(np.concatenate([x, x[::-1]]), np.concatenate([upper, lower[::-1]]), **style)[0]

    def step(self, x: Any, y: Any, *pattern: str, where: str = "pre", **style: Any) -> list[Marks]:
        x, y = (np.repeat(_numbers(values), 2) for values in (x, y))
        if where == "mid":
            return self.plot(np.concatenate([x[:1], (x[:-2] + x[2:]) / 2, x[-1:]]), y, *pattern, **style)
        return self.plot(*((x[:-1], y[1:]) if where == "pre" else (x[1:], y[:-1])), *pattern, **style)

    def _span(self, axis: str) -> list[float]:
        values = [value for marks in self.marks for value in getattr(marks, axis)] or [0, 1]
        return [np.nanmin(values), np.nanmax(values)]

    def axhline(self, y: float = 0, **style: Any) -> list[Marks]:
        return self.plot(self._span("x"), [y, y], **style)

    def axvline(self, x: float = 0, **style: Any) -> list[Marks]:
        return self.plot([x, x], self._span("y"), **style)

    def imshow(self, image: Any, cmap: Any = None, **style: Any) -> None:
        pixels = np.asarray(image)
        if pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] == 1):
            self.image = from_numpy(pixels.reshape(pixels.shape[:2]), dtypes.float64)
        elif pixels.ndim == 3 and pixels.shape[2] in (3, 4):
            self.image = from_numpy(np.clip(pixels[..., :3] * (255 if pixels.dtype.kind == "f" else 1), 0, 255),
                                    dtypes.uint8)
        else:
            raise TypeError(f"Invalid shape {pixels.shape} for image data")

    matshow = imshow

    def legend(self, *args: Any, labels: Any = None, **style: Any) -> None:
        self.has_legend = True
        for marks, label in zip(args[0] if len(args) == 2 else self.marks, args[-1] if args else labels or ()):
            marks.label = str(label)

    def set_title(self, label: Any, *args: Any, **style: Any) -> None:
        self.title = str(label)

    def set_xlabel(self, label: Any, *args: Any, **style: Any) -> None:
        self.x_label = str(label)

    def set_ylabel(self, label: Any, *args: Any, **style: Any) -> None:
        self.y_label = str(label)

    def set_xscale(self, value: str, **style: Any) -> None:
        self.is_log[0] = value == "log"

    def set_yscale(self, value: str, **style: Any) -> None:
        self.is_log[1] = value == "log"

    def _limit(self, axis: str, low: Any, high: Any) -> tuple[float, ...]:
        first = 2 * "xy".index(axis)
        for index, limit in enumerate(low if np.ndim(low) else (low, high), first):
            self.limits[index] = self.limits[index] if limit is None else float(limit)
        return tuple(span if limit is None else limit for limit, span in zip(self.limits[first:], self._span(axis)))

    def set_xlim(self, left: Any = None, right: Any = None) -> tuple[float, ...]:
        return self._limit("x", left, right)

    def set_ylim(self, bottom: Any = None, top: Any = None) -> tuple[float, ...]:
        return self._limit("y", bottom, top)

    def set_xticks(self, ticks: Any = (), labels: Any = None, **style: Any) -> None:
        places = _numbers(ticks).tolist()
        self.x_ticks = list(zip(places, [f"{place:g}" for place in places] if labels is None else map(str, labels)))

    def set_xticklabels(self, labels: Any, **style: Any) -> None:
        self.set_xticks([place for place, _ in self.x_ticks] or range(len(labels)), labels)

    def set(self, **properties: Any) -> None:
        for name, value in properties.items():
            getattr(self, f"set_{name}")(value)


class Figure(_Lenient):
    def __init__(self, figsize: Any = None) -> None:
        self.inches = [float(size) for size in (figsize or (6.4, 4.8))]
        self.clear()

    def clear(self) -> None:
        self.title = ""
        self.axes: list[Axes] = []
        self.current: Axes | None = None

    def add_subplot(self, *place: int, **style: Any) -> Axes:
        rows, columns, index = tuple(map(int, str(place[0]))) if len(place) == 1 else place or (1, 1, 1)
        if not 1 <= index <= rows * columns or rows < 1:
            raise ValueError(f"num must be an integer with 1 <= num <= {rows * columns}, not {index}")
        cell = rows, columns, index - 1
        self.current = next((axes for axes in self.axes if axes.cell == cell), None) or Axes(cell)
        if self.current not in self.axes:
            self.axes.append(self.current)
        return self.current

    def subplots(self, nrows: int = 1, ncols: int = 1, squeeze: bool = True, **style: Any) -> Any:
        grid = np.empty((nrows, ncols), object)
        for index in range(grid.size):
            grid.flat[index] = self.add_subplot(nrows, ncols, index + 1)
        return grid.squeeze()[()] if squeeze else grid

    def gca(self) -> Axes:
        return self.current or self.add_subplot()

    def suptitle(self, text: Any, **style: Any) -> None:
        self.title = str(text)

    def savefig(self, fname: Any, **style: Any) -> None:
        path = os.path.abspath(fname)
        _graphstep.save_figure(self, path if os.path.splitext(path)[1] else f"{path}.{style.get('format', 'png')}")

    def show(self) -> None:
        if self.axes:
            _graphstep.show_figure(self)
