"""The layers that change pictures at random while a model trains."""
from __future__ import annotations

import math
from typing import Any, Callable

from ..api.arrays import sizes_of
from ..api.math import cast, clip_by_value, reduce_mean
from ..core.ops import op
from ..domains.image import on_batch
from ..layers.basic import by_phase
from .layer import Layer
from .simple_layers import Noise
from .state import published

Draw = Callable[[Any], Any]
"""Gives each picture a number between a pair of limits, or between -limit and limit."""


class _Augmentation(Layer):
    change: Callable[..., Any]

    def __init__(self, *args: Any, seed: int | None = None, **options: Any) -> None:
        super().__init__(**{key: options.pop(key) for key in ("name", "dtype", "input_shape") if key in options})
        self._settings, self._noise = (args, options), Noise(seed)

    def _changed(self, batch: Any) -> Any:
        def draw(limits: Any) -> Any:
            low, high = limits if isinstance(limits, (list, tuple)) else (-limits, limits)
            return low + (high - low) * self._noise.draw("uniform", sizes_of(batch)[:1], batch.dtype)
        result = type(self).change(batch, draw, *self._settings[0], **self._settings[1])
        result.set_shape(batch.shape)
        return result

    def call(self, inputs: Any, training: Any = True) -> Any:
        images = cast(inputs, self.dtype)
        return by_phase(training, lambda: on_batch(images, self._changed), lambda: images)


def _augmentation(name: str) -> Callable[[Callable[..., Any]], Any]:
    return lambda change: published("layers")(type(name, (_Augmentation,), {"change": change}))


def _per_picture(numbers: Any) -> Any:
    return op("Reshape", numbers, [-1, 1, 1, 1])


@_augmentation("RandomFlip")
def _flipped(images: Any, draw: Draw, mode: str = "horizontal_and_vertical") -> Any:
    for axis in [axis for word, axis in (("horizontal", 2), ("vertical", 1)) if word in mode]:
        images = op("SelectV2", _per_picture(draw(1)) < 0, op("ReverseV2", images, [axis]), images)
    return images


@_augmentation("RandomContrast")
def _contrasted(images: Any, draw: Draw, factor: float, value_range: Any = (0, 255)) -> Any:
    mean = reduce_mean(images, [1, 2], True)
    return clip_by_value(mean + (images - mean) * (1 + _per_picture(draw(factor))), *value_range)


@_augmentation("RandomBrightness")
def _brightened(images: Any, draw: Draw, factor: Any, value_range: Any = (0, 255)) -> Any:
    return clip_by_value(images + _per_picture(draw(factor)) * (value_range[1] - value_range[0]), *value_range)


def _warped(images: Any, rows: list[list[Any]], fill_mode: str = "reflect", interpolation: str = "bilinear",
            fill_value: float = 0.0) -> Any:
    """Two rows of three give each pixel's source from its x and y, all measured from the centre."""
    count, *sizes, _ = sizes_of(images)
    middle_y, middle_x = ((cast(size, images.dtype) - 1) / 2 for size in sizes)
    terms = [term for (a, b, shift), middle in zip(rows, (middle_x, middle_y))
             for term in (a, b, shift + middle - a * middle_x - b * middle_y)]
    transforms = op("Pack", [op("BroadcastTo", cast(term, "float32"), [count]) for term in [*terms, 0, 0]], axis=1)
    return op("ImageProjectiveTransformV3", images, transforms, sizes, fill_value, fill_mode=fill_mode.upper(),
              interpolation=interpolation.upper())


@_augmentation("RandomRotation")
def _rotated(images: Any, draw: Draw, factor: Any, **options: Any) -> Any:
    angle = 2 * math.pi * draw(factor)
    return _warped(images, [[op("Cos", angle), -op("Sin", angle), 0], [op("Sin", angle), op("Cos", angle), 0]],
                   **options)


@_augmentation("RandomZoom")
def _zoomed(images: Any, draw: Draw, height_factor: Any, width_factor: Any = None, **options: Any) -> Any:
    down = 1 + draw(height_factor)
    return _warped(images, [[down if width_factor is None else 1 + draw(width_factor), 0, 0], [0, down, 0]], **options)


@_augmentation("RandomTranslation")
def _moved(images: Any, draw: Draw, height_factor: Any, width_factor: Any, **options: Any) -> Any:
    down, across = (draw(factor) * cast(size, images.dtype)
                    for factor, size in zip((height_factor, width_factor), sizes_of(images)[1:]))
    return _warped(images, [[1, 0, -across], [0, 1, -down]], **options)
