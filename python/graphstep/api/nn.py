"""The parts of neural networks: activations, losses and normalisation."""
from __future__ import annotations

import math
from typing import Any, Callable

from ..core import dtypes
from ..core.arrays import to_array
from ..core.exports import export
from ..core.ops import convert_to_tensor, dtype_within, holds_tensor, op
from ..core.scopes import name_scope
from . import random
from .arrays import moved_axis, sizes_of, squeeze
from .linalg import matmul
from .math import cast, reduce_mean, reduce_sum


def _along_axis(op_type: str, paths: str) -> Callable[..., Any]:
    def apply(logits: Any, axis: int | None = None, name: str | None = None, dim: int = -1) -> Any:
        axis = dim if axis is None else axis
        if axis == -1:
            return op(op_type, logits, name=name)
        return moved_axis(op(op_type, moved_axis(convert_to_tensor(logits), axis, -1), name=name), -1, axis)
    return export(paths)(apply)


softmax = _along_axis("Softmax", "nn.softmax math.softmax")
_along_axis("LogSoftmax", "nn.log_softmax math.log_softmax")


@export("nn.leaky_relu")
def leaky_relu(features: Any, alpha: float = 0.2, name: str | None = None) -> Any:
    is_whole = (dtype_within(features) or dtypes.as_dtype(to_array(features).dtype)).is_integer
    return op("LeakyRelu", cast(features, dtypes.float32) if is_whole else features, alpha=alpha, name=name)


@export("nn.silu nn.swish")
def silu(features: Any, beta: float = 1.0) -> Any:
    features = convert_to_tensor(features)
    return features * op("Sigmoid", features if beta == 1 else beta * features)


@export("nn.gelu")
def gelu(features: Any, approximate: bool = False, name: str | None = None) -> Any:
    with name_scope(name, "Gelu", [features]):
        x = convert_to_tensor(features)
        curve = op("Tanh", math.sqrt(2 / math.pi) * (x + 0.044715 * x ** 3)) if approximate else op("Erf",
                                                                                                    x / math.sqrt(2))
        return 0.5 * x * (1.0 + curve)


@export(v2="nn.dropout")
def dropout(x: Any, rate: Any, noise_shape: Any = None, seed: int | None = None, name: str | None = None) -> Any:
    if not holds_tensor(rate) and not 0 <= rate < 1:
        raise ValueError(f"`rate` must be a scalar tensor or a float in the range [0, 1). Received: rate={rate}")
    with name_scope(name, "dropout", [x]):
        x = convert_to_tensor(x)
        if not holds_tensor(rate) and rate == 0:
            random.seeds(seed)
            return x
        noise = random.uniform(op("Shape", x) if noise_shape is None else noise_shape, dtype=x.dtype, seed=seed)
        kept = op("SelectV2", noise >= rate, x / (1 - rate), 0)
        kept.set_shape(x.shape)
        return kept


@export(v1="nn.dropout")
def dropout_v1(x: Any, keep_prob: Any = None, noise_shape: Any = None, seed: int | None = None, name: str | None = None,
               rate: Any = None) -> Any:
    return dropout(x, 1 - keep_prob if rate is None else rate, noise_shape, seed, name)


def _per_example(op_type: str, logits: Any, labels: Any, label_shape: Callable[[Any], list[Any]], name: str) -> Any:
    """The ops take matrices, so other ranks are flattened around them."""
    if logits.shape.rank in (2, None):
        return op(op_type, logits, labels, name=name)[0]
    *leading, classes = sizes_of(logits)
    losses = op(op_type, op("Reshape", logits, [-1, classes]), op("Reshape", labels, label_shape(classes)),
                name=name)[0]
    return op("Reshape", losses, leading)


@export(v1="nn.softmax_cross_entropy_with_logits_v2", v2="nn.softmax_cross_entropy_with_logits")
def softmax_cross_entropy(labels: Any, logits: Any, axis: int | None = -1, name: str | None = None) -> Any:
    with name_scope(name, "softmax_cross_entropy_with_logits", [logits, labels]) as scope:
        logits = convert_to_tensor(logits)
        labels = cast(labels, logits.dtype)
        if axis not in (-1, None):
            logits, labels = (moved_axis(tensor, axis or 0, -1) for tensor in (logits, labels))
        return _per_example("SoftmaxCrossEntropyWithLogits", logits, labels, lambda classes: [-1, classes], scope)


@export(v1="nn.softmax_cross_entropy_with_logits")
def softmax_cross_entropy_v1(*, labels: Any, logits: Any, dim: int = -1, name: str | None = None) -> Any:
    return softmax_cross_entropy(op("StopGradient", labels), logits, dim, name)


@export("nn.sparse_softmax_cross_entropy_with_logits")
def sparse_softmax_cross_entropy(labels: Any, logits: Any, name: str | None = None) -> Any:
    op_type = "SparseSoftmaxCrossEntropyWithLogits"
    with name_scope(name, op_type, [logits, labels]):
        return _per_example(op_type, convert_to_tensor(logits), labels, lambda _: [-1], op_type)


def _paired(logits: Any, labels: Any) -> tuple[Any, Any]:
    logits = convert_to_tensor(logits, name="logits")
    labels = convert_to_tensor(labels, logits.dtype, name="labels")
    if not logits.shape.is_compatible_with(labels.shape):
        raise ValueError(f"`logits` and `labels` must have the same shape, received ({logits.shape} vs "
                         f"{labels.shape}).")
    return logits, labels


@export("nn.sigmoid_cross_entropy_with_logits")
def sigmoid_cross_entropy(labels: Any, logits: Any, name: str | None = None) -> Any:
    with name_scope(name, "logistic_loss", [logits, labels]) as scope:
        logits, labels = _paired(logits, labels)
        # Each sign has its own formula, so that a small loss is not the difference of two large terms.
        return op("SelectV2", logits >= 0, op("Softplus", -logits) + logits * (1 - labels),
                  op("Softplus", logits) - logits * labels, name=scope)


@export("nn.weighted_cross_entropy_with_logits")
def weighted_cross_entropy(labels: Any, logits: Any, pos_weight: Any, name: str | None = None) -> Any:
    with name_scope(name, "logistic_loss", [logits, labels]):
        logits, labels = _paired(logits, labels)
        return labels * pos_weight * op("Softplus", -logits) + (1 - labels) * op("Softplus", logits)


@export("nn.in_top_k math.in_top_k")
def in_top_k(targets: Any, predictions: Any, k: Any, name: str | None = None) -> Any:
    return op("InTopKV2", predictions, targets, k, name=name)


@export("nn.moments")
def moments(x: Any, axes: Any, shift: Any = None, keepdims: bool = False, name: str | None = None,
            keep_dims: bool = False) -> tuple[Any, Any]:
    with name_scope(name, "moments", [x]):
        x = convert_to_tensor(x)
        mean = reduce_mean(x, axes, True, "mean")
        variance = reduce_mean(op("SquaredDifference", x, op("StopGradient", mean)), axes, True, "variance")
        return (mean, variance) if keepdims or keep_dims else (squeeze(mean, axes), squeeze(variance, axes))


@export("nn.batch_normalization")
def batch_normalization(x: Any, mean: Any, variance: Any, offset: Any, scale: Any, variance_epsilon: Any,
                        name: str | None = None) -> Any:
    with name_scope(name, "batchnorm", [x, mean, variance]):
        factor = op("Rsqrt", convert_to_tensor(variance, dtype_within(x)) + variance_epsilon)
        factor = factor if scale is None else factor * scale
        return x * factor + (-(mean * factor) if offset is None else offset - mean * factor)


@export(v1="nn.xw_plus_b")
def xw_plus_b(x: Any, weights: Any, biases: Any, name: str | None = None) -> Any:
    with name_scope(name, "xw_plus_b", [x, weights, biases]) as scope:
        return op("BiasAdd", matmul(x, weights), biases, name=scope)


@export(v1="nn.relu_layer")
def relu_layer(x: Any, weights: Any, biases: Any, name: str | None = None) -> Any:
    with name_scope(name, "relu_layer", [x, weights, biases]) as scope:
        return op("Relu", op("BiasAdd", matmul(x, weights), biases), name=scope)


@export("nn.crelu")
def crelu(features: Any, axis: int = -1, name: str | None = None) -> Any:
    with name_scope(name, "CRelu", [features]):
        return op("Relu", op("ConcatV2", [features, op("Neg", features)], axis))


@export("nn.zero_fraction math.zero_fraction")
def zero_fraction(value: Any, name: str | None = None) -> Any:
    return reduce_mean(cast(op("Equal", value, op("ZerosLike", value)), dtypes.float32), name=name)


@export("nn.log_poisson_loss")
def log_poisson_loss(targets: Any, log_input: Any, compute_full_loss: bool = False, name: str | None = None) -> Any:
    with name_scope(name, "log_poisson_loss", [log_input, targets]):
        log_input = convert_to_tensor(log_input)
        targets = convert_to_tensor(targets, log_input.dtype)
        loss = op("Exp", log_input) - log_input * targets
        if not compute_full_loss:
            return loss
        stirling = targets * op("Log", targets) - targets + 0.5 * op("Log", 2 * math.pi * targets)
        return loss + op("SelectV2", targets > 1, stirling, 0)


@export("nn.compute_average_loss")
def compute_average_loss(per_example_loss: Any, sample_weight: Any = None, global_batch_size: Any = None) -> Any:
    losses = convert_to_tensor(per_example_loss)
    count = sizes_of(losses)[0] if global_batch_size is None else global_batch_size
    return reduce_sum(losses if sample_weight is None else losses * sample_weight) / cast(count, losses.dtype)


@export(v1="nn.fused_batch_norm")
def fused_batch_norm(x: Any, scale: Any, offset: Any, mean: Any = None, variance: Any = None, epsilon: float = 0.001,
                     data_format: str = "NHWC", is_training: bool = True, name: str | None = None) -> Any:
    return tuple(op("FusedBatchNormV3", x, scale, offset, *([] if each is None else each for each in (mean, variance)),
                    epsilon=epsilon, data_format=data_format, is_training=is_training, name=name)[:3])
