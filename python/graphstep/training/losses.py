"""TensorFlow 1's tf.losses."""
from __future__ import annotations

from typing import Any, Callable

from ..api import nn
from ..api.arrays import sizes_of
from ..api.math import cast, count_nonzero, reduce_sum
from ..core import dtypes
from ..core.exports import export
from ..core.graph import get_default_graph
from ..core.ops import convert_to_tensor, op
from ..core.scopes import GraphKeys, name_scope


@export(v1="losses.Reduction")
class Reduction:
    NONE = "none"
    SUM = "weighted_sum"
    MEAN = "weighted_mean"
    SUM_OVER_BATCH_SIZE = "weighted_sum_over_batch_size"
    SUM_BY_NONZERO_WEIGHTS = SUM_OVER_NONZERO_WEIGHTS = "weighted_sum_by_nonzero_weights"


_DIVISORS: dict[str, Callable[[Any], Any]] = {
    Reduction.MEAN: reduce_sum, Reduction.SUM_OVER_BATCH_SIZE: lambda weights: op("Size", weights),
    Reduction.SUM_BY_NONZERO_WEIGHTS: count_nonzero}


def spread_weights(weights: Any, values: Any) -> Any:
    weights = cast(1.0 if weights is None else weights, values.dtype)
    if weights.shape.rank and values.shape.rank not in (None, weights.shape.rank):
        raise ValueError(f"The weights must be a scalar or have the rank of the values, but their shapes are "
                         f"{weights.shape} and {values.shape}.")
    return op("BroadcastTo", weights, op("Shape", values))


def squeezed_to_fit(tensor: Any, rank: int | None) -> Any:
    """Without a last axis of size 1 that it has too many."""
    tensor = convert_to_tensor(tensor)
    is_column = rank is not None and tensor.shape.rank == rank + 1 and tensor.shape.sizes[-1] in (1, None)
    return op("Squeeze", tensor, squeeze_dims=[-1]) if is_column else tensor


@export(v1="losses.add_loss")
def add_loss(loss: Any, loss_collection: Any = GraphKeys.LOSSES) -> None:
    if loss_collection:
        get_default_graph().add_to_collection(loss_collection, loss)


@export(v1="losses.compute_weighted_loss")
def _weighted(losses: Any, weights: Any = 1.0, scope: str | None = None, loss_collection: Any = GraphKeys.LOSSES,
              reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS) -> Any:
    if reduction not in (Reduction.NONE, Reduction.SUM, *_DIVISORS):
        raise ValueError(f"Invalid Reduction Key {reduction}.")
    with name_scope(scope, "weighted_loss", [losses]):
        losses = convert_to_tensor(losses)
        weights = spread_weights(weights, losses)
        loss = losses * weights if reduction == Reduction.NONE else reduce_sum(losses * weights)
        if reduction in _DIVISORS:
            loss = op("DivNoNan", loss, cast(_DIVISORS[reduction](weights), loss.dtype), name="value")
    add_loss(loss, loss_collection)
    return loss


def _reduced(default_name: str, each: Callable[[Any, Any], Any], labels: Any, outputs: Any, weights: Any,
             scope: str | None = None, *args: Any, **kwargs: Any) -> Any:
    """`each` takes the labels and outputs in one dtype."""
    with name_scope(scope, default_name, [labels, outputs]) as opened:
        outputs = convert_to_tensor(outputs)
        outputs = outputs if "entropy" in default_name else cast(outputs, dtypes.float32)
        labels = cast(labels, outputs.dtype)
        outputs.shape.assert_is_compatible_with(labels.shape)
        return _weighted(each(labels, outputs), weights, opened, *args, **kwargs)


def huber(errors: Any, delta: Any) -> Any:
    bounded = op("Minimum", abs(errors), delta)
    return 0.5 * bounded * bounded + delta * (abs(errors) - bounded)


def log_likelihood(labels: Any, chances: Any, epsilon: float) -> Any:
    return labels * op("Log", chances + epsilon) + (1 - labels) * op("Log", 1 - chances + epsilon)


@export(v1="losses.mean_squared_error")
def mean_squared_error(labels: Any, predictions: Any, weights: Any = 1.0, *args: Any, **kwargs: Any) -> Any:
    return _reduced("mean_squared_error", lambda y, x: op("SquaredDifference", x, y), labels, predictions, weights,
                    *args, **kwargs)


@export(v1="losses.absolute_difference")
def absolute_difference(labels: Any, predictions: Any, weights: Any = 1.0, *args: Any, **kwargs: Any) -> Any:
    return _reduced("absolute_difference", lambda y, x: abs(x - y), labels, predictions, weights, *args, **kwargs)


@export(v1="losses.hinge_loss")
def hinge_loss(labels: Any, logits: Any, weights: Any = 1.0, *args: Any, **kwargs: Any) -> Any:
    return _reduced("hinge_loss", lambda y, x: op("Relu", 1 - (2 * y - 1) * x), labels, logits, weights, *args,
                    **kwargs)


@export(v1="losses.huber_loss")
def huber_loss(labels: Any, predictions: Any, weights: Any = 1.0, delta: float = 1.0, *args: Any, **kwargs: Any) -> Any:
    return _reduced("huber_loss", lambda y, x: huber(x - y, delta), labels, predictions, weights, *args, **kwargs)


@export(v1="losses.log_loss")
def log_loss(labels: Any, predictions: Any, weights: Any = 1.0, epsilon: float = 1e-7, *args: Any,
             **kwargs: Any) -> Any:
    return _reduced("log_loss", lambda y, x: -log_likelihood(y, x, epsilon), labels, predictions, weights, *args,
                    **kwargs)


@export(v1="losses.cosine_distance")
def cosine_distance(labels: Any, predictions: Any, axis: int, weights: Any = 1.0, *args: Any, **kwargs: Any) -> Any:
    return _reduced("cosine_distance_loss", lambda y, x: 1 - reduce_sum(x * y, axis, True), labels, predictions,
                    weights, *args, **kwargs)


def smoothed(labels: Any, smoothing: float, classes: Any = None) -> Any:
    if not smoothing:
        return labels
    return labels * (1 - smoothing) + smoothing / cast(classes or sizes_of(labels)[-1], labels.dtype)


@export(v1="losses.sigmoid_cross_entropy")
def sigmoid_cross_entropy(multi_class_labels: Any, logits: Any, weights: Any = 1.0, label_smoothing: float = 0,
                          *args: Any, **kwargs: Any) -> Any:
    return _reduced("sigmoid_cross_entropy_loss",
                    lambda y, x: nn.sigmoid_cross_entropy(smoothed(y, label_smoothing, 2), x, "xentropy"),
                    multi_class_labels, logits, weights, *args, **kwargs)


@export(v1="losses.softmax_cross_entropy")
def softmax_cross_entropy(onehot_labels: Any, logits: Any, weights: Any = 1.0, label_smoothing: float = 0, *args: Any,
                          **kwargs: Any) -> Any:
    def each(labels: Any, scores: Any) -> Any:
        return nn.softmax_cross_entropy_v1(labels=smoothed(labels, label_smoothing), logits=scores, name="xentropy")
    return _reduced("softmax_cross_entropy_loss", each, onehot_labels, logits, weights, *args, **kwargs)


@export(v1="losses.sparse_softmax_cross_entropy")
def sparse_softmax_cross_entropy(labels: Any, logits: Any, weights: Any = 1.0, scope: str | None = None, *args: Any,
                                 **kwargs: Any) -> Any:
    with name_scope(scope, "sparse_softmax_cross_entropy_loss", [labels, logits]) as opened:
        logits = convert_to_tensor(logits)
        rank = logits.shape.rank and logits.shape.rank - 1
        losses = nn.sparse_softmax_cross_entropy(squeezed_to_fit(labels, rank), logits, "xentropy")
        return _weighted(losses, squeezed_to_fit(weights, rank), opened, *args, **kwargs)


@export(v1="losses.get_losses")
def get_losses(scope: str | None = None, loss_collection: Any = GraphKeys.LOSSES) -> list[Any]:
    return get_default_graph().get_collection(loss_collection, scope)


@export(v1="losses.get_regularization_losses")
def get_regularization_losses(scope: str | None = None) -> list[Any]:
    return get_losses(scope, GraphKeys.REGULARIZATION_LOSSES)


@export(v1="losses.get_regularization_loss")
def get_regularization_loss(scope: str | None = None, name: str = "total_regularization_loss") -> Any:
    return op("AddN", get_regularization_losses(scope) or [0.0], name=name)


@export(v1="losses.get_total_loss")
def get_total_loss(add_regularization_losses: bool = True, name: str = "total_loss", scope: str | None = None) -> Any:
    return op("AddN", get_losses(scope) + get_regularization_losses(scope) * add_regularization_losses, name=name)
