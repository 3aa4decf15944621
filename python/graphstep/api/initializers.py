"""First values for variables."""
from __future__ import annotations

import functools
import math
from typing import Any

from ..core import dtypes
from ..core.exports import export
from ..core.ops import op
from . import creation, random


class Initializer:
    seed: Any = None
    repeats = False
    """With a seed, it gives the same numbers each time, as in TensorFlow 2."""

    def __call__(self, shape: Any, dtype: Any = None, partition_info: Any = None) -> Any:
        return self.make(list(shape), dtypes.as_dtype(dtype or dtypes.float32))

    def make(self, shape: list[int], dtype: dtypes.DType) -> Any:
        raise NotImplementedError

    def draw(self, kind: str, *args: Any) -> Any:
        if self.repeats and self.seed is not None:
            return random.STATELESS[kind](*args, [self.seed, 0])
        return getattr(random, kind)(*args, self.seed)


@export("zeros_initializer", v1="initializers.zeros")
class Zeros(Initializer):
    def __init__(self, dtype: Any = None) -> None:
        pass

    def make(self, shape: list[int], dtype: dtypes.DType) -> Any:
        return creation.zeros(shape, dtype)


@export("ones_initializer", v1="initializers.ones")
class Ones(Zeros):
    def make(self, shape: list[int], dtype: dtypes.DType) -> Any:
        return creation.ones(shape, dtype)


@export("constant_initializer", v1="initializers.constant")
class Constant(Initializer):
    def __init__(self, value: Any = 0, dtype: Any = None) -> None:
        self.value = value

    def make(self, shape: list[int], dtype: dtypes.DType) -> Any:
        return creation.constant(self.value, dtype, shape)


class RandomNormal(Initializer):
    kind = "normal"

    def __init__(self, mean: float = 0.0, stddev: float = 0.05, seed: int | None = None, dtype: Any = None) -> None:
        self.mean, self.stddev, self.seed = mean, stddev, seed

    def make(self, shape: list[int], dtype: dtypes.DType) -> Any:
        return self.draw(self.kind, shape, self.mean, self.stddev, dtype)


class TruncatedNormal(RandomNormal):
    kind = "truncated_normal"


class RandomUniform(Initializer):
    def __init__(self, minval: Any = -0.05, maxval: Any = 0.05, seed: int | None = None, dtype: Any = None) -> None:
        self.minval, self.maxval, self.seed = minval, maxval, seed

    def make(self, shape: list[int], dtype: dtypes.DType) -> Any:
        return self.draw("uniform", shape, self.minval, self.maxval, dtype)


def _old_normal(kind: type[RandomNormal], name: str) -> None:
    export(v1=f"{name}_initializer initializers.{name}")(
        lambda mean=0.0, stddev=1.0, seed=None, dtype=None: kind(mean, stddev, seed))


for _name, _kind in (("normal", RandomNormal), ("uniform", RandomUniform)):
    export(v2=f"random_{_name}_initializer")(type(_kind.__name__, (_kind,), {"repeats": True}))
# TensorFlow 1 has other defaults.
_old_normal(RandomNormal, "random_normal")
_old_normal(TruncatedNormal, "truncated_normal")
export(v1="random_uniform_initializer initializers.random_uniform")(
    lambda minval=0, maxval=None, seed=None, dtype=None: RandomUniform(minval, maxval, seed))


@export(v1="variance_scaling_initializer initializers.variance_scaling")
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
            return self.draw("uniform", shape, -math.sqrt(3 * variance), math.sqrt(3 * variance), dtype)
        if self.distribution == "untruncated_normal":
            return self.draw("normal", shape, 0.0, math.sqrt(variance), dtype)
        deviation_after_truncation = 0.87962566103423978
        return self.draw("truncated_normal", shape, 0.0, math.sqrt(variance) / deviation_after_truncation, dtype)


SCALINGS = {f"{author}_{kind}": (scale, mode, "uniform" if kind == "uniform" else "truncated_normal")
            for author, scale, mode in (("glorot", 1.0, "fan_avg"), ("he", 2.0, "fan_in"), ("lecun", 1.0, "fan_in"))
            for kind in ("uniform", "normal")}
for _name, _settings in SCALINGS.items():
    export(v1=f"{_name}_initializer initializers.{_name}")(functools.partial(VarianceScaling, *_settings))
GlorotUniform = functools.partial(VarianceScaling, *SCALINGS["glorot_uniform"])
export(v1="contrib.layers.xavier_initializer")(
    lambda uniform=True, seed=None: VarianceScaling(1.0, "fan_avg", "uniform" if uniform else "truncated_normal", seed))


@export(v1="orthogonal_initializer initializers.orthogonal")
class Orthogonal(Initializer):
    def __init__(self, gain: float = 1.0, seed: int | None = None, dtype: Any = None) -> None:
        self.gain, self.seed = gain, seed

    def make(self, shape: list[int], dtype: dtypes.DType) -> Any:
        sizes = [math.prod(shape[:-1]), shape[-1]]
        q, r = op("Qr", self.draw("normal", sorted(sizes, reverse=True), 0.0, 1.0, dtype))
        q = q * op("Sign", op("MatrixDiagPart", r))
        return self.gain * op("Reshape", op("Transpose", q, [1, 0]) if sizes[0] < sizes[1] else q, shape)


@export(v1="initializers.identity")
class Identity(Initializer):
    def __init__(self, gain: float = 1.0, dtype: Any = None) -> None:
        self.gain = gain

    def make(self, shape: list[int], dtype: dtypes.DType) -> Any:
        rows, columns = shape
        return self.gain * creation.eye(rows, columns, dtype=dtype)
