"""The layers that normalise."""
from __future__ import annotations

from typing import Any

import numpy as np

from ..api import nn
from ..api.math import cast
from ..core.ops import op
from ..layers.basic import by_phase
from .layer import Layer, refuse_mask
from .simple_layers import weight_options
from .state import EPSILON, published


class _AlongAxes(Layer):
    """Its weights have a value for each place along `axis`."""
    axis: Any

    def build(self, input_shape: Any) -> None:
        rank = len(input_shape)
        self._axes = sorted(int(axis) % rank for axis in np.ravel(() if self.axis is None else self.axis))
        self._other_axes = [axis for axis in range(rank) if axis not in self._axes]
        self._sizes = [input_shape[axis] for axis in self._axes]
        self._spread = [input_shape[axis] if axis in self._axes else 1 for axis in range(rank)]

    def _aligned(self, weight: Any) -> Any:
        is_last = self._other_axes == list(range(len(self._other_axes)))
        return weight if weight is None or is_last else op("Reshape", weight, self._spread)


@published("layers")
class LayerNormalization(_AlongAxes):
    supports_masking = True

    def __init__(self, axis: Any = -1, epsilon: float = 1e-3, center: bool = True, scale: bool = True,
                 **options: Any) -> None:
        gamma, beta = weight_options(options, "gamma", "ones"), weight_options(options, "beta", "zeros")
        super().__init__(**options)
        self.axis, self.epsilon, self._wanted = axis, epsilon, [gamma if scale else None, beta if center else None]

    def build(self, input_shape: Any) -> None:
        super().build(input_shape)
        self.gamma, self.beta = (how and self.add_weight(self._sizes, **how) for how in self._wanted)

    def _normalized(self, inputs: Any, mean: Any, variance: Any) -> Any:
        return nn.batch_normalization(inputs, mean, variance, self._aligned(self.beta), self._aligned(self.gamma),
                                      self.epsilon)

    def call(self, inputs: Any) -> Any:
        return self._normalized(inputs, *nn.moments(inputs, self._axes, keepdims=True))


@published("layers")
class BatchNormalization(LayerNormalization):
    compute_mask = refuse_mask

    def __init__(self, axis: int = -1, momentum: float = 0.99, epsilon: float = 1e-3, *args: Any,
                 **options: Any) -> None:
        self._moving = [weight_options(options, "moving_mean", "zeros"),
                        weight_options(options, "moving_variance", "ones")]
        super().__init__(axis, epsilon, *args, **options)
        self.momentum = momentum

    def build(self, input_shape: Any) -> None:
        super().build(input_shape)
        self.moving_mean, self.moving_variance = (self.add_weight(self._sizes, trainable=False, **how)
                                                  for how in self._moving)

    def call(self, inputs: Any, training: Any = False) -> Any:
        averages = [self.moving_mean, self.moving_variance]

        def of_batch() -> list[Any]:
            moments = list(nn.moments(inputs, self._other_axes))
            for average, moment in zip(averages, moments):
                average.assign(average * self.momentum + moment * (1 - self.momentum))
            return moments
        moments = by_phase(self.trainable and training, of_batch, lambda: averages)
        return self._normalized(inputs, *map(self._aligned, moments))


@published("layers")
class Normalization(_AlongAxes):
    def __init__(self, axis: Any = -1, mean: Any = None, variance: Any = None, invert: bool = False,
                 **options: Any) -> None:
        super().__init__(**options)
        self.axis, self.invert, self._given = axis, invert, None if mean is None else (mean, variance)

    def build(self, input_shape: Any) -> None:
        if self.built:
            return
        super().build(input_shape)
        self._moments = [self.add_weight(self._sizes, first, trainable=False, name=name)
                         for name, first in (("mean", "zeros"), ("variance", "ones"))]
        if self._given:
            self.set_weights([np.broadcast_to(each, self._sizes) for each in self._given])

    @property
    def mean(self) -> Any:
        return op("Reshape", self._moments[0], self._spread)

    @property
    def variance(self) -> Any:
        return op("Reshape", self._moments[1], self._spread)

    def adapt(self, data: Any) -> None:
        values = np.concatenate(list(data)) if hasattr(data, "element_spec") else np.asarray(data)
        self.build(values.shape)
        self.set_weights([values.mean(tuple(self._other_axes)), values.var(tuple(self._other_axes))])

    def call(self, inputs: Any) -> Any:
        inputs, mean = cast(inputs, self.dtype), self.mean
        spread = op("Maximum", op("Sqrt", self.variance), EPSILON)
        return mean + inputs * spread if self.invert else (inputs - mean) / spread
