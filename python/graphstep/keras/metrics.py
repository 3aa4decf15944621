"""Keras's metrics."""
from __future__ import annotations

import math
from typing import Any, Callable

import numpy as np

from ..api.math import cast, reduce_sum
from ..api.wrappers import snake_case
from ..core import dtypes
from ..core.ops import convert_to_tensor, op
from ..core.scopes import control_dependencies, group
from ..layers.modules import Trackable
from . import losses
from .layer import mask_of
from .losses import alike, class_numbers, fitted_weights
from .state import EPSILON, automatic_name, named, published
from .weights import new_weight


@published("metrics")
class Metric(Trackable):
    update_state: Any
    result: Any

    def __init__(self, name: str | None = None, dtype: Any = None) -> None:
        self.name, self.dtype = name or automatic_name(self), dtypes.as_dtype(dtype or dtypes.float32)
        self.variables: list[Any] = []

    def add_variable(self, shape: Any = (), initializer: Any = "zeros", dtype: Any = None,
                     name: str = "variable") -> Any:
        self.variables.append(new_weight(f"{self.name}/{name}", shape, initializer, dtype or self.dtype, False))
        return self.variables[-1]

    add_weight = add_variable

    def reset_state(self) -> None:
        for variable in self.variables:
            variable.assign(op("ZerosLike", variable))

    def reset_states(self) -> None:
        self.reset_state()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        with control_dependencies([self.update_state(*args, **kwargs)]):
            return self.result()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} name={self.name}>"


@published("metrics")
class Mean(Metric):
    def __init__(self, name: str = "mean", dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self.total, self.count = (self.add_variable(name=part) for part in ("total", "count"))

    def update_state(self, values: Any, sample_weight: Any = None) -> Any:
        values = cast(values, self.dtype)
        weights = fitted_weights(1 if sample_weight is None else sample_weight, values)
        return group(self.total.assign_add(reduce_sum(values * weights)), self.count.assign_add(reduce_sum(weights)))

    def result(self) -> Any:
        return op("DivNoNan", self.total, self.count)


@published("metrics")
class Sum(Mean):
    def __init__(self, name: str = "sum", dtype: Any = None) -> None:
        super().__init__(name, dtype)

    def result(self) -> Any:
        return op("Identity", self.total)


@published("metrics")
class MeanMetricWrapper(Mean):
    def __init__(self, fn: Callable[..., Any], name: str | None = None, dtype: Any = None, **options: Any) -> None:
        super().__init__(name or getattr(fn, "__name__", None) or getattr(fn, "name"), dtype)
        self._measure = lambda y_true, y_pred: fn(y_true, y_pred, **options)

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:  # type: ignore[override]
        values = convert_to_tensor(self._measure(cast(y_true, self.dtype), cast(y_pred, self.dtype)))
        weights = [fitted_weights(each, cast(values, self.dtype)) for each in (sample_weight, mask_of(y_pred))
                   if each is not None]
        return super().update_state(values, math.prod(weights))


def _mean_of(class_name: str, measure: Callable[..., Any], *parameters: str, **members: Any) -> None:
    def __init__(self: Any, *args: Any, **options: Any) -> None:
        options = {"name": snake_case(class_name)} | dict(zip([*parameters, "name", "dtype"], args)) | options
        MeanMetricWrapper.__init__(self, measure, **options)
    published("metrics")(type(class_name, (MeanMetricWrapper,), {"__init__": __init__, **members}))


def _as_share(matches: Any) -> Any:
    return cast(matches, dtypes.float32)


@published("metrics")
def binary_accuracy(y_true: Any, y_pred: Any, threshold: float = 0.5) -> Any:
    return _as_share(op("Equal", *alike(y_true, convert_to_tensor(y_pred) > threshold)))


@published("metrics")
def sparse_categorical_accuracy(y_true: Any, y_pred: Any) -> Any:
    return _as_share(op("Equal", class_numbers(y_true, convert_to_tensor(y_pred)), op("ArgMax", y_pred, -1)))


@published("metrics")
def categorical_accuracy(y_true: Any, y_pred: Any) -> Any:
    return sparse_categorical_accuracy(op("ArgMax", y_true, -1), y_pred)


@published("metrics")
def sparse_top_k_categorical_accuracy(y_true: Any, y_pred: Any, k: int = 5) -> Any:
    return _as_share(op("InTopKV2", y_pred, class_numbers(y_true, convert_to_tensor(y_pred)), k))


@published("metrics")
def top_k_categorical_accuracy(y_true: Any, y_pred: Any, k: int = 5) -> Any:
    return sparse_top_k_categorical_accuracy(op("ArgMax", y_true, -1), y_pred, k)


for _name, (_function, _aliases) in losses.BY_CLASS.items():
    _mean_of("LogCoshError" if _name == "LogCosh" else _name, _function)
    published("metrics", *_aliases)(_function)
_mean_of("CosineSimilarity", lambda *args, **options: -losses.cosine_similarity(*args, **options))
_mean_of("RootMeanSquaredError", losses.mean_squared_error, result=lambda self: op("Sqrt", Mean.result(self)))
_mean_of("Accuracy", lambda y_true, y_pred: op("Equal", *alike(y_true, y_pred)))
_mean_of("BinaryAccuracy", binary_accuracy)
_mean_of("CategoricalAccuracy", categorical_accuracy)
_mean_of("SparseCategoricalAccuracy", sparse_categorical_accuracy)
_mean_of("TopKCategoricalAccuracy", top_k_categorical_accuracy, "k")
_mean_of("SparseTopKCategoricalAccuracy", sparse_top_k_categorical_accuracy, "k")


class _Outcomes(Metric):
    """For each threshold, counts the true and false positives and negatives."""
    formula: Callable[..., Any]

    def __init__(self, thresholds: Any = 0.5, *, name: str | None = None, dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self._thresholds = np.ravel(0.5 if thresholds is None else thresholds)[:, None]
        self._counts = self.add_variable([4, len(self._thresholds)], name="counts")

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        y_true, y_pred = alike(y_true, cast(y_pred, self.dtype))
        weights = fitted_weights(1 if sample_weight is None else sample_weight, y_pred)
        truth, scores, weights = (op("Reshape", each, [1, -1]) for each in (y_true, y_pred, weights))
        truth, guesses = op("NotEqual", truth, 0), scores > self._thresholds.tolist()
        return self._counts.assign_add([reduce_sum(cast(is_so & is_said, self.dtype) * weights, 1)
                                        for is_said in (guesses, ~guesses) for is_so in (truth, ~truth)])

    def result(self) -> Any:
        values = type(self).formula(*op("Unpack", self._counts, num=4))
        return values[0] if len(self._thresholds) == 1 else values


def _share(part: Any, rest: Any) -> Any:
    return op("DivNoNan", part, part + rest)


for _name, _formula in {"TruePositives": lambda *counts: counts[0], "FalsePositives": lambda *counts: counts[1],
                        "FalseNegatives": lambda *counts: counts[2], "TrueNegatives": lambda *counts: counts[3],
                        "Precision": lambda hits, alarms, *_: _share(hits, alarms),
                        "Recall": lambda hits, _, misses, *rest: _share(hits, misses)}.items():
    published("metrics")(type(_name, (_Outcomes,), {"formula": _formula}))


@published("metrics")
class AUC(_Outcomes):
    """The area under the ROC curve."""

    def __init__(self, num_thresholds: int = 200, *, from_logits: bool = False, **options: Any) -> None:
        super().__init__([-EPSILON, *np.linspace(0, 1, num_thresholds)[1:-1], 1 + EPSILON], **options)
        self._takes_logits = from_logits

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        return super().update_state(y_true, op("Sigmoid", y_pred) if self._takes_logits else y_pred, sample_weight)

    @staticmethod
    def formula(hits: Any, alarms: Any, misses: Any, rejections: Any) -> Any:
        x, y = _share(alarms, rejections), _share(hits, misses)
        return reduce_sum((x[:-1] - x[1:]) * (y[:-1] + y[1:]) / 2)


def metric_for(identifier: Any, y_true: Any, y_pred: Any) -> Metric:
    """As compile() reads it."""
    metric: Any
    if identifier in ("accuracy", "acc"):
        is_sparse = y_true.shape.rank < y_pred.shape.rank or y_true.shape[-1] == 1
        metric = binary_accuracy if y_pred.shape[-1] == 1 else \
            sparse_categorical_accuracy if is_sparse else categorical_accuracy
    else:
        metric = named("metrics", identifier)
    metric = metric if isinstance(metric, Metric) else MeanMetricWrapper(metric)
    metric.name = identifier if isinstance(identifier, str) else metric.name
    return metric
