"""tf.distribute, on the one device that there is."""
from __future__ import annotations

import enum
from contextlib import nullcontext
from typing import Any, Callable

from ..api.math import reduce_mean, reduce_sum
from ..autograph import runtime
from ..core.exports import export
from ..core.scopes import inside_function


@export("distribute.ReduceOp")
class ReduceOp(enum.Enum):
    SUM, MEAN = "SUM", "MEAN"


@export("distribute.get_strategy distribute.MirroredStrategy distribute.OneDeviceStrategy")
class Strategy:
    num_replicas_in_sync = 1
    scope = nullcontext

    def __init__(self, devices: Any = None, *, device: str | None = None) -> None:
        if isinstance(devices, (list, tuple)) and len(devices) > 1:
            raise ValueError(f"GraphStep has one device, and cannot mirror over {devices}.")

    def run(self, fn: Callable[..., Any], args: Any = (), kwargs: Any = None) -> Any:
        return (runtime.callee(fn) if inside_function() else fn)(*args, **(kwargs or {}))

    def reduce(self, reduce_op: Any, value: Any, axis: int | None) -> Any:
        is_sum = ReduceOp(getattr(reduce_op, "value", reduce_op).upper()) is ReduceOp.SUM
        return value if axis is None else (reduce_sum if is_sum else reduce_mean)(value, axis)

    def experimental_distribute_dataset(self, dataset: Any) -> Any:
        return dataset
