"""Keras's variables, with their initializers, regularizers and constraints."""
from __future__ import annotations

import functools
from typing import Any, Callable

from ..api import initializers
from ..api.math import clip_by_value, reduce_sum
from ..api.wrappers import snake_case
from ..core import dtypes
from ..core.exports import export, publish
from ..core.graph import outermost_root
from ..core.ops import op
from ..core.scopes import init_scope, name_scope
from ..core.variables import ResourceVariable
from ..training.optimizers import own_variable
from .state import EPSILON, chosen_seed, named, published


@export("keras.Variable")
class Variable(ResourceVariable):
    def __init__(self, initializer: Any, shape: Any = None, dtype: Any = None, trainable: bool = True, *,
                 name: str = "variable") -> None:
        first = functools.partial(_first_value, initializer, shape, dtype) if shape is not None else initializer
        super().__init__(first, trainable, name=name, dtype=dtype)
        self.path, self.name, self.regularizer = name, name.rpartition("/")[2], None

    def __repr__(self) -> str:
        value = f", value={self.numpy()}" if hasattr(self.as_tensor(), "array") else ""
        return f"<Variable path={self.path}, shape={self.shape}, dtype={self.dtype.name}{value}>"


def _first_value(initializer: Any, shape: Any, dtype: Any) -> Any:
    return named("initializers", initializer)(tuple(shape), dtype=dtypes.as_dtype(dtype or dtypes.float32))


def new_weight(path: str, shape: Any, initializer: Any, dtype: Any, trainable: bool) -> Any:
    if outermost_root() is None:
        with init_scope(), name_scope(None):
            return Variable(initializer, shape, dtype, trainable, name=path)
    variable = own_variable(path, lambda: _first_value(initializer, shape, dtype), trainable=trainable)
    variable.path, variable.regularizer = path, None
    return variable


class _Seeded(initializers.Initializer):
    repeats = True

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.seed = chosen_seed(self.seed)


def _publish_initializer(name: str, *bases: type, **members: Any) -> None:
    published("initializers", snake_case(name))(type(name, bases, members))


published("initializers")(initializers.Initializer)
for _kind in (initializers.Zeros, initializers.Ones, initializers.Constant, initializers.Identity):
    _publish_initializer(_kind.__name__, _kind)
for _random in (initializers.RandomNormal, initializers.TruncatedNormal, initializers.RandomUniform,
                initializers.VarianceScaling, initializers.Orthogonal):
    _publish_initializer(_random.__name__, _Seeded, _random)
for _name, _settings in initializers.SCALINGS.items():
    _publish_initializer(_name.title().replace("_", ""), _Seeded, initializers.VarianceScaling,
                         __init__=functools.partialmethod(_Seeded.__init__, *_settings))
for _name in ("normal", "uniform"):
    publish(type(_name, (_Seeded, getattr(initializers, f"Random{_name.title()}")), {}), f"keras.initializers.{_name}")


@published("regularizers")
class Regularizer:
    def __call__(self, x: Any) -> Any:
        raise NotImplementedError


@published("regularizers", "l1_l2")
class L1L2(Regularizer):
    def __init__(self, l1: float = 0.0, l2: float = 0.0) -> None:
        self.l1, self.l2 = l1, l2

    def __call__(self, x: Any) -> Any:
        return self.l1 * reduce_sum(op("Abs", x)) + self.l2 * reduce_sum(op("Square", x))


@published("regularizers", "l1")
class L1(L1L2):
    def __init__(self, l1: float = 0.01) -> None:
        super().__init__(l1, 0)


@published("regularizers", "l2")
class L2(L1L2):
    def __init__(self, l2: float = 0.01) -> None:
        super().__init__(0, l2)


publish(lambda scale, scope=None: L1(scale), "contrib.layers.l1_regularizer", [1])
publish(lambda scale, scope=None: L2(scale / 2), "contrib.layers.l2_regularizer", [1])


@published("constraints")
class Constraint:
    def __call__(self, w: Any) -> Any:
        return w


@published("constraints", "non_neg")
class NonNeg(Constraint):
    def __call__(self, w: Any) -> Any:
        return op("Relu", w)


def _rescaled(w: Any, axis: Any, wanted: Callable[[Any], Any]) -> Any:
    norms = op("Sqrt", reduce_sum(op("Square", w), axis, True))
    return w * (wanted(norms) / (EPSILON + norms))


@published("constraints", "max_norm")
class MaxNorm(Constraint):
    def __init__(self, max_value: float = 2, axis: Any = 0) -> None:
        self.max_value, self.axis = max_value, axis

    def __call__(self, w: Any) -> Any:
        return _rescaled(w, self.axis, lambda norms: clip_by_value(norms, 0, self.max_value))


@published("constraints", "unit_norm")
class UnitNorm(Constraint):
    def __init__(self, axis: Any = 0) -> None:
        self.axis = axis

    def __call__(self, w: Any) -> Any:
        return _rescaled(w, self.axis, lambda norms: 1.0)
