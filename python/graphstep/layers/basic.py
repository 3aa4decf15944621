"""TensorFlow 1's layers."""
from __future__ import annotations

import functools
from typing import Any, Callable

from ..api import convolutions, initializers, nn
from ..api.arrays import rank_of, sizes_of
from ..api.linalg import matmul, tensordot
from ..api.math import cast, reduce_prod
from ..api.wrappers import snake_case, wrapper
from ..core.exports import export
from ..core.graph import get_default_graph
from ..core.ops import op
from ..core.scopes import GraphKeys
from ..graphs.control_flow import cond
from .layer import Layer, depth_of, export_layer


def _each_axis(value: Any, rank: int) -> list[int]:
    return [value] * rank if isinstance(value, int) else list(value)


def _check_format(data_format: str) -> None:
    if data_format != "channels_last":
        raise ValueError(f"On a CPU the data format must be channels_last, not {data_format!r}.")


def by_phase(training: Any, in_training: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
    return cond(training, in_training, otherwise) if hasattr(training, "as_tensor") else \
        in_training() if training else otherwise()


class Dense(Layer):
    variable_names = "kernel", "bias"

    def __init__(self, units: int, activation: Any = None, use_bias: bool = True, kernel_initializer: Any = None,
                 bias_initializer: Any = initializers.Zeros, kernel_regularizer: Any = None,
                 bias_regularizer: Any = None, *, kernel_constraint: Any = None, bias_constraint: Any = None,
                 **options: Any) -> None:
        super().__init__(**options)
        self.units, self.activation, self.use_bias = int(units), activation, use_bias
        self._kernel = {"initializer": kernel_initializer, "regularizer": kernel_regularizer,
                        "constraint": kernel_constraint}
        self._bias = {"initializer": bias_initializer, "regularizer": bias_regularizer, "constraint": bias_constraint}

    def _kernel_shape(self, depth: int) -> list[int]:
        return [depth, self.units]

    def _product(self, inputs: Any) -> Any:
        return matmul(inputs, self.kernel) if inputs.shape.rank == 2 else tensordot(inputs, self.kernel, 1)

    def build(self, input_shape: Any) -> None:
        kernel, bias = self.variable_names
        self.kernel = self.add_weight(kernel, self._kernel_shape(depth_of(input_shape)), **self._kernel)
        self.bias = self.add_weight(bias, [self.units], **self._bias) if self.use_bias else None

    def call(self, inputs: Any) -> Any:
        result = self._product(inputs)
        result = op("BiasAdd", result, self.bias) if self.use_bias else result
        return self.activation(result) if self.activation else result


class FullyConnected(Dense):
    variable_names = "weights", "biases"


class Convolution(Dense):
    def __init__(self, rank: int, filters: int, kernel_size: Any, strides: Any = 1, padding: str = "valid",
                 data_format: str = "channels_last", dilation_rate: Any = 1, *args: Any, **options: Any) -> None:
        super().__init__(filters, *args, **options)
        _check_format(data_format)
        self.default_name, self.padding = f"conv{rank}d", padding.upper()
        self.kernel_size, self.strides, self.dilation_rate = (_each_axis(value, rank)
                                                              for value in (kernel_size, strides, dilation_rate))

    def _kernel_shape(self, depth: int) -> list[int]:
        return [*self.kernel_size, depth, self.units]

    def _product(self, inputs: Any) -> Any:
        return convolutions.convolution(inputs, self.kernel, self.strides, self.padding, dilations=self.dilation_rate)


class TransposedConvolution(Convolution):
    def __init__(self, filters: int, kernel_size: Any, strides: Any = 1, padding: str = "valid",
                 data_format: str = "channels_last", *args: Any, **options: Any) -> None:
        super().__init__(2, filters, kernel_size, strides, padding, data_format, 1, *args, **options)
        self.default_name = "conv2d_transpose"

    def _kernel_shape(self, depth: int) -> list[int]:
        return [*self.kernel_size, self.units, depth]

    def _product(self, inputs: Any) -> Any:
        shape = convolutions.grown_shape(inputs, self.kernel_size, self.strides, self.padding, self.units)
        return convolutions.conv2d_transpose(inputs, self.kernel, shape, self.strides, self.padding)


class Pooling(Layer):
    def __init__(self, default_name: str, pool: Callable[..., Any], pool_size: Any, strides: Any,
                 padding: str = "valid", data_format: str = "channels_last", name: str | None = None) -> None:
        super().__init__(name=name)
        _check_format(data_format)
        self.default_name, self._pool = default_name, lambda inputs: pool(inputs, pool_size, strides, padding)

    def call(self, inputs: Any) -> Any:
        return self._pool(inputs)


class Flatten(Layer):
    def __init__(self, name: str | None = None) -> None:
        super().__init__(name=name)

    def call(self, inputs: Any) -> Any:
        return op("Reshape", inputs, [-1, inputs.shape[1:].num_elements() or reduce_prod(sizes_of(inputs)[1:])])


class Dropout(Layer):
    def __init__(self, rate: Any = 0.5, noise_shape: Any = None, seed: int | None = None,
                 name: str | None = None) -> None:
        super().__init__(name=name)
        self._settings = rate, noise_shape, seed

    def call(self, inputs: Any, training: Any = False) -> Any:
        return by_phase(training, lambda: nn.dropout(inputs, *self._settings), lambda: op("Identity", inputs))


class BatchNormalization(Layer):
    def __init__(self, axis: int = -1, momentum: Any = 0.99, epsilon: float = 1e-3, center: bool = True,
                 scale: bool = True, beta_initializer: Any = initializers.Zeros,
                 gamma_initializer: Any = initializers.Ones, moving_mean_initializer: Any = initializers.Zeros,
                 moving_variance_initializer: Any = initializers.Ones, beta_regularizer: Any = None,
                 gamma_regularizer: Any = None, *, fused: bool | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.axis, self.momentum, self.epsilon, self.fused = axis, momentum, epsilon, fused
        self.updates: list[Any] = []
        self._wanted = {"gamma": scale and (gamma_initializer, gamma_regularizer),
                        "beta": center and (beta_initializer, beta_regularizer),
                        "moving_mean": (moving_mean_initializer, None, False),
                        "moving_variance": (moving_variance_initializer, None, False)}

    def build(self, input_shape: Any) -> None:
        shape = [depth_of(input_shape[self.axis:][:1])]
        self.gamma, self.beta, self.moving_mean, self.moving_variance = (
            self.add_weight(name, shape, None, *how) if how else None for name, how in self._wanted.items())

    def call(self, inputs: Any, training: Any = False) -> Any:
        rank = rank_of(inputs)
        axis = self.axis % rank

        def of_batch() -> list[Any]:
            mean, variance = nn.moments(inputs, [other for other in range(rank) if other != axis])
            if rank != 4 or axis not in (1, 3) or self.fused is False:
                return [mean, variance, variance]
            # TensorFlow's fused op, which it takes for pictures, averages the unbiased variance.
            count = cast(op("Size", inputs) // op("Size", mean), inputs.dtype)
            return [mean, variance, variance * count / op("Maximum", count - 1, 1)]

        mean, variance, kept_variance = by_phase(
            training, of_batch, lambda: [self.moving_mean, self.moving_variance, self.moving_variance])
        if hasattr(training, "as_tensor") or training:
            for average, value in ((self.moving_mean, mean), (self.moving_variance, kept_variance)):
                self.updates.append(average.assign_sub((average - value) * (1 - self.momentum), name="AssignMovingAvg"))
                get_default_graph().add_to_collection(GraphKeys.UPDATE_OPS, self.updates[-1])
        parts = [part if part is None or axis == rank - 1 else op("Reshape", part, [-1] + [1] * (rank - 1 - axis))
                 for part in (mean, variance, self.beta, self.gamma)]
        return nn.batch_normalization(inputs, parts[0], parts[1], parts[2], parts[3], self.epsilon)


for _kind in (Dense, Flatten, Dropout, BatchNormalization):
    export_layer(_kind, _kind.__name__, snake_case(_kind.__name__))
export_layer(TransposedConvolution, "Conv2DTranspose", "conv2d_transpose")
for _rank in (1, 2, 3):
    export_layer(functools.partial(Convolution, _rank), f"Conv{_rank}D", f"conv{_rank}d")
    for _name, _pool in ((f"max_pooling{_rank}d", convolutions.max_pool),
                         (f"average_pooling{_rank}d", convolutions.avg_pool)):
        export_layer(functools.partial(Pooling, _name, _pool), _name.title().replace("_", ""), _name)
export(v1="contrib.layers.flatten")(lambda inputs, scope=None: Flatten(scope)(inputs))


export(v1="contrib.layers.fully_connected")(
    lambda inputs, num_outputs, activation_fn=wrapper("Relu"), *, weights_initializer=None, weights_regularizer=None,
    biases_initializer=initializers.Zeros, scope=None, reuse=None: FullyConnected(
        num_outputs, activation_fn, biases_initializer is not None, weights_initializer, biases_initializer,
        weights_regularizer, name=scope, reuse=reuse)(inputs))
