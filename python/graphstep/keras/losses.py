"""Keras's losses."""
from __future__ import annotations

import math
from typing import Any, Callable

from ..api import nn
from ..api.math import cast, clip_by_value, l2_normalize, reduce_max, reduce_mean, reduce_sum
from ..api.wrappers import snake_case
from ..core import dtypes
from ..core.exports import export
from ..core.ops import convert_to_tensor, op
from ..training.losses import huber, log_likelihood, smoothed, squeezed_to_fit
from .layer import mask_of
from .state import EPSILON, published

BY_CLASS: dict[str, tuple[Callable[..., Any], list[str]]] = {}
"""The loss of each example, and its further names, by the name of its class."""


@export("keras.losses.Reduction", v2="losses.Reduction")
class Reduction:
    AUTO, NONE, SUM, SUM_OVER_BATCH_SIZE = "auto", "none", "sum", "sum_over_batch_size"


def fitted_weights(weights: Any, values: Any) -> Any:
    """Keras's weights are for the leading axes."""
    weights = cast(squeezed_to_fit(weights, values.shape.rank), values.dtype)
    while weights.shape.rank and weights.shape.rank < (values.shape.rank or 0):
        weights = op("ExpandDims", weights, -1)
    return op("BroadcastTo", weights, op("Shape", values))


def _as_column(one: Any, other: Any) -> Any:
    is_short = one.shape and other.shape and other.shape.sizes[one.shape.rank:] == (1,)
    return op("ExpandDims", one, -1) if is_short else one


def _as_floats(values: Any) -> Any:
    values = convert_to_tensor(values)
    return values if values.dtype.is_floating else cast(values, dtypes.float32)


def alike(y_true: Any, y_pred: Any) -> tuple[Any, Any]:
    """In one dtype. Where just one is a column, the other becomes one."""
    y_pred = _as_floats(y_pred)
    y_true = cast(y_true, y_pred.dtype)
    return _as_column(y_true, y_pred), _as_column(y_pred, y_true)


@published("losses")
class Loss:
    def __init__(self, name: str | None = None, reduction: str | None = Reduction.AUTO) -> None:
        self.reduction, self.name = reduction, name or snake_case(type(self).__name__)

    def call(self, y_true: Any, y_pred: Any) -> Any:
        raise NotImplementedError

    def __call__(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        mask, y_pred = mask_of(y_pred), cast(y_pred, dtypes.float32)
        losses = convert_to_tensor(self.call(cast(y_true, y_pred.dtype), y_pred))
        losses = losses if sample_weight is None else losses * fitted_weights(sample_weight, losses)
        kept = None if mask is None else fitted_weights(mask, losses)
        losses = losses if kept is None else losses * kept
        if self.reduction in (None, Reduction.NONE, Reduction.SUM):
            return reduce_sum(losses) if self.reduction == Reduction.SUM else losses
        return reduce_mean(losses) if kept is None else op("DivNoNan", reduce_sum(losses), reduce_sum(kept))


class LossOf(Loss):
    def __init__(self, function: Callable[..., Any], name: str | None = None, reduction: str | None = Reduction.AUTO,
                 **options: Any) -> None:
        super().__init__(name, reduction)
        self._function, self._options = function, options

    def call(self, y_true: Any, y_pred: Any) -> Any:
        return self._function(*alike(y_true, y_pred), **self._options)


def _loss(class_name: str, aliases: str, *parameters: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Publishes the loss of each example as a function, and as a class that takes `parameters` first."""
    def register(function: Callable[..., Any]) -> Callable[..., Any]:
        def __init__(self: LossOf, *args: Any, **options: Any) -> None:
            LossOf.__init__(self, function, **dict(zip([*parameters, "reduction", "name"], args)), **options)
        published("losses")(type(class_name, (LossOf,), {"__init__": __init__}))
        BY_CLASS[class_name] = function, aliases.split()
        return published("losses", *aliases.split())(function)
    return register


@_loss("MeanSquaredError", "mse MSE")
def mean_squared_error(y_true: Any, y_pred: Any) -> Any:
    return reduce_mean(op("SquaredDifference", *alike(y_true, y_pred)), -1)


@_loss("MeanAbsoluteError", "mae MAE")
def mean_absolute_error(y_true: Any, y_pred: Any) -> Any:
    return reduce_mean(abs(op("Sub", *alike(y_true, y_pred))), -1)


@_loss("Huber", "", "delta")
def _huber(y_true: Any, y_pred: Any, delta: float = 1.0) -> Any:
    return reduce_mean(huber(op("Sub", *alike(y_true, y_pred)), delta), -1)


@_loss("MeanAbsolutePercentageError", "mape MAPE")
def mean_absolute_percentage_error(y_true: Any, y_pred: Any) -> Any:
    y_true, y_pred = alike(y_true, y_pred)
    return 100 * reduce_mean(abs(y_true - y_pred) / op("Maximum", abs(y_true), EPSILON), -1)


@_loss("MeanSquaredLogarithmicError", "msle MSLE")
def mean_squared_logarithmic_error(y_true: Any, y_pred: Any) -> Any:
    return mean_squared_error(*(op("Log1p", op("Maximum", each, EPSILON)) for each in alike(y_true, y_pred)))


@_loss("LogCosh", "logcosh")
def log_cosh(y_true: Any, y_pred: Any) -> Any:
    error = op("Sub", *alike(y_true, y_pred))
    return reduce_mean(error + op("Softplus", -2 * error) - math.log(2), -1)


@_loss("Poisson", "")
def poisson(y_true: Any, y_pred: Any) -> Any:
    y_true, y_pred = alike(y_true, y_pred)
    return reduce_mean(y_pred - y_true * op("Log", y_pred + EPSILON), -1)


@_loss("KLDivergence", "kld KLD kullback_leibler_divergence")
def kl_divergence(y_true: Any, y_pred: Any) -> Any:
    y_true, y_pred = (clip_by_value(each, EPSILON, 1) for each in alike(y_true, y_pred))
    return reduce_sum(y_true * op("Log", y_true / y_pred), -1)


@_loss("CosineSimilarity", "", "axis")
def cosine_similarity(y_true: Any, y_pred: Any, axis: int = -1) -> Any:
    return -reduce_sum(op("Mul", *(l2_normalize(each, axis) for each in alike(y_true, y_pred))), axis)


def _margins(y_true: Any, y_pred: Any) -> Any:
    """Labels that are all 0 or 1 stand for -1 and 1."""
    y_true, y_pred = alike(y_true, y_pred)
    is_binary = op("Equal", reduce_max(abs(y_true * (1 - y_true))), 0)
    return op("Relu", 1 - op("SelectV2", is_binary, 2 * y_true - 1, y_true) * y_pred)


@_loss("Hinge", "")
def hinge(y_true: Any, y_pred: Any) -> Any:
    return reduce_mean(_margins(y_true, y_pred), -1)


@_loss("SquaredHinge", "")
def squared_hinge(y_true: Any, y_pred: Any) -> Any:
    return reduce_mean(op("Square", _margins(y_true, y_pred)), -1)


def _logits_of(outputs: Any, are_logits: bool) -> Any:
    """None for chances that did not come from one of Keras's activations."""
    return outputs.logits if hasattr(outputs, "logits") else outputs if are_logits else None


def _bounded(chances: Any) -> Any:
    return clip_by_value(chances, EPSILON, 1 - EPSILON)


@_loss("BinaryCrossentropy", "bce", "from_logits", "label_smoothing", "axis")
def binary_crossentropy(y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: float = 0.0,
                        axis: int = -1) -> Any:
    labels, outputs = alike(y_true, y_pred)
    labels, logits = smoothed(labels, label_smoothing, 2), _logits_of(outputs, from_logits)
    return reduce_mean(-log_likelihood(labels, _bounded(outputs), 0) if logits is None else
                       nn.sigmoid_cross_entropy(labels, logits), axis)


@_loss("CategoricalCrossentropy", "", "from_logits", "label_smoothing")
def categorical_crossentropy(y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: float = 0.0) -> Any:
    labels, outputs = alike(y_true, y_pred)
    outputs.shape.assert_is_compatible_with(labels.shape)
    labels, logits = smoothed(labels, label_smoothing), _logits_of(outputs, from_logits)
    if logits is not None:
        return nn.softmax_cross_entropy(labels, logits)
    return -reduce_sum(labels * op("Log", _bounded(outputs / reduce_sum(outputs, -1, True))), -1)


def class_numbers(y_true: Any, scores: Any) -> Any:
    return cast(squeezed_to_fit(y_true, scores.shape.rank and scores.shape.rank - 1), dtypes.int64)


@_loss("SparseCategoricalCrossentropy", "", "from_logits")
def sparse_categorical_crossentropy(y_true: Any, y_pred: Any, from_logits: bool = False) -> Any:
    scores = convert_to_tensor(y_pred)
    logits = _logits_of(scores, from_logits)
    return nn.sparse_softmax_cross_entropy(class_numbers(y_true, scores),
                                           op("Log", _bounded(scores)) if logits is None else logits)
