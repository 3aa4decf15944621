import numpy as np
import tensorflow as tf


def sample(*s):
    return tf.constant(np.random.RandomState(len(s)).rand(*s).astype("float32"))


def digest(x):
    return (
        tuple(x.shape),
        x.dtype.name,
        float(
            tf.reduce_sum(
                tf.cast(tf.abs(x), "float64") * tf.reshape(2 + tf.cos(tf.range(tf.size(x), dtype="float64")), x.shape)
            )
        ),
    )


print(
    digest(tf.signal.stft(sample(2, 50), 16, 8, pad_end=True)),
    digest(tf.signal.inverse_stft(tf.signal.stft(sample(50), 16, 8), 16, 8)),
    digest(tf.signal.hamming_window(5)),
    digest(tf.signal.hann_window(6, False)),
)
print(
    digest(tf.signal.linear_to_mel_weight_matrix(5, 17)),
    digest(tf.signal.dct(sample(2, 5))),
    digest(tf.signal.dct(sample(5), 3, norm="ortho")),
    digest(tf.signal.dct(sample(5), 3)),
    digest(tf.signal.idct(sample(5), norm="ortho")),
    digest(tf.signal.mfccs_from_log_mel_spectrograms(sample(2, 5))),
)
print(
    digest(tf.signal.idct(sample(5))),
    digest(tf.signal.rfft2d(sample(3, 4))),
    digest(tf.signal.irfft2d(tf.signal.rfft2d(sample(3, 4)))),
    tf.signal.ifftshift([1, 2, 3]),
    digest(tf.signal.frame(sample(2, 7), 3, 2, True, axis=1)),
    digest(tf.signal.rfft(sample(5), [8])),
)
print(
    digest(tf.image.resize(sample(9, 7, 1), [4, 3], antialias=True)),
    digest(tf.image.resize(sample(5, 4, 1), [7, 9], "lanczos3")),
    digest(tf.image.resize(sample(9, 7, 1), [4, 4], preserve_aspect_ratio=True)),
    digest(tf.image.resize_with_pad(sample(9, 5, 1), 6, 7)),
)
print(
    digest(tf.image.adjust_gamma(sample(2, 2, 3), 2)),
    digest(tf.image.rgb_to_yuv(sample(2, 2, 3))),
    digest(tf.image.yuv_to_rgb(sample(2, 2, 3))),
    digest(tf.image.image_gradients(sample(1, 3, 3, 1))[1]),
    digest(tf.image.crop_and_resize(sample(1, 4, 4, 1), [[0, 0, 0.5, 1]], [0], [2, 2])),
    digest(tf.image.central_crop(sample(7, 9, 1), 0.6)),
)
print(
    digest(tf.nn.conv3d(sample(1, 3, 3, 3, 1), sample(2, 2, 2, 1, 2), [1, 1, 1, 1, 1], "SAME")),
    digest(tf.nn.max_pool1d(sample(1, 6, 2), 2, 2, "VALID")),
    digest(tf.nn.atrous_conv2d(sample(1, 5, 5, 1), sample(2, 2, 1, 1), 2, "VALID")),
    digest(tf.nn.pool(sample(1, 4, 4, 1), [2, 2], "AVG")),
    digest(tf.nn.conv1d_transpose(sample(1, 3, 2), sample(2, 1, 2), [1, 6, 1], 2)),
)
