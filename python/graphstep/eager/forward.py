"""Derivatives in forward mode."""
from __future__ import annotations

from contextlib import nullcontext
from typing import Any

from ..core import nest
from ..core.exports import export
from ..core.ops import convert_to_tensor, op
from .tape import GradientTape, active_tapes


@export("autodiff.ForwardAccumulator")
class ForwardAccumulator:
    """A gradient is linear in its seed, so differentiating it by that gives the forward derivative."""

    def __init__(self, primals: Any, tangents: Any) -> None:
        self._primals, self._tangents = nest.flatten(primals), nest.flatten(tangents)
        self._outer, self._inner = (GradientTape(True, False) for _ in range(2))

    def __enter__(self) -> ForwardAccumulator:
        for tape in (self._outer, self._inner):
            tape.__enter__().watch(self._primals)
        return self

    def __exit__(self, *exception: Any) -> None:
        self._inner.__exit__()
        self._outer.__exit__()

    def jvp(self, primals: Any, unconnected_gradients: str = "none") -> Any:
        recording: Any = nullcontext() if self._outer in active_tapes else self._outer
        with recording:
            seeds = [op("ZerosLike", output) for output in nest.flatten(primals)]
            self._outer.watch(seeds)
            slopes = self._inner.gradient(primals, self._primals, seeds, "zero")
        return self._outer.gradient(slopes, nest.pack_sequence_as(primals, seeds),
                                    list(map(convert_to_tensor, self._tangents)), unconnected_gradients)
