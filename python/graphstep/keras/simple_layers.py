"""Dense and Embedding, and the layers without weights."""
from __future__ import annotations

import functools
import math
import operator
from typing import Any, Callable

from ..api import arrays, random
from ..api.creation import shape_input
from ..api.linalg import matmul
from ..api.math import cast, l2_normalize, reduce_sum
from ..api.wrappers import snake_case
from ..core import dtypes
from ..core.exports import publish
from ..core.ops import convert_to_tensor, op
from ..core.shapes import TensorShape
from ..layers.basic import by_phase
from ..layers.layer import depth_of
from ..training.optimizers import own_variable
from . import activations
from .layer import Layer, refuse_mask
from .state import chosen_seed, named, published


def weight_options(options: dict[str, Any], part: str, initializer: Any) -> dict[str, Any]:
    """Takes those such as `kernel_initializer` out of a layer's options, as the arguments of add_weight."""
    return {"name": part, "initializer": named("initializers", options.pop(f"{part}_initializer", None) or initializer),
            **{kind: options.pop(f"{part}_{kind}", None) for kind in ("regularizer", "constraint")}}


@published("layers")
class Dense(Layer):
    supports_masking = True

    def __init__(self, units: int, activation: Any = None, use_bias: bool = True, kernel_initializer: Any = None,
                 **options: Any) -> None:
        self._kernel = weight_options(options, "kernel", kernel_initializer or "glorot_uniform")
        self._bias = weight_options(options, "bias", "zeros")
        super().__init__(**options)
        self.units, self.activation, self.use_bias = units, named("activations", activation or "linear"), use_bias

    def kernel_shape(self, depth: int) -> list[int]:
        return [depth, self.units]

    def product(self, inputs: Any) -> Any:
        if arrays.rank_of(inputs) < 2:
            raise ValueError(f"The layer '{self.name}' needs a batch of inputs, but their shape is {inputs.shape}.")
        return matmul(inputs, self.kernel)

    def build(self, input_shape: Any) -> None:
        self.kernel = self.add_weight(self.kernel_shape(depth_of(TensorShape(input_shape))), **self._kernel)
        self.bias = self.add_weight([self.units], **self._bias) if self.use_bias else None

    def call(self, inputs: Any) -> Any:
        result = self.product(cast(inputs, self.dtype))
        return self.activation(op("BiasAdd", result, self.bias) if self.use_bias else result)


@published("layers")
class Embedding(Layer):
    def __init__(self, input_dim: int, output_dim: int, embeddings_initializer: Any = "uniform", *,
                 mask_zero: bool = False, weights: Any = None, input_length: Any = None, **options: Any) -> None:
        self._embeddings = weight_options(options, "embeddings", embeddings_initializer)
        super().__init__(autocast=False, **options)
        self.input_dim, self.output_dim, self.mask_zero = input_dim, output_dim, mask_zero
        if weights is not None:
            self.build(None)
            self.set_weights(weights if isinstance(weights, list) else [weights])

    def build(self, input_shape: Any = None) -> None:
        if not self.built:
            self.embeddings = self.add_weight([self.input_dim, self.output_dim], **self._embeddings)

    def call(self, inputs: Any) -> Any:
        return arrays.gather(self.embeddings, inputs if inputs.dtype is dtypes.int64 else cast(inputs, dtypes.int32))

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return op("NotEqual", convert_to_tensor(inputs), 0) if self.mask_zero else None


@published("layers")
class Masking(Layer):
    def __init__(self, mask_value: float = 0.0, **options: Any) -> None:
        super().__init__(**options)
        self.mask_value = mask_value

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return op("Any", op("NotEqual", cast(inputs, self.dtype), self.mask_value), -1)

    def call(self, inputs: Any) -> Any:
        return cast(inputs, self.dtype) * cast(self.compute_mask(inputs), self.dtype)[..., None]


@published("layers")
class PReLU(Layer):
    supports_masking = True

    def __init__(self, alpha_initializer: Any = "zeros", *, shared_axes: Any = (), **options: Any) -> None:
        self._alpha, self._shared = weight_options(options, "alpha", alpha_initializer), shared_axes or ()
        super().__init__(**options)

    def build(self, input_shape: Any) -> None:
        shape = [1 if axis in self._shared else size for axis, size in enumerate(input_shape)]
        self.alpha = self.add_weight(shape[1:], **self._alpha)

    def call(self, inputs: Any) -> Any:
        return op("Relu", inputs) - self.alpha * op("Relu", -inputs)


class Noise:
    """Keras's stream of seeds, which a traced function also steps through."""

    def __init__(self, seed: int | None) -> None:
        self._state = own_variable("seed_generator_state", [chosen_seed(seed), 0])

    def draw(self, kind: str, shape: Any, dtype: Any) -> Any:
        seed = op("Identity", self._state.assign_add([0, 1])) - [0, 1]
        return random.STATELESS[kind](shape_input(shape), dtype=dtype, seed=seed)

    def dropped(self, inputs: Any, rate: float, shape: Any = None) -> Any:
        sizes = arrays.sizes_of(inputs)
        sizes = [own if size is None else size for own, size in zip(sizes, shape or sizes)]
        return op("SelectV2", self.draw("uniform", sizes, inputs.dtype) >= rate, inputs / (1 - rate), 0)


@published("layers")
class Dropout(Layer):
    supports_masking = True

    def __init__(self, rate: float, noise_shape: Any = None, seed: int | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.rate, self.noise_shape, self._noise = rate, noise_shape, Noise(seed) if rate else None

    def call(self, inputs: Any, training: Any = False) -> Any:
        noise: Any = self._noise
        return by_phase(training, lambda: noise.dropped(inputs, self.rate, self.noise_shape), lambda: inputs) \
            if noise else inputs


@published("layers")
class GaussianNoise(Layer):
    supports_masking = True

    def __init__(self, stddev: float, seed: int | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.stddev, self._noise = stddev, Noise(seed)

    def call(self, inputs: Any, training: Any = False) -> Any:
        return by_phase(training, lambda: inputs + self.stddev * self._noise.draw(
            "normal", arrays.sizes_of(inputs), inputs.dtype), lambda: inputs)


def formula_layer(name: str, formula: Callable[..., Any], *aliases: str, **members: Any) -> Any:
    """A layer that calls `formula` on its inputs, and on the arguments that it was made with."""
    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        common = {key: kwargs.pop(key) for key in ("name", "dtype", "trainable", "input_shape") if key in kwargs}
        Layer.__init__(self, **common)
        self.call = lambda inputs: formula(inputs, *args, **kwargs)
    return published("layers", *aliases)(type(name, (Layer,), {"__init__": __init__, **members}))


def _flattened(inputs: Any) -> Any:
    batch, *sizes = arrays.sizes_of(inputs)
    return op("Reshape", inputs, [batch, math.prod(sizes)])


def _reshaped(inputs: Any, target_shape: Any) -> Any:
    batch, *sizes = arrays.sizes_of(inputs)
    rest = math.prod(sizes) // -math.prod(target_shape) if -1 in target_shape else None
    return op("Reshape", inputs, [batch, *(rest if size == -1 else size for size in target_shape)])


def _dot(inputs: Any, axes: Any, normalize: bool = False) -> Any:
    pairs = zip(inputs, [axes] * 2 if isinstance(axes, int) else axes, strict=True)
    x, y = (arrays.moved_axis(l2_normalize(each, axis) if normalize else each, axis, -1) for each, axis in pairs)
    if arrays.rank_of(x) == arrays.rank_of(y) == 2:
        return reduce_sum(x * y, -1, True)
    free = ["".join(letters[:arrays.rank_of(each) - 2]) for each, letters in ((x, "cdef"), (y, "ghij"))]
    return op("Einsum", [x, y], equation=f"b{free[0]}z,b{free[1]}z->b{''.join(free)}")


_stepwise = functools.partial(formula_layer, supports_masking=True)
_stepwise("Activation", lambda x, activation: named("activations", activation)(x))
_stepwise("ReLU", lambda x, max_value=None, negative_slope=0.0, threshold=0.0:
          activations.relu(x, negative_slope, max_value, threshold))
_stepwise("LeakyReLU", lambda x, negative_slope=0.3, alpha=None:
          op("LeakyRelu", x, alpha=negative_slope if alpha is None else alpha))
_stepwise("ELU", activations.elu)
_stepwise("Identity", activations.linear)
formula_layer("Softmax", activations.softmax, compute_mask=refuse_mask)
formula_layer("Lambda", lambda x, function, output_shape=None, arguments=None: function(x, **(arguments or {})))
formula_layer("Flatten", _flattened)
formula_layer("Reshape", _reshaped)
formula_layer("Permute", lambda x, dims: arrays.transpose(x, [0, *dims]))
formula_layer("RepeatVector", lambda x, n: op("Tile", x[:, None], [1, n, 1]))
_stepwise("Rescaling", lambda x, scale, offset=0.0: cast(x, dtypes.float32) * scale + offset)
_stepwise("UnitNormalization", lambda x, axis=-1: l2_normalize(x, axis))


def _merge(name: str, formula: Callable[..., Any]) -> None:
    kind = formula_layer(name, formula, compute_mask=refuse_mask)
    publish(lambda inputs, *args, **kwargs: kind(*args, **kwargs)(inputs), f"keras.layers.{snake_case(name)}")


for _name, _join in {"Add": operator.add, "Subtract": operator.sub, "Multiply": operator.mul,
                     "Maximum": functools.partial(op, "Maximum"), "Minimum": functools.partial(op, "Minimum")}.items():
    _merge(_name, functools.partial(functools.reduce, _join))
_merge("Average", lambda inputs: functools.reduce(operator.add, inputs) / len(inputs))
_merge("Concatenate", lambda inputs, axis=-1: op("ConcatV2", inputs, axis, name="concat"))
_merge("Dot", _dot)


def _spatial_dropout(rank: int) -> None:
    def __init__(self: Dropout, rate: float, **options: Any) -> None:
        Dropout.__init__(self, rate, [None, *[1] * rank, None], **options)
    published("layers")(type(f"SpatialDropout{rank}D", (Dropout,), {"__init__": __init__}))


for _rank in (1, 2, 3):
    _spatial_dropout(_rank)
