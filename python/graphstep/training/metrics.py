"""TensorFlow 1's tf.metrics. Each gives its value, and an op that takes in a batch and gives the new value."""
from __future__ import annotations

import functools
from typing import Any, Callable

from ..api.creation import zeros
from ..api.math import cast, confusion_matrix, count_nonzero, reduce_mean, reduce_sum
from ..core import dtypes
from ..core.exports import export
from ..core.graph import get_default_graph
from ..core.ops import convert_to_tensor, op
from ..core.scopes import GraphKeys, name_scope
from ..core.variables import Variable
from ..graphs.variable_scopes import variable_scope
from .losses import spread_weights, squeezed_to_fit

Pair = tuple[Any, Any]
_OUTCOMES = {"true_positives": (True, True), "false_negatives": (True, False), "true_negatives": (False, False),
             "false_positives": (False, True)}


def _total(name: str, amount: Any, shape: Any = ()) -> Pair:
    variable = Variable(lambda: zeros(shape, amount.dtype), False,
                        [GraphKeys.LOCAL_VARIABLES, GraphKeys.METRIC_VARIABLES], name=name)
    return variable, variable.assign_add(amount)


def _formula(compute: Callable[..., Any], *totals: Pair) -> Pair:
    value, update = zip(*totals)
    return op("Identity", compute(*value), name="value"), op("Identity", compute(*update), name="update_op")


def _ratio(part: Any, whole: Any) -> Any:
    return op("DivNoNan", part, whole)


def _metric(path: str, scope: str = "") -> Callable[[Callable[..., Pair]], Any]:
    """Gives a function the scope and the collections that every metric has."""
    def register(compute: Callable[..., Pair]) -> Any:
        def metric(*args: Any, metrics_collections: Any = None, updates_collections: Any = None,
                   name: str | None = None, **kwargs: Any) -> Pair:
            with variable_scope(name, scope or path):
                pair = compute(*args, **kwargs)
            for tensor, keys in zip(pair, (metrics_collections, updates_collections)):
                get_default_graph().add_to_collections(keys or (), tensor)
            return pair
        export(v1=f"metrics.{path}")(metric)
        return compute
    return register


def _alike(labels: Any, predictions: Any, dtype: Any = None) -> Pair:
    labels = convert_to_tensor(labels)
    predictions = squeezed_to_fit(predictions, labels.shape.rank)
    labels = squeezed_to_fit(labels, predictions.shape.rank)
    predictions.shape.assert_is_compatible_with(labels.shape)
    return cast(labels, dtype or labels.dtype), cast(predictions, dtype or labels.dtype)


def _weights(weights: Any, values: Any) -> Any:
    return spread_weights(None if weights is None else squeezed_to_fit(weights, values.shape.rank), values)


@_metric("mean")
def _mean(values: Any, weights: Any = None) -> Pair:
    values = cast(values, dtypes.float32)
    weights = _weights(weights, values)
    return _formula(_ratio, _total("total", reduce_sum(values * weights)), _total("count", reduce_sum(weights)))


@_metric("accuracy")
def _accuracy(labels: Any, predictions: Any, weights: Any = None) -> Any:
    return _mean(op("Equal", *_alike(labels, predictions)), weights)


@_metric("mean_absolute_error")
def _absolute_error(labels: Any, predictions: Any, weights: Any = None) -> Any:
    return _mean(abs(op("Sub", *_alike(labels, predictions))), weights)


@_metric("mean_squared_error")
def _squared_error(labels: Any, predictions: Any, weights: Any = None) -> Any:
    return _mean(op("SquaredDifference", *_alike(labels, predictions)), weights)


@_metric("root_mean_squared_error")
def _root_squared_error(labels: Any, predictions: Any, weights: Any = None) -> Pair:
    return _formula(lambda mean: op("Sqrt", mean), _squared_error(labels, predictions, weights))


@_metric("percentage_below", "percentage_below_threshold")
def _percentage_below(values: Any, threshold: Any, weights: Any = None) -> Any:
    return _mean(op("Less", values, threshold), weights)


def _matches(outcome: str, labels: Any, predictions: Any) -> Any:
    label, prediction = _OUTCOMES[outcome]
    return cast(op("Equal", labels, label) & op("Equal", predictions, prediction), dtypes.float32)


def _count(outcome: str, labels: Any, predictions: Any, weights: Any = None) -> Pair:
    matches = _matches(outcome, *_alike(labels, predictions, dtypes.boolean))
    return _formula(lambda count: count, _total("count", reduce_sum(matches * _weights(weights, matches))))


def _share_right(mistake: str, labels: Any, predictions: Any, weights: Any = None) -> Pair:
    counts = []
    for outcome in ("true_positives", mistake):
        with name_scope(outcome):
            counts.append(_count(outcome, labels, predictions, weights))
    return _formula(lambda right, wrong: _ratio(right, right + wrong), *counts)


for _outcome in _OUTCOMES:
    _metric(_outcome)(functools.partial(_count, _outcome))
_metric("precision")(functools.partial(_share_right, "false_positives"))
_metric("recall")(functools.partial(_share_right, "false_negatives"))


@_metric("auc")
def _auc(labels: Any, predictions: Any, weights: Any = None, num_thresholds: int = 200, *, curve: str = "ROC") -> Pair:
    if curve not in ("ROC", "PR"):
        raise ValueError(f"Curve must be either ROC or PR. Curve {curve} is unknown.")
    margin, least = 1e-7, 1e-6
    thresholds = [[-margin], *([step / (num_thresholds - 1)] for step in range(1, num_thresholds - 1)), [1 + margin]]
    labels, scores = _alike(cast(labels, dtypes.float32), predictions)
    labels, scores, weights = (op("Reshape", each, [1, -1]) for each in (labels, scores, _weights(weights, scores)))
    truth, guesses = cast(labels, dtypes.boolean), scores > thresholds

    def area(hits: Any, misses: Any, rejections: Any, alarms: Any) -> Any:
        recall = (hits + least) / (hits + misses + least)
        x, y = (alarms / (alarms + rejections + least), recall) if curve == "ROC" else \
            (recall, (hits + least) / (hits + alarms + least))
        return reduce_sum((x[:-1] - x[1:]) * (y[:-1] + y[1:]) / 2)

    counts = {outcome: reduce_sum(_matches(outcome, truth, guesses) * weights, 1) for outcome in _OUTCOMES}
    return _formula(area, *(_total(outcome, count, [num_thresholds]) for outcome, count in counts.items()))


def _confusion(labels: Any, predictions: Any, classes: int, weights: Any, dtype: Any) -> Any:
    labels, predictions = _alike(labels, predictions, dtypes.int64)
    flat = [op("Reshape", each, [-1]) for each in (labels, predictions, _weights(weights, cast(labels, dtype)))]
    return confusion_matrix(flat[0], flat[1], classes, flat[2], dtype)


@_metric("mean_iou")
def _mean_iou(labels: Any, predictions: Any, num_classes: int, weights: Any = None) -> Pair:
    batch = _confusion(labels, predictions, num_classes, weights, dtypes.float64)
    matrix, update = _total("total_confusion_matrix", batch, [num_classes] * 2)
    counts = cast(matrix, dtypes.float32)
    common = op("DiagPart", counts)
    union = reduce_sum(counts, 0) + reduce_sum(counts, 1) - common
    return _ratio(reduce_sum(_ratio(common, union)), count_nonzero(union, dtype=dtypes.float32)), update


@_metric("mean_per_class_accuracy", "mean_accuracy")
def _per_class(labels: Any, predictions: Any, num_classes: int, weights: Any = None) -> Pair:
    batch = _confusion(labels, predictions, num_classes, weights, dtypes.float32)
    total = _total("total", reduce_sum(batch, 1), [num_classes])
    value, update = _formula(_ratio, _total("count", op("DiagPart", batch), [num_classes]), total)
    return reduce_mean(value, name="mean_accuracy"), update
