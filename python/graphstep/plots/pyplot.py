"""matplotlib.pyplot: calls that act on the current figure and axes."""
from __future__ import annotations

from types import SimpleNamespace
from typing import Any

from ..core.exports import lacking
from .figures import Axes, Figure, ignored

rcParams: dict[str, Any] = {}
style = SimpleNamespace(use=ignored)

_ON_AXES = {name: name for name in "plot scatter bar hist imshow matshow legend semilogx semilogy loglog axhline "
            "axvline fill_between step".split()} | {"cla": "clear"} | \
    {name: f"set_{name}" for name in "title xlabel ylabel xlim ylim xscale yscale xticks".split()}
_ON_FIGURE = {"subplot": "add_subplot", "savefig": "savefig", "suptitle": "suptitle", "clf": "clear"}
_IGNORED = ("grid tight_layout colorbar axis yticks ion ioff draw pause rc subplots_adjust tick_params gray text "
            "annotate").split()
__all__ = ["figure", "subplots", "gca", "gcf", "show", "close", *_ON_AXES, *_ON_FIGURE, *_IGNORED]

_figures: dict[Any, Figure] = {}
"""The current one last."""


def figure(num: Any = None, figsize: Any = None, **options: Any) -> Figure:
    if num is None:
        num = 1 + max((key for key in _figures if isinstance(key, int)), default=0)
    _figures[num] = _figures.pop(num) if num in _figures else Figure(figsize or rcParams.get("figure.figsize"))
    return _figures[num]


def gcf() -> Figure:
    return next(reversed(_figures.values())) if _figures else figure()


def gca() -> Axes:
    return gcf().gca()


def subplots(nrows: int = 1, ncols: int = 1, figsize: Any = None, **options: Any) -> tuple[Figure, Any]:
    return figure(figsize=figsize), gcf().subplots(nrows, ncols, **options)


def show(block: bool | None = None) -> None:
    for shown in _figures.values():
        shown.show()
    _figures.clear()


def close(fig: Any = None) -> None:
    closed = gcf() if fig is None else fig
    for key in [key for key, known in _figures.items() if closed in ("all", key, known)]:
        del _figures[key]


def __getattr__(name: str) -> Any:
    if name in _ON_AXES:
        return lambda *args, **kwargs: getattr(gca(), _ON_AXES[name])(*args, **kwargs)
    if name in _ON_FIGURE:
        return lambda *args, **kwargs: getattr(gcf(), _ON_FIGURE[name])(*args, **kwargs)
    if name in _IGNORED:
        return ignored
    raise AttributeError(lacking(f"matplotlib.pyplot.{name}"))
