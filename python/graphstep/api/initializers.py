"""First values for variables."""
from __future__ import annotations

import functools
import math
from typing import Any

from ..core import dtypes
from ..core.exports import export
from . import creation, random


def _both(name: str, *v1_names: str) -> Any:
    """Publishes an initializer under its class's name in Keras, and its old ones."""
    def register(value: Any) -> Any:
        title = name.title().replace("_", "")
        export(f"initializers.{name} initializers.{title} keras.initializers.{name} keras.initializers.{title}",
               v1=" ".join([f"{name}_initializer", *v1_names]))(value)
        return value
    return register


class Initializer:
    def __call__(self, shape: Any, dtype: Any = None, partition_info: Any = None) -> Any:
        return self.make(list(shape), dtypes.as_dtype(dtype or dtypes.float32))

    def make(self, shape: list[int], dtype: dtypes.DType) -> Any:
        raise NotImplementedError


@export("zeros_initializer")
@_both("zeros")
class Zeros(Initializer):
    def __init__(self, dtype: Any = None) -> None:
        pass

    def make(self, shape: list[int], dtype: dtypes.DType) -> Any:
        return creation.zeros(shape, dtype)


@export("ones_initializer")
@_both("ones")
class Ones(Zeros):
    def make(self, shape: list[int], dtype: dtypes.DType) -> Any:
        return creation.ones(shape, dtype)


@export("constant_initializer")
@_both("constant")
class Constant(Initializer):
    def __init__(self, value: Any = 0, dtype: Any = None) -> None:
        self.value = value

    def make(self, shape: list[int], dtype: dtypes.DType) -> Any:
        return creation.constant(self.value, dtype, shape)


@export("random_normal_initializer")
@_both("random_normal")
class RandomNormal(Initializer):
    draw = staticmethod(random.normal)

    def __init__(self, mean: float = 0.0, stddev: float = 0.05, seed: int | None = None, dtype: Any = None) -> None:
        self.mean, self.stddev, self.seed = mean, stddev, seed

    def make(self, shape: list[int], dtype: dtypes.DType) -> Any:
        return self.draw(shape, self.mean, self.stddev, dtype, self.seed)


@_both("truncated_normal")
class TruncatedNormal(RandomNormal):
    draw = staticmethod(random.truncated_normal)


@export("random_uniform_initializer")
@_both("random_uniform")
class RandomUniform(Initializer):
    def __init__(self, minval: Any = -0.05, maxval: Any = 0.05, seed: int | None = None, dtype: Any = None) -> None:
        self.minval, self.maxval, self.seed = minval, maxval, seed

    def make(self, shape: list[int], dtype: dtypes.DType) -> Any:
        return random.uniform(shape, self.minval, self.maxval, dtype, self.seed)


def _old_normal(kind: type[RandomNormal], name: str) -> None:
    export(v1=f"{name}_initializer initializers.{name}")(
        lambda mean=0.0, stddev=1.0, seed=None, dtype=None: kind(mean, stddev, seed))


# TensorFlow 1 has other defaults.
_old_normal(RandomNormal, "random_normal")
_old_normal(TruncatedNormal, "truncated_normal")
export(v1="random_uniform_initializer initializers.random_uniform")(
    lambda minval=0, maxval=None, seed=None, dtype=None: RandomUniform(minval, maxval, seed))


@_both("variance_scaling")
class VarianceScaling(Initializer):
    def __init__(self, scale: float = 1.0, mode: str = "fan_in", distribution: str = "truncated_normal",
                 seed: int | None = None, dtype: Any = None) -> None:
        self.scale, self.mode, self.distribution, self.seed = scale, mode, distribution, seed

    def make(self, shape: list[int], dtype: dtypes.DType) -> Any:
        fan_in, fan_out = (size * math.prod(shape[:-2])
                           for size in ([1, 1] + shape * (2 if len(shape) == 1 else 1))[-2:])
        variance = self.scale / max(1, {"fan_in": fan_in, "fan_out": fan_out,
                                        "fan_avg": (fan_in + fan_out) / 2}[self.mode])
        if self.distribution == "uniform":
            return random.uniform(shape, -math.sqrt(3 * variance), math.sqrt(3 * variance), dtype, self.seed)
        if self.distribution == "untruncated_normal":
            return random.normal(shape, 0.0, math.sqrt(variance), dtype, self.seed)
        deviation_after_truncation = 0.87962566103423978
        return random.truncated_normal(shape, 0.0, math.sqrt(variance) / deviation_after_truncation, dtype, self.seed)


GlorotUniform = _both("glorot_uniform")(functools.partial(VarianceScaling, 1.0, "fan_avg", "uniform"))
_both("glorot_normal")(functools.partial(VarianceScaling, 1.0, "fan_avg", "truncated_normal"))
_both("he_uniform")(functools.partial(VarianceScaling, 2.0, "fan_in", "uniform"))
_both("he_normal")(functools.partial(VarianceScaling, 2.0, "fan_in", "truncated_normal"))
export(v1="contrib.layers.xavier_initializer")(
    lambda uniform=True, seed=None: VarianceScaling(1.0, "fan_avg", "uniform" if uniform else "truncated_normal", seed))
