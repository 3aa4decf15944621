"""Cases for cropping, warping and drawing on images."""
import numpy as np
import tensorflow as tf

from recorder import case, floats, main

raw = tf.raw_ops
CLOSE = {"rtol": 1e-4, "atol": 1e-4}
BOXES = np.float32([[0, 0, 1, 1], [0.1, 0.3, 0.8, 0.6], [0.9, 0.7, 0.2, 0.1], [-0.3, 0.4, 0.6, 1.5], [0.3, 0.2, 1, 1],
                    [1.2, 0, 2, 1]])


@case
def ImageGradients(c):
    images, boxes = c.feed(floats(2, 7, 6, 2)), c.feed(BOXES)
    for size in ([4, 5], [1, 3]):
        c.check(tf.gradients(tf.image.crop_and_resize(images, boxes, [0, 1, 1, 0, 0, 1], size) ** 2, boxes), **CLOSE)
    for method, size, antialias in [("lanczos3", [3, 9], True), ("gaussian", [4, 4], False), ("bicubic", [2, 3], True)]:
        c.check(tf.gradients(tf.image.resize(images, size, method, antialias=antialias) ** 2, images), **CLOSE)


@case
def CropsToTheEdge(c):
    """Rounding decides whether the last row is inside the image."""
    boxes = c.feed(np.float32([[top / 100, 0, 1, 0.5] for top in range(100)]))
    crops = tf.image.crop_and_resize(tf.ones([1, 38, 38, 1]), boxes, np.zeros(100, np.int32), [14, 1])
    c.check(crops[:, -1])


@case
def IntegerProjections(c):
    images = c.feed((floats(1, 30, 30, 3) * 99).astype(np.int64).astype(np.uint8))
    c.check([raw.ImageProjectiveTransformV3(images=images, transforms=[[0.9, 0.1, 1, -0.1, 0.9, 2, 0, 0]],
                                            fill_mode=mode, output_shape=[32, 32], fill_value=7.6,
                                            interpolation="BILINEAR")
             for mode in ("CONSTANT", "REFLECT")])


@case
def DrawnBoxes(c):
    boxes = c.feed(np.stack([np.tile(BOXES, [2, 1]), np.sort(floats(12, 4), 1)]))
    for channels in (1, 3, 4):
        images = c.feed(np.full([2, 9, 8, channels], 0.25, np.float32))
        c.check(raw.DrawBoundingBoxes(images=images, boxes=boxes),
                tf.image.draw_bounding_boxes(images, boxes, floats(5, 4)))


@case
def Glimpses(c):
    images = c.feed(floats(4, 7, 6, 2))
    offsets = c.feed(np.float32([[0, 0], [0.5, -0.7], [2, 1], [-3, 9]]))
    for op in (raw.ExtractGlimpse, raw.ExtractGlimpseV2):
        c.check([op(input=images, size=[3, 4], offsets=offsets, centered=centered, normalized=normalized,
                    uniform_noise=False, noise="zero") for centered in (False, True) for normalized in (False, True)])
    # Noise stays within the image's range, which here is one value.
    c.check([tf.image.extract_glimpse(tf.ones_like(images), [3, 4], offsets, noise=noise)
             for noise in ("uniform", "gaussian")])


@case
def RandomCrops(c):
    size, boxes = c.feed(np.int32([240, 317, 3])), c.feed(BOXES[None, [1, 4]])
    c.check([tf.image.stateless_sample_distorted_bounding_box(size, boxes, [seed, 2], 0.9) for seed in range(6)],
            tf.image.stateless_sample_distorted_bounding_box(size, boxes[:, :0], [1, 2], 0.0, [3, 4], [0.1, 0.9],
                                                             max_attempts=5, use_image_if_no_bounding_boxes=True),
            tf.image.stateless_sample_distorted_bounding_box(size, boxes, [1, 2], 1.0, area_range=[0.01, 0.02]),
            raw.SampleDistortedBoundingBox(image_size=size, bounding_boxes=boxes, seed=1, seed2=2),
            raw.SampleDistortedBoundingBoxV2(image_size=size, bounding_boxes=boxes, min_object_covered=0.5, seed=3))
    c.fails(raw.SampleDistortedBoundingBox(image_size=size, bounding_boxes=boxes[:, :0])[0])


if __name__ == "__main__":
    main()
