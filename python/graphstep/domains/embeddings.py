"""Embeddings, and the losses that sample among their many classes."""
from __future__ import annotations

from typing import Any

from ..core import dtypes
from ..core.exports import export, respell
from ..core.ops import convert_to_tensor, op
from ..core.scopes import name_scope
from ..api import nn
from ..api.arrays import gather, rank_of
from ..api.linalg import matmul
from ..api.math import cast, clip_by_norm, reduce_sum
from ..api.random import seeds


@export("nn.embedding_lookup")
def embedding_lookup(params: Any, ids: Any, max_norm: Any = None, name: str | None = None) -> Any:
    if isinstance(params, (list, tuple)) and hasattr(params[0], "shape"):
        if len(params) > 1:
            raise ValueError("GraphStep has no embeddings in several shards. Join them with tf.concat.")
        params = params[0]
    with name_scope(name, "embedding_lookup", [params, ids]) as scope:
        ids = convert_to_tensor(ids, name="ids")
        rows = op("Identity", gather(params, ids, name=scope))
    return rows if max_norm is None else clip_by_norm(rows, max_norm, list(range(rank_of(ids), rank_of(rows))))


respell("nn.embedding_lookup", "params ids -partition_strategy name -validate_indices max_norm")


def _sampled_logits(weights: Any, biases: Any, labels: Any, inputs: Any, num_sampled: int, num_classes: int,
                    num_true: int, sampled_values: Any, removes_hits: bool, seed: int | None) -> tuple[Any, Any]:
    """The targets and the scores of the true classes, followed by those of the sampled ones."""
    labels = op("Reshape", cast(labels, dtypes.int64), [-1, num_true])
    sampled, true_counts, sampled_counts = (op("StopGradient", each) for each in sampled_values or op(
        "LogUniformCandidateSampler", labels, num_true=num_true, num_sampled=num_sampled, unique=True,
        range_max=num_classes, **seeds(seed)))
    sampled = cast(sampled, dtypes.int64)
    true = reduce_sum(op("ExpandDims", inputs, 1) * gather(weights, labels), -1) + gather(biases, labels)
    others = matmul(inputs, gather(weights, sampled), transpose_b=True) + gather(biases, sampled)
    if removes_hits:
        is_hit = op("Any", op("Equal", labels[..., None], sampled), 1)
        others += cast(is_hit, others.dtype) * dtypes.float32.min
    return (op("ConcatV2", [op("OnesLike", true) / num_true, op("ZerosLike", others)], 1),
            op("ConcatV2", [true - op("Log", true_counts), others - op("Log", sampled_counts)], 1))


@export("nn.nce_loss")
def nce_loss(weights: Any, biases: Any, labels: Any, inputs: Any, num_sampled: int, num_classes: int, num_true: int = 1,
             sampled_values: Any = None, remove_accidental_hits: bool = False, *, name: str = "nce_loss") -> Any:
    with name_scope(name):
        return reduce_sum(nn.sigmoid_cross_entropy(*_sampled_logits(
            weights, biases, labels, inputs, num_sampled, num_classes, num_true, sampled_values,
            remove_accidental_hits, None)), 1)


@export("nn.sampled_softmax_loss")
def sampled_softmax_loss(weights: Any, biases: Any, labels: Any, inputs: Any, num_sampled: int, num_classes: int,
                         num_true: int = 1, sampled_values: Any = None, remove_accidental_hits: bool = True, *,
                         seed: int | None = None, name: str = "sampled_softmax_loss") -> Any:
    with name_scope(name):
        return nn.softmax_cross_entropy(*_sampled_logits(weights, biases, labels, inputs, num_sampled, num_classes,
                                                         num_true, sampled_values, remove_accidental_hits, seed))
