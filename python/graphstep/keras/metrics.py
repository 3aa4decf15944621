"""Keras's running means."""
from __future__ import annotations

from typing import Any, Callable

from ..api.math import cast, reduce_mean, reduce_sum
from ..api.wrappers import snake_case
from ..core import dtypes
from ..core.exports import export
from ..core.ops import convert_to_tensor, op
from ..core.scopes import control_dependencies, group
from ..layers.modules import Trackable
from ..training.optimizers import own_variable
from .losses import alike, class_numbers, fitted_weights, mean_absolute_error, mean_squared_error


@export("keras.metrics.Mean", v2="metrics.Mean")
class Mean(Trackable):
    def __init__(self, name: str = "mean", dtype: Any = None) -> None:
        self.name, self.dtype = name, dtypes.as_dtype(dtype or dtypes.float32)
        self.total, self.count = (own_variable(part, lambda: cast(0, self.dtype)) for part in ("total", "count"))

    def update_state(self, *args: Any, **kwargs: Any) -> Any:
        return self._add(*args, **kwargs)

    def _add(self, values: Any, sample_weight: Any = None) -> Any:
        values = cast(values, self.dtype)
        weights = fitted_weights(1 if sample_weight is None else sample_weight, values)
        return group(self.total.assign_add(reduce_sum(values * weights)), self.count.assign_add(reduce_sum(weights)))

    def result(self) -> Any:
        return op("DivNoNan", self.total, self.count)

    def reset_state(self) -> None:
        self.total.assign(0)
        self.count.assign(0)

    reset_states = reset_state

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        with control_dependencies([self.update_state(*args, **kwargs)]):
            return self.result()


def _mean_of(class_name: str, measure: Callable[..., Any]) -> None:
    class Measured(Mean):
        def __init__(self, name: str = snake_case(class_name), dtype: Any = None, **options: Any) -> None:
            super().__init__(name, dtype)
            self._options = options

        def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
            return self._add(measure(y_true, convert_to_tensor(y_pred), **self._options), sample_weight)

    export(f"keras.metrics.{class_name}", v2=f"metrics.{class_name}")(Measured)


def _binary_accuracy(y_true: Any, y_pred: Any, threshold: float = 0.5) -> Any:
    return reduce_mean(cast(op("Equal", *alike(y_true, y_pred > threshold)), dtypes.float32), -1)


_mean_of("MeanSquaredError", mean_squared_error)
_mean_of("MeanAbsoluteError", mean_absolute_error)
_mean_of("Accuracy", lambda y_true, y_pred: op("Equal", *alike(y_true, y_pred)))
_mean_of("BinaryAccuracy", _binary_accuracy)
_mean_of("CategoricalAccuracy", lambda y_true, y_pred: op("Equal", op("ArgMax", y_true, -1), op("ArgMax", y_pred, -1)))
_mean_of("SparseCategoricalAccuracy",
         lambda y_true, y_pred: op("Equal", class_numbers(y_true, y_pred), op("ArgMax", y_pred, -1)))
