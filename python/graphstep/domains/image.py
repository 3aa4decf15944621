"""tf.image. Each function takes one picture or a batch, with channels last."""
from __future__ import annotations

import functools
from typing import Any, Callable

import numpy as np

from ..core import dtypes
from ..core.exports import export
from ..core.ops import convert_to_tensor, op
from ..core.scopes import name_scope
from ..graphs.control_flow import switch_case
from ..api import random
from ..api.arrays import moved_axis, rank_of, sizes_of
from ..api.math import cast, reduce_mean, reduce_sum, reduce_variance, saturate_cast
from ..api.wrappers import snake_case, wrap

_RESIZERS = {"bilinear": "ResizeBilinear", "nearest": "ResizeNearestNeighbor", "bicubic": "ResizeBicubic",
             "area": "ResizeArea"}
_KERNELS = {"bilinear": "triangle", "bicubic": "keyscubic", "lanczos3": "lanczos3", "lanczos5": "lanczos5",
            "gaussian": "gaussian", "mitchellcubic": "mitchellcubic"}
for _op_type in _RESIZERS.values():
    wrap(_op_type, "", v1=f"image.{snake_case(_op_type)}")
wrap("RGBToHSV", "image.rgb_to_hsv")
wrap("HSVToRGB", "image.hsv_to_rgb")
wrap("EncodeJpeg", "image.encode_jpeg io.encode_jpeg")


@export("image.ResizeMethod")
class ResizeMethod:
    BILINEAR, NEAREST_NEIGHBOR, BICUBIC, AREA = _RESIZERS
    LANCZOS3, LANCZOS5, GAUSSIAN, MITCHELLCUBIC = list(_KERNELS)[2:]


def image_function(both: str, v1: str = "", v2: str = "") -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Gives a function its name scope, and its first argument as a tensor."""
    def register(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def scoped(*args: Any, name: str | None = None, **kwargs: Any) -> Any:
            first = args[0] if args else kwargs.pop("image" if "image" in kwargs else "images")
            with name_scope(name, function.__name__, [first]):
                return function(convert_to_tensor(first), *args[1:], **kwargs)
        return export(both, v1, v2)(scoped)
    return register


@image_function("image.convert_image_dtype")
def convert_image(image: Any, dtype: Any, saturate: bool = False) -> Any:
    source, target = image.dtype.base_dtype, dtypes.as_dtype(dtype)
    convert = saturate_cast if saturate else cast
    if source.is_integer and target.is_integer:
        wide, narrow = sorted([int(source.max) + 1, int(target.max) + 1], reverse=True)
        return convert(image // (wide // narrow), target) if source.max > target.max else \
            convert(image, target) * (wide // narrow)
    if source.is_integer:
        return cast(image, target) * (1 / float(source.max))
    return convert(image * (float(target.max) + 0.5), target) if target.is_integer else cast(image, target)


def _in_floats(image: Any, change: Callable[[Any], Any]) -> Any:
    floats = image if image.dtype.is_floating else convert_image(image, dtypes.float32)
    return convert_image(change(floats), image.dtype.base_dtype, True)


def _resized(images: Any, size: Any, method: Any, **attrs: Any) -> Any:
    op_type = list(_RESIZERS.values())[method] if isinstance(method, int) else _RESIZERS.get(method, "")
    if not op_type:
        raise ValueError(f"GraphStep resizes by {', '.join(_RESIZERS)}, and not by {method!r}.")
    if op_type == "ResizeArea":
        attrs.pop("half_pixel_centers", None)
    return on_batch(images, lambda batch: op(op_type, batch, size, **attrs))


def on_batch(images: Any, change: Callable[[Any], Any]) -> Any:
    return change(images[None])[0] if images.shape.rank == 3 else change(images)


def _resampled(images: Any, size: Any, kernel: str, antialias: bool) -> Any:
    scale = cast(size, dtypes.float32) / cast(op("Shape", images)[-3:-1], dtypes.float32)
    return on_batch(images, lambda batch: op("ScaleAndTranslate", batch, size, scale, [0.0, 0.0], kernel_type=kernel,
                                             antialias=antialias))


def _scaled_to_fit(images: Any, size: Any) -> Any:
    own = cast(sizes_of(images)[-3:-1], dtypes.float32)
    return own / op("Max", own / cast(size, dtypes.float32), 0)


def _fitted(images: Any, size: Any, rounding: str) -> Any:
    """The largest size within `size` that keeps the pictures' proportions."""
    return cast(op(rounding, _scaled_to_fit(images, size)), dtypes.int32)


def _sized(result: Any, image: Any, targets: list[Any]) -> Any:
    result.set_shape(image.shape[:-3] + [target if isinstance(target, int) else None for target in targets] + [None])
    return result


@image_function("", v1="image.resize_images image.resize")
def resize_images(images: Any, size: Any, method: Any = "bilinear", align_corners: bool = False,
                  preserve_aspect_ratio: bool = False) -> Any:
    size = _fitted(images, size, "Round") if preserve_aspect_ratio else size
    return _resized(images, size, method, align_corners=align_corners)


@image_function("", v2="image.resize")
def resize(images: Any, size: Any, method: Any = "bilinear", preserve_aspect_ratio: bool = False,
           antialias: bool = False) -> Any:
    size = _fitted(images, size, "Round") if preserve_aspect_ratio else size
    if method in _KERNELS and (antialias or method not in _RESIZERS):
        return _resampled(images, size, _KERNELS[method], antialias)
    return _resized(images, size, method, half_pixel_centers=True)


@image_function("image.resize_with_pad")
def resize_with_pad(image: Any, target_height: Any, target_width: Any, method: Any = "bilinear",
                    antialias: bool = False) -> Any:
    targets = [target_height, target_width]
    margins = cast((cast(targets, dtypes.float32) - _scaled_to_fit(image, targets)) / 2, dtypes.int32)
    resized = resize(image, _fitted(image, targets, "Floor"), method, antialias=antialias)
    return _sized(pad_to_bounding_box(resized, margins[0], margins[1], *targets), image, targets)


@image_function("image.central_crop")
def central_crop(image: Any, central_fraction: float) -> Any:
    if not 0 < central_fraction <= 1:
        raise ValueError(f"central_fraction must be within (0, 1], not {central_fraction}.")
    sizes = sizes_of(image)[-3:-1]
    margins = [int((size - size * central_fraction) / 2) if isinstance(size, int) else
               cast((cast(size, dtypes.float64) - cast(size, dtypes.float64) * central_fraction) / 2, dtypes.int32)
               for size in sizes]
    return crop_to_bounding_box(image, *margins, *(size - 2 * margin for size, margin in zip(sizes, margins)))


@image_function("image.adjust_gamma")
def adjust_gamma(image: Any, gamma: Any = 1, gain: Any = 1) -> Any:
    return _in_floats(image, lambda floats: gain * floats ** gamma)


@image_function("image.crop_to_bounding_box")
def crop_to_bounding_box(image: Any, offset_height: Any, offset_width: Any, target_height: Any,
                         target_width: Any) -> Any:
    batch = rank_of(image) - 3
    return op("Slice", image, [0] * batch + [offset_height, offset_width, 0],
              [-1] * batch + [target_height, target_width, -1])


@image_function("image.pad_to_bounding_box")
def pad_to_bounding_box(image: Any, offset_height: Any, offset_width: Any, target_height: Any,
                        target_width: Any) -> Any:
    *batch, height, width, _ = sizes_of(image)
    return op("Pad", image, [[0, 0]] * len(batch) + [[offset_height, target_height - offset_height - height],
                                                     [offset_width, target_width - offset_width - width], [0, 0]])


def _at_least_zero(size: Any) -> Any:
    return max(size, 0) if isinstance(size, int) else op("Maximum", size, 0)


@image_function("image.resize_with_crop_or_pad", v1="image.resize_image_with_crop_or_pad")
def resize_image_with_crop_or_pad(image: Any, target_height: Any, target_width: Any) -> Any:
    sizes, targets = sizes_of(image)[-3:-1], [target_height, target_width]
    excess = [_at_least_zero(size - target) for size, target in zip(sizes, targets)]
    cropped = crop_to_bounding_box(image, *(each // 2 for each in excess),
                                   *(size - each for size, each in zip(sizes, excess)))
    result = pad_to_bounding_box(cropped, *(_at_least_zero(target - size) // 2 for size, target in zip(sizes, targets)),
                                 *targets)
    return _sized(result, image, targets)


@image_function("image.flip_left_right")
def flip_left_right(image: Any) -> Any:
    return op("ReverseV2", image, [-2])


@image_function("image.flip_up_down")
def flip_up_down(image: Any) -> Any:
    return op("ReverseV2", image, [-3])


def _randomly(flip: Callable[[Any], Any]) -> None:
    def random_flip(image: Any, seed: int | None = None) -> Any:
        return op("SelectV2", random.uniform([*sizes_of(image)[:-3], 1, 1, 1], seed=seed) < 0.5, flip(image), image)
    image_function(f"image.random_{flip.__name__}")(random_flip)


_randomly(flip_left_right)
_randomly(flip_up_down)


@export("image.random_crop", v1="random_crop")
def random_crop(value: Any, size: Any, seed: int | None = None, name: str | None = None) -> Any:
    with name_scope(name, "random_crop", [value]):
        room = op("Shape", value) - size + 1
        offset = random.uniform(op("Shape", room), maxval=dtypes.int32.max, dtype=dtypes.int32, seed=seed) % room
        return op("Slice", value, offset, size)


@image_function("image.transpose", v1="image.transpose_image")
def transpose(image: Any) -> Any:
    return moved_axis(image, -2, -3)


@image_function("image.rot90")
def rot90(image: Any, k: Any = 1) -> Any:
    turns = [lambda: image, lambda: transpose(flip_left_right(image)), lambda: op("ReverseV2", image, [-3, -2]),
             lambda: flip_left_right(transpose(image))]
    return turns[k % 4]() if isinstance(k, (int, np.integer)) else switch_case(k % 4, turns)


@image_function("image.rgb_to_grayscale")
def rgb_to_grayscale(images: Any) -> Any:
    gray = reduce_sum(convert_image(images, dtypes.float32) * [0.2989, 0.5870, 0.1140], -1, True)
    return convert_image(gray, images.dtype.base_dtype)


@image_function("image.grayscale_to_rgb")
def grayscale_to_rgb(images: Any) -> Any:
    return op("Tile", images, [1] * (rank_of(images) - 1) + [3])


@image_function("image.per_image_standardization")
def per_image_standardization(image: Any) -> Any:
    image, axes = cast(image, dtypes.float32), [-3, -2, -1]
    least = op("Rsqrt", cast(op("Prod", op("Shape", image)[-3:], 0), dtypes.float32))
    spread = op("Sqrt", reduce_variance(image, axes, True))
    return (image - reduce_mean(image, axes, True)) / op("Maximum", spread, least)


@image_function("image.total_variation")
def total_variation(images: Any) -> Any:
    down, across = images[..., 1:, :, :] - images[..., :-1, :, :], images[..., 1:, :] - images[..., :-1, :]
    return reduce_sum(abs(down), [-3, -2, -1]) + reduce_sum(abs(across), [-3, -2, -1])


def _adjustment(quality: str, change: Callable[[Any, Any], Any], is_offset: bool) -> None:
    def adjust(image: Any, *amount: Any, **named: Any) -> Any:
        return _in_floats(image, lambda floats: change(floats, *amount, *named.values()))

    def by_offset(image: Any, max_delta: Any, seed: int | None = None) -> Any:
        return by_factor(image, -max_delta, max_delta, seed)

    def by_factor(image: Any, lower: Any, upper: Any, seed: int | None = None) -> Any:
        return adjust(image, random.uniform([], lower, upper, seed=seed))

    image_function(f"image.adjust_{quality}")(adjust)
    randomly: Any = by_offset if is_offset else by_factor
    image_function(f"image.random_{quality}")(randomly)


_adjustment("brightness", lambda image, delta: image + cast(delta, image.dtype), True)
_adjustment("hue", functools.partial(op, "AdjustHue"), True)
_adjustment("contrast", functools.partial(op, "AdjustContrastv2"), False)
_adjustment("saturation", functools.partial(op, "AdjustSaturation"), False)
