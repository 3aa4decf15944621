"""Convolutions and pooling."""
from __future__ import annotations

from typing import Any, Callable

import numpy as np

from ..core.exports import export
from ..core.ops import convert_to_tensor, op
from ..core.scopes import name_scope
from .arrays import rank_of


def _per_axis(value: Any, data_format: str | None, spatial_axes: int = 2) -> list[int]:
    """A number for each axis, from one for them all or one for each spatial axis."""
    numbers = [int(number) for number in np.ravel(1 if value is None else value)]
    if len(numbers) == spatial_axes + 2:
        return numbers
    numbers *= spatial_axes // len(numbers)
    return [1, 1, *numbers] if data_format and data_format[1] == "C" else [1, *numbers, 1]


def _window(strides: Any, padding: Any, data_format: str | None) -> dict[str, Any]:
    pads: dict[str, Any] = {"padding": padding.upper()} if isinstance(padding, str) else \
        {"padding": "EXPLICIT", "explicit_paddings": np.ravel(padding)}
    return {"strides": _per_axis(strides, data_format), "data_format": data_format, **pads}


def _convolution(op_type: str, path: str) -> Callable[..., Any]:
    def convolve(input: Any, filters: Any = None, strides: Any = 1, padding: Any = "VALID",
                 data_format: str | None = None,
                 dilations: Any = None, name: str | None = None, filter: Any = None,
                 use_cudnn_on_gpu: bool = True) -> Any:
        return op(op_type, input, filter if filters is None else filters, dilations=_per_axis(dilations, data_format),
                  name=name, **_window(strides, padding, data_format))
    return export(path)(convolve)


conv2d = _convolution("Conv2D", "nn.conv2d")
depthwise_conv2d = _convolution("DepthwiseConv2dNative", "nn.depthwise_conv2d")


@export("nn.conv1d")
def conv1d(input: Any, filters: Any, stride: Any, padding: str, *, dilations: Any = None,
           name: str | None = None) -> Any:
    with name_scope(name, "conv1d", [input, filters]) as scope:
        image = op("ExpandDims", input, 1)
        wide = conv2d(image, op("ExpandDims", convert_to_tensor(filters, image.dtype), 0),
                      [1, _per_axis(stride, None, 1)[1]],
                      padding, dilations=[1, _per_axis(dilations, None, 1)[1]], name=scope)
        return op("Squeeze", wide, squeeze_dims=[1])


@export("nn.convolution")
def convolution(input: Any, filters: Any, strides: Any = None, padding: str = "VALID", *, dilations: Any = None,
                name: str | None = None) -> Any:
    input = convert_to_tensor(input)
    if rank_of(input) not in (3, 4):
        raise ValueError(f"GraphStep convolves over one or two axes, but the input has the shape {input.shape}.")
    convolve: Any = conv1d if rank_of(input) == 3 else conv2d
    return convolve(input, filters, strides, padding, dilations=dilations, name=name)


export(v1="nn.convolution")(lambda input, filter, padding, strides=None, dilation_rate=None, name=None:
                            convolution(input, filter, strides, padding, dilations=dilation_rate, name=name))


@export("nn.separable_conv2d")
def separable_conv2d(input: Any, depthwise_filter: Any, pointwise_filter: Any, strides: Any, padding: Any, *,
                     name: str | None = None) -> Any:
    with name_scope(name, "separable_conv2d", [input]) as scope:
        return conv2d(depthwise_conv2d(input, depthwise_filter, strides, padding, name="depthwise"), pointwise_filter,
                      name=scope)


@export("nn.conv2d_transpose")
def conv2d_transpose(input: Any, filters: Any, output_shape: Any, strides: Any, padding: Any = "SAME",
                     data_format: str | None = None, dilations: Any = None, name: str | None = None) -> Any:
    return op("Conv2DBackpropInput", output_shape, filters, input, dilations=_per_axis(dilations, data_format),
              name=name or "conv2d_transpose", **_window(strides, padding, data_format))


def _pooling(op_type: str, path: str) -> Callable[..., Any]:
    def pool(input: Any = None, ksize: Any = None, strides: Any = None, padding: Any = "VALID",
             data_format: str | None = None, name: str | None = None, value: Any = None) -> Any:
        return op(op_type, value if input is None else input, ksize=_per_axis(ksize, data_format), name=name,
                  **_window(strides, padding, data_format))
    return export(f"{path} {path}2d")(pool)


max_pool, avg_pool = _pooling("MaxPool", "nn.max_pool"), _pooling("AvgPool", "nn.avg_pool")


def _along_one_axis(pool: Callable[..., Any], path: str) -> Callable[..., Any]:
    def pool1d(input: Any, ksize: Any, strides: Any, padding: str, name: str | None = None) -> Any:
        sizes, steps = ([1, _per_axis(value, None, 1)[1]] for value in (ksize, strides))
        return op("Squeeze", pool(op("ExpandDims", input, 1), sizes, steps, padding, name=name), squeeze_dims=[1])
    return export(path)(pool1d)


max_pool1d, avg_pool1d = _along_one_axis(max_pool, "nn.max_pool1d"), _along_one_axis(avg_pool, "nn.avg_pool1d")
