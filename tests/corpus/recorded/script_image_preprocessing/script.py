import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

pixels = np.random.RandomState(10).randint(0, 255, (6, 8, 3)).astype(np.uint8)
image = tf.image.decode_png(tf.image.encode_png(pixels), channels=3)
image.set_shape([6, 8, 3])
floats = tf.image.convert_image_dtype(image, tf.float32)
steps = {
    "resize": tf.image.resize_images(floats, [3, 5]),
    "nearest": tf.image.resize_images(image, (4, 4), method=tf.image.ResizeMethod.NEAREST_NEIGHBOR),
    "bilinear": tf.image.resize_bilinear(floats[None], [9, 9], align_corners=True),
    "crop_or_pad": tf.image.resize_image_with_crop_or_pad(floats, 4, 11),
    "crop": tf.image.crop_to_bounding_box(floats, 1, 2, 3, 4),
    "pad": tf.image.pad_to_bounding_box(floats, 1, 2, 9, 11),
    "flip": tf.image.flip_up_down(tf.image.flip_left_right(floats)),
    "turn": tf.ensure_shape(tf.image.rot90(tf.image.transpose(floats), k=3), [6, 8, 3]),
    "gray": tf.image.grayscale_to_rgb(tf.image.rgb_to_grayscale(floats)),
    "standard": tf.image.per_image_standardization(floats),
    "bright": tf.image.adjust_contrast(tf.image.adjust_brightness(floats, 0.1), 1.5),
    "hsv": tf.image.rgb_to_hsv(floats),
    "bytes": tf.image.convert_image_dtype(floats * 0.7, tf.uint8),
}
with tf.Session() as sess:
    for name, value in sorted(sess.run(steps).items()):
        ramp = np.arange(value.size).reshape(value.shape) % 7
        print(name, steps[name].shape, value.dtype, "%.3f" % (value * ramp).sum())
    print(sess.run(tf.random_crop(tf.image.random_flip_left_right(floats), [4, 4, 3])).shape)
