"""Keras's attention layers."""
from __future__ import annotations

import functools
import math
from typing import Any

from ..api import nn
from ..api.linalg import einsum
from ..api.math import cast
from ..core.ops import op
from .layer import Layer, mask_of
from .simple_layers import Dropout, weight_options
from .state import chosen_seed, named, published


def _weights(scores: Any, masks: list[Any], is_causal: bool) -> Any:
    masks = [cast(mask, scores.dtype) for mask in masks]
    masks += [op("MatrixBandPart", op("OnesLike", scores), -1, 0)] if is_causal else []
    return nn.softmax(scores - 1e9 * (1 - math.prod(masks)) if masks else scores)


@published("layers")
class Attention(Layer):
    def __init__(self, use_scale: bool = False, *, dropout: float = 0.0, seed: int | None = None,
                 **options: Any) -> None:
        super().__init__(**options)
        self.use_scale, self._dropout = use_scale, Dropout(dropout, seed=chosen_seed(seed))

    def build(self, input_shape: Any) -> None:
        self.scale = self.add_weight((), "ones", name="scale") if self.use_scale else 1.0

    def _scores(self, query: Any, key: Any) -> Any:
        return einsum("btd,bsd->bts", query, key) * self.scale

    def compute_mask(self, inputs: Any, mask: Any) -> Any:
        return None if mask is None else mask[0]

    def call(self, inputs: Any, mask: Any = None, return_attention_scores: bool = False,
             use_causal_mask: bool = False) -> Any:
        query, value, key = [*inputs, inputs[1]][:3]
        of_query, of_value = (mask or [None, None])[:2]
        weights = _weights(self._scores(query, key), [] if of_value is None else [of_value[:, None]], use_causal_mask)
        output = einsum("bts,bsd->btd", self._dropout(weights), value)
        output = output if of_query is None else output * cast(of_query, output.dtype)[..., None]
        return (output, weights) if return_attention_scores else output


@published("layers")
class AdditiveAttention(Attention):
    def __init__(self, use_scale: bool = True, **options: Any) -> None:
        super().__init__(use_scale, **options)

    def build(self, input_shape: Any) -> None:
        self.scale = self.add_weight(input_shape[1][-1:], name="scale") if self.use_scale else 1.0

    def _scores(self, query: Any, key: Any) -> Any:
        return op("Sum", self.scale * op("Tanh", query[:, :, None] + key[:, None]), -1)


class _Projection(Layer):
    """Contracts the last `summed` axes of its input with a kernel."""

    def __init__(self, summed: int, sizes: list[int], use_bias: bool, options: dict[str, Any], name: str) -> None:
        self._settings = [weight_options(options, "kernel", "glorot_uniform"), weight_options(options, "bias", "zeros")]
        super().__init__(name=name, **options)
        self._summed, self._sizes, self._has_bias = summed, sizes, use_bias

    def build(self, input_shape: Any) -> None:
        summed, options = input_shape[-self._summed:], dict(self._settings[0])
        as_matrix = functools.partial(options.pop("initializer"), [math.prod(summed), math.prod(self._sizes)])
        self.kernel = self.add_weight([*summed, *self._sizes], lambda shape, dtype:
                                      op("Reshape", as_matrix(dtype=dtype), shape), **options)
        self.bias = self.add_weight(self._sizes, **self._settings[1]) if self._has_bias else None

    def call(self, inputs: Any) -> Any:
        result = einsum("btd,dhk->bthk" if self._summed == 1 else "bthk,hkd->btd", inputs, self.kernel)
        return result + self.bias if self._has_bias else result


@published("layers")
class MultiHeadAttention(Layer):
    supports_masking = True

    def __init__(self, num_heads: int, key_dim: int, value_dim: int | None = None, dropout: float = 0.0,
                 use_bias: bool = True, output_shape: int | None = None, *, seed: int | None = None,
                 **options: Any) -> None:
        self._options = {key: options.pop(key) for key in list(options) if key.startswith(("kernel_", "bias_"))}
        super().__init__(**options)
        named("initializers", self._options.get("kernel_initializer", "glorot_uniform"))  # Keras spends a seed here.
        self.num_heads, self.key_dim, self.value_dim = num_heads, key_dim, value_dim or key_dim
        self._has_bias, self._output_size, self._dropout = use_bias, output_shape, Dropout(dropout, seed=seed)

    def build(self, input_shape: Any) -> None:
        self.query_dense, self.key_dense, self.value_dense, self.output_dense = (
            _Projection(3 - len(sizes), sizes, self._has_bias, self._options | {"dtype": self.dtype}, name)
            for name, sizes in {"query": [self.num_heads, self.key_dim], "key": [self.num_heads, self.key_dim],
                                "value": [self.num_heads, self.value_dim],
                                "attention_output": [self._output_size or input_shape[-1]]}.items())

    def call(self, query: Any, value: Any, key: Any = None, *, attention_mask: Any = None,
             return_attention_scores: bool = False, use_causal_mask: bool = False) -> Any:
        scores = einsum("bthk,bshk->bhts", self.query_dense(query) / math.sqrt(self.key_dim),
                        self.key_dense(value if key is None else key))
        masks = [op("ExpandDims", mask_of(each), axis) for each, axis in ((query, 2), (value, 1), (key, 1))
                 if mask_of(each) is not None] + ([] if attention_mask is None else [cast(attention_mask, "bool")])
        weights = _weights(scores, [mask[:, None] if mask.shape.rank == 3 else mask for mask in masks], use_causal_mask)
        output = self.output_dense(einsum("bhts,bshk->bthk", self._dropout(weights), self.value_dense(value)))
        return (output, weights) if return_attention_scores else output
