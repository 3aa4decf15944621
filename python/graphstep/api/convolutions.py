"""Convolutions and pooling, over one, two or three axes."""
from __future__ import annotations

from typing import Any, Callable

import numpy as np

from ..core.exports import export
from ..core.ops import convert_to_tensor, op
from ..core.scopes import name_scope
from .arrays import rank_of, sizes_of
from .wrappers import wrap


def _has_channels_first(data_format: str | None) -> bool:
    return bool(data_format) and str(data_format)[1] == "C"


def _per_axis(value: Any, data_format: str | None, spatial_axes: int = 2) -> list[int]:
    """A number for each axis, from one for them all or one for each spatial axis."""
    numbers = [int(number) for number in np.ravel(1 if value is None else value)]
    if len(numbers) == spatial_axes + 2:
        return numbers
    numbers *= spatial_axes // len(numbers)
    return [1, 1, *numbers] if _has_channels_first(data_format) else [1, *numbers, 1]


def _window(axes: int, padding: Any, data_format: str | None, **per_axis: Any) -> dict[str, Any]:
    pads: dict[str, Any] = {"padding": padding.upper()} if isinstance(padding, str) else \
        {"padding": "EXPLICIT", "explicit_paddings": np.ravel(padding)}
    return {"data_format": data_format, **pads,
            **{name: _per_axis(value, data_format, axes) for name, value in per_axis.items()}}


def _convolution(op_type: str, path: str, axes: int = 2) -> Callable[..., Any]:
    def convolve(input: Any, filters: Any = None, strides: Any = 1, padding: Any = "VALID",
                 data_format: str | None = None, dilations: Any = None, name: str | None = None,
                 filter: Any = None) -> Any:
        return op(op_type, input, filter if filters is None else filters, name=name,
                  **_window(axes, padding, data_format, strides=strides, dilations=dilations))
    return export(path)(convolve)


def _transposed(op_type: str, path: str, axes: int) -> Callable[..., Any]:
    def convolve(input: Any, filters: Any, output_shape: Any, strides: Any, padding: Any = "SAME",
                 data_format: str | None = None, dilations: Any = None, name: str | None = None) -> Any:
        return op(op_type, output_shape, filters, input, name=name or path,
                  **_window(axes, padding, data_format, strides=strides, dilations=dilations))
    return export(f"nn.{path}")(convolve)


conv2d, conv3d = _convolution("Conv2D", "nn.conv2d"), _convolution("Conv3D", "nn.conv3d", 3)
depthwise_conv2d = _convolution("DepthwiseConv2dNative", "nn.depthwise_conv2d")
conv2d_transpose = _transposed("Conv2DBackpropInput", "conv2d_transpose", 2)
conv3d_transpose = _transposed("Conv3DBackpropInputV2", "conv3d_transpose", 3)
export("nn.atrous_conv2d")(lambda value, filters, rate, padding, name=None:
                           conv2d(value, filters, 1, padding, dilations=rate, name=name))
_with_argmax = wrap("MaxPoolWithArgmax", "", v1="nn.max_pool_with_argmax")
export(v2="nn.max_pool_with_argmax")(lambda input, ksize, strides, padding, **options: _with_argmax(
    input, _per_axis(ksize, None), _per_axis(strides, None), padding, **options))


def _as_picture(input: Any, data_format: str | None, apply: Callable[..., Any], *per_axis: Any) -> Any:
    """Gives `apply` a sequence as a picture of one row, and the numbers for its axis as pairs."""
    if _has_channels_first(data_format):
        raise ValueError(f"On a CPU the data format must be NWC, not {data_format!r}.")
    pairs = [[1, _per_axis(value, None, 1)[1]] for value in per_axis]
    return op("Squeeze", apply(op("ExpandDims", input, 1), *pairs), squeeze_dims=[1])


@export("nn.conv1d")
def conv1d(input: Any, filters: Any, stride: Any, padding: str, data_format: str | None = None, dilations: Any = None,
           name: str | None = None) -> Any:
    with name_scope(name, "conv1d", [input, filters]) as scope:
        return _as_picture(input, data_format, lambda image, strides, rates: conv2d(
            image, op("ExpandDims", convert_to_tensor(filters, image.dtype), 0), strides, padding, None, rates, scope),
            stride, dilations)


@export("nn.conv1d_transpose")
def conv1d_transpose(input: Any, filters: Any, output_shape: Any, strides: Any, padding: str = "SAME",
                     data_format: str | None = None, dilations: Any = None, name: str | None = None) -> Any:
    with name_scope(name, "conv1d_transpose", [input, filters]) as scope:
        shape = [output_shape[0], 1, output_shape[1], output_shape[2]]
        return _as_picture(input, data_format, lambda image, steps, rates: conv2d_transpose(
            image, op("ExpandDims", filters, 0), shape, steps, padding, None, rates, scope), strides, dilations)


def _for_rank(input: Any, functions: list[Callable[..., Any]]) -> Callable[..., Any]:
    input = input if hasattr(input, "as_tensor") else np.asarray(input)
    if not 3 <= len(input.shape) <= 5:
        raise ValueError(f"The input must have a batch, one to three axes and channels, but has shape {input.shape}.")
    return functions[len(input.shape) - 3]


@export("nn.convolution")
def convolution(input: Any, filters: Any, strides: Any = None, padding: str = "VALID", data_format: str | None = None,
                dilations: Any = None, name: str | None = None) -> Any:
    return _for_rank(input, [conv1d, conv2d, conv3d])(input, filters, strides, padding, data_format, dilations, name)


@export("nn.conv_transpose")
def conv_transpose(input: Any, *args: Any, **kwargs: Any) -> Any:
    return _for_rank(input, [conv1d_transpose, conv2d_transpose, conv3d_transpose])(input, *args, **kwargs)


def grown_shape(input: Any, windows: Any, strides: Any, padding: str, channels: int) -> list[Any]:
    """That of a transposed convolution's result."""
    batch, *sizes, _ = sizes_of(input)
    return [batch, *(size * stride + (max(window - stride, 0) if padding.upper() == "VALID" else 0)
                     for size, stride, window in zip(sizes, strides, windows)), channels]


@export("nn.separable_conv2d")
def separable_conv2d(input: Any, depthwise_filter: Any, pointwise_filter: Any, strides: Any, padding: Any,
                     data_format: str | None = None, dilations: Any = None, name: str | None = None) -> Any:
    with name_scope(name, "separable_conv2d", [input]) as scope:
        depthwise = depthwise_conv2d(input, depthwise_filter, strides, padding, data_format, dilations, "depthwise")
        return conv2d(depthwise, pointwise_filter, data_format=data_format, name=scope)


def _pooling(op_type: str, path: str) -> Callable[..., Any]:
    """Publishes the function for any number of axes, and under a name for each."""
    def pool(input: Any = None, ksize: Any = None, strides: Any = None, padding: Any = "VALID",
             data_format: str | None = None, name: str | None = None, value: Any = None) -> Any:
        input = value if input is None else input
        input = input if hasattr(input, "as_tensor") else convert_to_tensor(input)
        axes = 2 if input.shape.rank is None else rank_of(input) - 2
        if axes == 1:
            return _as_picture(input, data_format, lambda image, sizes, steps:
                               pool(image, sizes, steps, padding, name=name), ksize, strides)
        return op(op_type + "3D" * (axes == 3), input, name=name,
                  **_window(axes, padding, data_format, strides=strides, ksize=ksize))
    return export(f"{path} {path}1d {path}2d {path}3d", v1=f"{path}_v2")(pool)


max_pool, avg_pool = _pooling("MaxPool", "nn.max_pool"), _pooling("AvgPool", "nn.avg_pool")
export(v2="nn.pool")(lambda input, window_shape, pooling_type, strides=None, padding="VALID", name=None:
                     {"MAX": max_pool, "AVG": avg_pool}[pooling_type](input, window_shape, strides, padding, name=name))
