"""The part of tf.image that measures pictures, and finds things in them."""
from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..api.arrays import rank_of, sizes_of
from ..api.convolutions import depthwise_conv2d
from ..api.linalg import tensordot
from ..api.math import cast, reduce_mean
from ..api.wrappers import wrap
from ..core import dtypes
from ..core.exports import export
from ..core.ops import convert_to_tensor, op
from .image import convert_image, image_function

wrap("CropAndResize", "", "image boxes box_indices=box_ind crop_size method extrapolation_value",
     v1="image.crop_and_resize", v2="image.crop_and_resize")
wrap("ExtractImagePatches", "image.extract_patches", "images sizes=ksizes strides rates padding",
     v1="extract_image_patches image.extract_image_patches")
wrap("NonMaxSuppressionV3", "image.non_max_suppression", iou_threshold=0.5, score_threshold=-math.inf)
wrap("DrawBoundingBoxesV2", "", v2="image.draw_bounding_boxes")
wrap("DrawBoundingBoxes", "", v1="image.draw_bounding_boxes")
_TO_YUV = np.array([[0.299, -0.14714119, 0.61497538], [0.587, -0.28886916, -0.51496512],
                    [0.114, 0.43601035, -0.10001026]])
export("image.rgb_to_yuv")(lambda images: tensordot(images, _TO_YUV.tolist(), 1))
export("image.yuv_to_rgb")(lambda images: tensordot(images, np.linalg.inv(_TO_YUV).tolist(), 1))


@export("image.non_max_suppression_with_scores")
def non_max_suppression_with_scores(boxes: Any, scores: Any, max_output_size: Any, iou_threshold: float = 0.5,
                                    score_threshold: float = -math.inf, soft_nms_sigma: float = 0.0,
                                    name: str | None = None) -> Any:
    return tuple(op("NonMaxSuppressionV5", boxes, scores, max_output_size, iou_threshold, score_threshold,
                    soft_nms_sigma, name=name)[:2])


def _filtered(images: Any, kernels: Any) -> Any:
    """Each channel with each kernel, which are given along the last axis."""
    filters = np.repeat(np.asarray(kernels)[:, :, None], images.shape.as_list()[-1], 2)
    return depthwise_conv2d(images, convert_to_tensor(filters, images.dtype))


@image_function("image.sobel_edges")
def sobel_edges(image: Any) -> Any:
    down = np.outer([-1., 0, 1], [1, 2, 1])
    padded = op("MirrorPad", image, [[0, 0], [1, 1], [1, 1], [0, 0]], mode="REFLECT")
    return op("Reshape", _filtered(padded, np.stack([down, down.T], -1)), [*sizes_of(image), 2])


@image_function("image.image_gradients")
def image_gradients(image: Any) -> tuple[Any, Any]:
    return (op("Pad", image[:, 1:] - image[:, :-1], [[0, 0], [0, 1], [0, 0], [0, 0]]),
            op("Pad", image[:, :, 1:] - image[:, :, :-1], [[0, 0], [0, 0], [0, 1], [0, 0]]))


def _in_floats(one: Any, other: Any, peak: Any) -> list[Any]:
    one = convert_to_tensor(one)
    return [convert_image(each, dtypes.float32) for each in (one, other, cast(peak, one.dtype))]


@export("image.psnr")
def psnr(a: Any, b: Any, max_val: Any, name: str | None = None) -> Any:
    a, b, peak = _in_floats(a, b, max_val)
    return 10 / math.log(10) * op("Log", peak * peak / reduce_mean(op("SquaredDifference", a, b), [-3, -2, -1]))


@export("image.ssim")
def ssim(img1: Any, img2: Any, max_val: Any, filter_size: int = 11, filter_sigma: float = 1.5, k1: float = 0.01,
         k2: float = 0.03) -> Any:
    x, y, peak = _in_floats(img1, img2, max_val)
    bell = np.exp(-0.5 * ((np.arange(filter_size) - (filter_size - 1) / 2) / filter_sigma) ** 2)
    window = np.outer(bell, bell)[..., None] / bell.sum() ** 2

    def nearby(image: Any) -> Any:
        return _filtered(image[None], window)[0] if rank_of(image) == 3 else _filtered(image, window)
    mean_x, mean_y, c1, c2 = nearby(x), nearby(y), (k1 * peak) ** 2, (k2 * peak) ** 2
    product, squares = 2 * mean_x * mean_y, mean_x * mean_x + mean_y * mean_y
    structure = (2 * nearby(x * y) - product + c2) / (nearby(x * x + y * y) - squares + c2)
    return reduce_mean((product + c1) / (squares + c1) * structure, [-3, -2, -1])
