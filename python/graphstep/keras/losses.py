"""Keras's losses and regularizers."""
from __future__ import annotations

from typing import Any, Callable

from ..api import nn
from ..api.math import cast, clip_by_value, reduce_mean, reduce_sum
from ..core import dtypes
from ..core.exports import export, publish
from ..core.ops import convert_to_tensor, op
from ..training.losses import huber, log_likelihood, smoothed, squeezed_to_fit

EPSILON = 1e-7
publish(lambda: EPSILON, "keras.backend.epsilon")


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


def alike(y_true: Any, y_pred: Any) -> tuple[Any, Any]:
    """In one dtype. Where just one is a column, the other becomes one."""
    y_pred = convert_to_tensor(y_pred)
    y_pred = y_pred if y_pred.dtype.is_floating else cast(y_pred, dtypes.float32)
    y_true = cast(y_true, y_pred.dtype)
    return _as_column(y_true, y_pred), _as_column(y_pred, y_true)


@export("keras.losses.Loss", v2="losses.Loss")
class Loss:
    def __init__(self, reduction: str | None = Reduction.AUTO, name: str | None = None) -> None:
        self.reduction, self.name = reduction, name

    def call(self, y_true: Any, y_pred: Any) -> Any:
        raise NotImplementedError

    def __call__(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        losses = self.call(y_true, y_pred)
        losses = losses if sample_weight is None else losses * fitted_weights(sample_weight, losses)
        return losses if self.reduction in (None, Reduction.NONE) else \
            reduce_sum(losses) if self.reduction == Reduction.SUM else reduce_mean(losses)


def _loss(class_name: str, function_names: str, *parameters: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Publishes the loss of each example as a function, and as a class that takes `parameters` first."""
    def register(function: Callable[..., Any]) -> Callable[..., Any]:
        class Wrapped(Loss):
            def __init__(self, *args: Any, **options: Any) -> None:
                options |= dict(zip([*parameters, "reduction", "name"], args))
                super().__init__(options.pop("reduction", Reduction.AUTO), options.pop("name", None))
                self._options = options

            def call(self, y_true: Any, y_pred: Any) -> Any:
                return function(y_true, y_pred, **self._options)

        for name in [class_name, *function_names.split()]:
            export(f"keras.losses.{name}", v2=f"losses.{name}")(Wrapped if name == class_name else function)
        return function
    return register


@_loss("MeanSquaredError", "mean_squared_error mse MSE")
def mean_squared_error(y_true: Any, y_pred: Any) -> Any:
    return reduce_mean(op("SquaredDifference", *alike(y_true, y_pred)), -1)


@_loss("MeanAbsoluteError", "mean_absolute_error mae MAE")
def mean_absolute_error(y_true: Any, y_pred: Any) -> Any:
    return reduce_mean(abs(op("Sub", *alike(y_true, y_pred))), -1)


@_loss("Huber", "huber", "delta")
def _huber(y_true: Any, y_pred: Any, delta: float = 1.0) -> Any:
    return reduce_mean(huber(op("Sub", *alike(y_true, y_pred)), delta), -1)


@_loss("BinaryCrossentropy", "binary_crossentropy", "from_logits", "label_smoothing")
def _binary(y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: float = 0.0) -> Any:
    labels, outputs = alike(y_true, y_pred)
    labels = smoothed(labels, label_smoothing, 2)
    return reduce_mean(nn.sigmoid_cross_entropy(labels, outputs) if from_logits else
                       -log_likelihood(labels, clip_by_value(outputs, EPSILON, 1 - EPSILON), EPSILON), -1)


@_loss("CategoricalCrossentropy", "categorical_crossentropy", "from_logits", "label_smoothing")
def _categorical(y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: float = 0.0) -> Any:
    labels, outputs = alike(y_true, y_pred)
    outputs.shape.assert_is_compatible_with(labels.shape)
    labels = smoothed(labels, label_smoothing)
    if from_logits:
        return nn.softmax_cross_entropy(labels, outputs)
    chances = clip_by_value(outputs / reduce_sum(outputs, -1, True), EPSILON, 1 - EPSILON)
    return -reduce_sum(labels * op("Log", chances), -1)


def class_numbers(y_true: Any, scores: Any) -> Any:
    return cast(squeezed_to_fit(y_true, scores.shape.rank and scores.shape.rank - 1), dtypes.int64)


@_loss("SparseCategoricalCrossentropy", "sparse_categorical_crossentropy", "from_logits")
def _sparse(y_true: Any, y_pred: Any, from_logits: bool = False) -> Any:
    scores = convert_to_tensor(y_pred)
    logits = scores if from_logits else op("Log", clip_by_value(scores, EPSILON, 1 - EPSILON))
    return nn.sparse_softmax_cross_entropy(class_numbers(y_true, scores), logits)


def _regularizer(l1: float, l2: float) -> Callable[[Any], Any]:
    return lambda x: op("AddN", [factor * reduce_sum(op(size, x)) for factor, size in ((l1, "Abs"), (l2, "Square"))])


publish(lambda l1=0.01: _regularizer(l1, 0), "keras.regularizers.l1 keras.regularizers.L1")
publish(lambda l2=0.01: _regularizer(0, l2), "keras.regularizers.l2 keras.regularizers.L2")
publish(lambda l1=0.01, l2=0.01: _regularizer(l1, l2), "keras.regularizers.l1_l2")
publish(lambda scale, scope=None: _regularizer(scale, 0), "contrib.layers.l1_regularizer", [1])
publish(lambda scale, scope=None: _regularizer(0, scale / 2), "contrib.layers.l2_regularizer", [1])
