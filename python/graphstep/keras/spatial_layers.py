"""The layers that slide a window over one, two or three axes, with channels last."""
from __future__ import annotations

from typing import Any

import numpy as np

from ..api import arrays, convolutions
from ..api.math import cast, reduce_max, reduce_mean, reduce_sum
from ..core.ops import op
from ..domains.image import resize
from .layer import mask_of
from .simple_layers import Dense, formula_layer, weight_options
from .state import published


def _each_axis(value: Any, rank: int) -> tuple[int, ...]:
    return tuple(map(int, np.broadcast_to(value, rank)))


def _check_format(data_format: str | None) -> None:
    if data_format not in (None, "channels_last"):
        raise ValueError(f"On a CPU the data format must be channels_last, not {data_format!r}.")


class _Convolution(Dense):
    rank: int
    supports_masking = False

    def __init__(self, filters: int, kernel_size: Any, strides: Any = 1, padding: str = "valid",
                 data_format: str | None = None, dilation_rate: Any = 1, *, groups: int = 1, **options: Any) -> None:
        super().__init__(filters, **options)
        _check_format(data_format)
        self.filters, self.padding, self.groups = filters, padding.lower(), groups
        self.kernel_size, self.strides, self.dilation_rate = (_each_axis(value, self.rank)
                                                              for value in (kernel_size, strides, dilation_rate))

    def kernel_shape(self, depth: int) -> list[int]:
        return [*self.kernel_size, depth // self.groups, self.filters]

    def product(self, inputs: Any) -> Any:
        padding = self.padding
        if padding == "causal":
            inputs = op("Pad", inputs, [[0, 0], [self.dilation_rate[0] * (self.kernel_size[0] - 1), 0], [0, 0]])
            padding = "valid"
        inputs.shape.assert_has_rank(self.rank + 2)
        return convolutions.convolution(inputs, self.kernel, self.strides, padding, dilations=self.dilation_rate)


class _Transposed(_Convolution):
    def kernel_shape(self, depth: int) -> list[int]:
        return [*self.kernel_size, self.filters, depth]

    def product(self, inputs: Any) -> Any:
        windows = [(size - 1) * rate + 1 for size, rate in zip(self.kernel_size, self.dilation_rate)]
        shape = convolutions.grown_shape(inputs, windows, self.strides, self.padding, self.filters)
        return convolutions.conv_transpose(inputs, self.kernel, shape, self.strides, self.padding,
                                           dilations=self.dilation_rate)


@published("layers")
class DepthwiseConv2D(_Convolution):
    rank = 2

    def __init__(self, kernel_size: Any, strides: Any = 1, padding: str = "valid", depth_multiplier: int = 1,
                 **options: Any) -> None:
        super().__init__(0, kernel_size, strides, padding,
                         **{key.replace("depthwise_", "kernel_"): value for key, value in options.items()})
        self.depth_multiplier = depth_multiplier

    def kernel_shape(self, depth: int) -> list[int]:
        self.units = self.filters or depth * self.depth_multiplier
        return [*self.kernel_size, depth, self.depth_multiplier]

    def product(self, inputs: Any) -> Any:
        return convolutions.depthwise_conv2d(inputs, self.kernel, self.strides, self.padding, None, self.dilation_rate)


@published("layers")
class SeparableConv2D(DepthwiseConv2D):
    def __init__(self, filters: int, kernel_size: Any, strides: Any = 1, padding: str = "valid",
                 **options: Any) -> None:
        own = {key: options.pop(key) for key in list(options) if key.startswith("pointwise_")}
        super().__init__(kernel_size, strides, padding, **options)
        self._kernel["name"] = "depthwise_kernel"
        self._pointwise = weight_options(own, "pointwise", "glorot_uniform")
        self._pointwise["name"] = "pointwise_kernel"
        self.filters = filters

    def build(self, input_shape: Any) -> None:
        self.kernel = self.depthwise_kernel = self.add_weight(self.kernel_shape(input_shape[-1]), **self._kernel)
        self.pointwise_kernel = self.add_weight([1, 1, input_shape[-1] * self.depth_multiplier, self.filters],
                                                **self._pointwise)
        self.bias = self.add_weight([self.filters], **self._bias) if self.use_bias else None

    def product(self, inputs: Any) -> Any:
        return convolutions.conv2d(super().product(inputs), self.pointwise_kernel)


def _margins(amounts: Any, rank: int) -> list[list[int]]:
    """Before and after each axis, from one number, one for each axis, or a pair for each."""
    per_axis = [amounts] * rank if isinstance(amounts, int) or rank == 1 else amounts
    return [list(_each_axis(amount, 2)) for amount in per_axis]


def _add_layers(rank: int) -> None:
    def pooling(pool: Any) -> Any:
        def formula(x: Any, pool_size: Any = 2, strides: Any = None, padding: str = "valid",
                    data_format: str | None = None) -> Any:
            _check_format(data_format)
            return pool(x, _each_axis(pool_size, rank), _each_axis(strides or pool_size, rank), padding)
        return formula

    def global_pooling(reduce: Any) -> Any:
        def formula(x: Any, *, keepdims: bool = False) -> Any:
            if reduce is reduce_mean and rank == 1 and mask_of(x) is not None:
                weights = cast(mask_of(x), x.dtype)[..., None]
                return reduce_sum(x * weights, 1, keepdims) / reduce_sum(weights, 1, keepdims)
            return reduce(x, list(range(1, rank + 1)), keepdims)
        return formula

    def cropped(x: Any, cropping: Any) -> Any:
        return x[(slice(None), *(slice(before, -after or None) for before, after in _margins(cropping, rank)))]

    def upsampled(x: Any, size: Any = 2, *, interpolation: str = "nearest") -> Any:
        factors = _each_axis(size, rank)
        if interpolation != "nearest":
            return resize(x, [own * factor for own, factor in zip(arrays.sizes_of(x)[1:], factors)], interpolation)
        for axis, factor in enumerate(factors, 1):
            sizes = arrays.sizes_of(x)
            sizes[axis] *= factor
            x = op("Reshape", op("Pack", [x] * factor, axis=axis + 1), sizes)
        return x

    published("layers", f"Convolution{rank}D")(type(f"Conv{rank}D", (_Convolution,), {"rank": rank}))
    published("layers")(type(f"Conv{rank}DTranspose", (_Transposed,), {"rank": rank}))
    for long, short, pool, reduce in (("Max", "Max", convolutions.max_pool, reduce_max),
                                      ("Average", "Avg", convolutions.avg_pool, reduce_mean)):
        formula_layer(f"{long}Pooling{rank}D", pooling(pool), f"{short}Pool{rank}D")
        formula_layer(f"Global{long}Pooling{rank}D", global_pooling(reduce), f"Global{short}Pool{rank}D")
    formula_layer(f"ZeroPadding{rank}D", lambda x, padding=1: op("Pad", x, [[0, 0], *_margins(padding, rank), [0, 0]]))
    formula_layer(f"Cropping{rank}D", cropped)
    formula_layer(f"UpSampling{rank}D", upsampled)


for _rank in (1, 2, 3):
    _add_layers(_rank)
formula_layer("Resizing", lambda x, height, width, interpolation="bilinear": resize(x, [height, width], interpolation))
