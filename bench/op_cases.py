"""One graph for each op family, at a small and a large size. Needs the real TensorFlow.

usage: op_cases.py FOLDER PATTERN
Writes each as a case in the format of tests/corpus, without answers.
"""
import json
import re
import sys
from pathlib import Path
from typing import Any, Callable

import numpy as np
import tensorflow.compat.v1 as tf

random = np.random.default_rng(0)
arrays: dict[str, Any] = {}


def fed(array: Any) -> Any:
    """A placeholder, so that TensorFlow cannot fold the work away."""
    tensor = tf.placeholder(tf.as_dtype(array.dtype), array.shape)
    arrays[tensor.name] = array
    return tensor


def real(*shape: int, dtype: str = "f4") -> Any:
    return fed((random.random(shape) + 0.1).astype(dtype))


def whole(limit: int, *shape: int, dtype: str = "i4") -> Any:
    return fed(random.integers(1, limit, shape).astype(dtype))


def complex_numbers(*shape: int) -> Any:
    return fed((random.random(shape) + 1j * random.random(shape)).astype("c8"))


def positive_definite(side: int) -> Any:
    factor = random.random((side, side))
    return fed((factor @ factor.T + side * np.eye(side)).astype("f4"))


def words(count: int) -> Any:
    return tf.strings.as_string(whole(10**6, count))


def sparse(n: int) -> Any:
    places = np.argwhere(random.random((n, n)) < 0.05)
    return tf.SparseTensor(fed(places), real(len(places)), [n, n])


def gradient(build: Callable[..., Any], *inputs: Any) -> Any:
    output = build(*inputs)
    return tf.group(tf.gradients(output, inputs, real(*output.shape)))


def optimized(optimizer: Any, n: int) -> Any:
    return optimizer.apply_gradients([(real(n, n), tf.Variable(tf.ones([n, n])))])


def images(n: int, channels: int = 32) -> Any:
    return real(1, n // 8 + 4, n // 8 + 4, channels)


def picture(n: int) -> Any:
    return real(1, n // 2, n // 2, 3)


def volume(n: int) -> Any:
    return real(1, 8, n // 32 + 4, n // 32 + 4, 16)


def boxes(count: int) -> Any:
    corners = random.random((count, 2)) * 0.9
    return fed(np.hstack([corners, corners + 0.1]).astype("f4"))


FAMILIES: dict[str, Callable[[int], Any]] = {
    "add": lambda n: real(n, n) + real(n, n),
    "add_row": lambda n: real(n, n) + real(n),
    "mul_column": lambda n: real(n, n) * real(n, 1),
    "outer": lambda n: real(n, 1) - real(1, n),
    "add_channels": lambda n: real(n, n, 3) + real(3),
    "mul_float64": lambda n: real(n, n, dtype="f8") * real(n, n, dtype="f8"),
    "add_int32": lambda n: whole(99, n, n) + whole(99, n, n),
    "floordiv_int32": lambda n: whole(999, n, n) // whole(9, n, n),
    "exp": lambda n: tf.exp(real(n, n)),
    "tanh_float64": lambda n: tf.tanh(real(n, n, dtype="f8")),
    "pow": lambda n: real(n, n) ** real(n, n),
    "select": lambda n: tf.where_v2(real(n, n) > 0.5, real(n, n), 0.0),
    "cast": lambda n: tf.cast(real(n, n), tf.float16),
    "sum_all": lambda n: tf.reduce_sum(real(n, n)),
    "sum_axis_0": lambda n: tf.reduce_sum(real(n, n), 0),
    "sum_axis_1": lambda n: tf.reduce_sum(real(n, n), 1),
    "mean_middle_axis": lambda n: tf.reduce_mean(real(8, n, n // 2), 1),
    "max_axis_1": lambda n: tf.reduce_max(real(n, n), 1),
    "argmax": lambda n: tf.argmax(real(n, n), 1),
    "cumsum": lambda n: tf.cumsum(real(n, n), 1),
    "top_k": lambda n: tf.nn.top_k(real(n, n), 5).values,
    "softmax": lambda n: tf.nn.softmax(real(n, n)),
    "transpose": lambda n: tf.transpose(real(n, n)),
    "transpose_nchw": lambda n: tf.transpose(images(n), [0, 3, 1, 2]),
    "gather_rows": lambda n: tf.gather(real(n, n), whole(n, n)),
    "gather_columns": lambda n: tf.gather(real(n, n), whole(n, n), axis=1),
    "gather_nd": lambda n: tf.gather_nd(real(n, n), whole(n, n * n // 4, 2)),
    "strided_slice": lambda n: real(n, n)[::2, ::-2],
    "concat": lambda n: tf.concat([real(n, n), real(n, n)], 1),
    "pad": lambda n: tf.pad(images(n), [[0, 0], [1, 1], [1, 1], [0, 0]]),
    "tile": lambda n: tf.tile(real(n, 4), [1, n // 4]),
    "one_hot": lambda n: tf.one_hot(whole(n, n), n),
    "where": lambda n: tf.where(real(n, n) > 0.9),
    "unique": lambda n: tf.unique(whole(999, n * n // 4)).idx,
    "segment_sum": lambda n: tf.unsorted_segment_sum(real(n, n), whole(8, n), 8),
    "scatter_nd": lambda n: tf.scatter_nd(whole(n, n, 1), real(n, n), [n, n]),
    "random_normal": lambda n: tf.random.normal([n, n]),
    "matmul": lambda n: real(n // 2, n // 2) @ real(n // 2, n // 2),
    "matmul_float64": lambda n: real(n // 2, n // 2, dtype="f8") @ real(n // 2, n // 2, dtype="f8"),
    "batch_matmul": lambda n: real(n // 4, 32, 32) @ real(n // 4, 32, 32),
    "inverse": lambda n: tf.linalg.inv(real(n // 4, n // 4)),
    "rfft": lambda n: tf.signal.rfft(real(n, n)),
    "conv": lambda n: tf.nn.conv2d(images(n), real(3, 3, 32, 32), 1, "SAME"),
    "depthwise": lambda n: tf.nn.depthwise_conv2d(images(n), real(3, 3, 32, 1), [1] * 4, "SAME"),
    "max_pool": lambda n: tf.nn.max_pool2d(images(n), 3, 2, "SAME"),
    "batch_norm": lambda n: tf.nn.fused_batch_norm(images(n), real(32), real(32))[0],
    "resize": lambda n: tf.image.resize_bilinear(images(n, 3), [n // 2, n // 2]),
    "cross_entropy": lambda n: tf.nn.sparse_softmax_cross_entropy_with_logits(labels=whole(n, n), logits=real(n, n)),
    "conv_gradient": lambda n: gradient(lambda x, w: tf.nn.conv2d(x, w, 1, "SAME"), images(n), real(3, 3, 32, 32)),
    "max_pool_gradient": lambda n: gradient(lambda x: tf.nn.max_pool2d(x, 3, 2, "SAME"), images(n)),
    "batch_norm_gradient": lambda n: gradient(lambda x: tf.nn.fused_batch_norm(x, real(32), real(32))[0], images(n)),
    "adam": lambda n: optimized(tf.train.AdamOptimizer(), n),
    "momentum": lambda n: optimized(tf.train.MomentumOptimizer(0.1, 0.9), n),
    "rmsprop": lambda n: optimized(tf.train.RMSPropOptimizer(0.1), n),
    "ftrl": lambda n: optimized(tf.train.FtrlOptimizer(0.1), n),
    "add_float16": lambda n: real(n, n, dtype="f2") + real(n, n, dtype="f2"),
    "tanh_float16": lambda n: tf.tanh(real(n, n, dtype="f2")),
    "add_uint8": lambda n: whole(99, n, n, dtype="u1") + whole(99, n, n, dtype="u1"),
    "maximum_int16": lambda n: tf.maximum(whole(99, n, n, dtype="i2"), whole(99, n, n, dtype="i2")),
    "mod_int64": lambda n: whole(999, n, n, dtype="i8") % whole(9, n, n, dtype="i8"),
    "bitwise_uint8": lambda n: tf.bitwise.bitwise_xor(whole(99, n, n, dtype="u1"), whole(99, n, n, dtype="u1")),
    "mul_complex": lambda n: complex_numbers(n, n) * complex_numbers(n, n),
    "abs_complex": lambda n: tf.abs(complex_numbers(n, n)),
    "cast_uint8": lambda n: tf.cast(whole(99, n, n, dtype="u1"), tf.float32),
    "add_n": lambda n: tf.add_n([real(n, n) for _ in range(4)]),
    "sin": lambda n: tf.sin(real(n, n)),
    "atan2": lambda n: tf.atan2(real(n, n), real(n, n)),
    "lgamma": lambda n: tf.math.lgamma(real(n, n)),
    "digamma": lambda n: tf.math.digamma(real(n, n)),
    "igamma": lambda n: tf.math.igamma(real(n, n // 4), real(n, n // 4)),
    "bessel": lambda n: tf.math.bessel_i0e(real(n, n)),
    "erfinv": lambda n: tf.math.erfinv(real(n, n) - 0.6),
    "elu_gradient": lambda n: gradient(tf.nn.elu, real(n, n)),
    "sum_float16": lambda n: tf.reduce_sum(real(n, n, dtype="f2"), 1),
    "sum_int64": lambda n: tf.reduce_sum(whole(99, n, n, dtype="i8"), 0),
    "sum_channels": lambda n: tf.reduce_sum(real(n, n, 3), 2),
    "mean_pixels": lambda n: tf.reduce_mean(images(n), [1, 2]),
    "any": lambda n: tf.reduce_any(real(n, n) > 2, 1),
    "argmax_axis_0": lambda n: tf.argmax(real(n, n), 0),
    "cumsum_axis_0": lambda n: tf.cumsum(real(n, n), 0),
    "sort": lambda n: tf.sort(real(n, n // 4)),
    "searchsorted": lambda n: tf.searchsorted(tf.cumsum(real(n)), real(n * n // 4) * n / 2),
    "bincount": lambda n: tf.math.bincount(whole(n, n * n)),
    "histogram": lambda n: tf.histogram_fixed_width(real(n, n), [0.0, 1.0]),
    "log_softmax": lambda n: tf.nn.log_softmax(real(n * n // 16, 10)),
    "reverse": lambda n: tf.reverse(real(n, n), [1]),
    "roll": lambda n: tf.roll(real(n, n), 3, 1),
    "stack_last_axis": lambda n: tf.stack([real(n, n), real(n, n)], 2),
    "split": lambda n: tf.group(tf.split(real(n, n), 4, 1)),
    "mirror_pad": lambda n: tf.pad(picture(n), [[0, 0], [2, 2], [2, 2], [0, 0]], "REFLECT"),
    "space_to_depth": lambda n: tf.nn.space_to_depth(picture(n), 2),
    "space_to_batch": lambda n: tf.space_to_batch_nd(images(n), [2, 2], [[0, 0], [0, 0]]),
    "band_part": lambda n: tf.linalg.band_part(real(n, n), -1, 0),
    "boolean_mask": lambda n: tf.boolean_mask(real(n * n // 4), real(n * n // 4) > 0.6),
    "partition": lambda n: tf.group(tf.dynamic_partition(real(n * n // 8, 8), whole(4, n * n // 8), 4)),
    "slice_gradient": lambda n: gradient(lambda x: x[1:, ::2], real(n, n)),
    "scatter_elements": lambda n: tf.tensor_scatter_nd_add(real(n, n), whole(n, n * n // 4, 2), real(n * n // 4)),
    "sparse_matmul": lambda n: tf.sparse.sparse_dense_matmul(sparse(n), real(n, 64)),
    "sparse_to_dense": lambda n: tf.sparse.to_dense(sparse(n)),
    "sparse_reorder": lambda n: tf.sparse.transpose(sparse(n)).values,
    "embedding_bag": lambda n: tf.sparse.segment_mean(real(n, 64), whole(n, n * 16), tf.range(n * 16) // 16),
    "string_hash": lambda n: tf.strings.to_hash_bucket_fast(words(n * n // 16), 1000),
    "string_split": lambda n: tf.string_split(words(n * n // 16), "0").values,
    "string_to_number": lambda n: tf.strings.to_number(words(n * n // 16)),
    "regex": lambda n: tf.strings.regex_replace(words(n * n // 64), "[0-4]+", "x"),
    "random_uniform": lambda n: tf.random.uniform([n, n]),
    "truncated_normal": lambda n: tf.random.truncated_normal([n, n]),
    "multinomial": lambda n: tf.random.categorical(real(n, n), 4),
    "matrix_vector": lambda n: real(n, n) @ real(n, 1),
    "matmul_transposed": lambda n: tf.matmul(real(n // 2, n // 2), real(n // 2, n // 2), True, True),
    "matmul_int32": lambda n: whole(9, n // 4, n // 4) @ whole(9, n // 4, n // 4),
    "matmul_complex": lambda n: complex_numbers(n // 4, n // 4) @ complex_numbers(n // 4, n // 4),
    "einsum": lambda n: tf.einsum("bqhd,bkhd->bhqk", real(2, n // 8, 8, 64), real(2, n // 8, 8, 64)),
    "batch_inverse": lambda n: tf.linalg.inv(real(n * 4, 4, 4)),
    "solve": lambda n: tf.linalg.solve(positive_definite(n // 4), real(n // 4, 16)),
    "triangular_solve": lambda n: tf.linalg.triangular_solve(positive_definite(n // 4), real(n // 4, n // 4)),
    "cholesky": lambda n: tf.linalg.cholesky(positive_definite(n // 2)),
    "determinant": lambda n: tf.linalg.slogdet(real(n // 4, n // 4))[1],
    "qr": lambda n: tf.linalg.qr(real(n // 4, n // 4))[0],
    "svd": lambda n: tf.linalg.svd(real(n // 4, n // 4))[1],
    "eigh": lambda n: tf.linalg.eigh(positive_definite(n // 4))[1],
    "fft_2d": lambda n: tf.signal.fft2d(complex_numbers(n // 2, n // 2)),
    "irfft": lambda n: tf.signal.irfft(complex_numbers(n, n // 2 + 1)),
    "stft": lambda n: tf.abs(tf.signal.stft(real(n * n // 4 + 400), 400, 160, 400)),
    "spectrogram": lambda n: tf.raw_ops.AudioSpectrogram(input=real(n * 64, 1), window_size=480, stride=160),
    "conv_3d": lambda n: tf.nn.conv3d(volume(n), real(3, 3, 3, 16, 16), [1] * 5, "SAME"),
    "conv_dilated": lambda n: tf.nn.conv2d(images(n), real(3, 3, 32, 32), 1, "SAME", dilations=2),
    "conv_first_layer": lambda n: tf.nn.conv2d(picture(n), real(7, 7, 3, 32), 2, "SAME"),
    "conv_transpose": lambda n: tf.nn.conv2d_transpose(images(n), real(4, 4, 8, 32), [1, *[n // 4 + 8] * 2, 8], 2),
    "depthwise_gradient": lambda n: gradient(lambda x, w: tf.nn.depthwise_conv2d(x, w, [1] * 4, "SAME"), images(n),
                                             real(3, 3, 32, 1)),
    "avg_pool": lambda n: tf.nn.avg_pool2d(images(n), 3, 1, "SAME"),
    "avg_pool_gradient": lambda n: gradient(lambda x: tf.nn.avg_pool2d(x, 3, 2, "SAME"), images(n)),
    "bias_gradient": lambda n: tf.raw_ops.BiasAddGrad(out_backprop=images(n)),
    "local_response": lambda n: tf.nn.lrn(images(n)),
    "patches": lambda n: tf.extract_image_patches(picture(n), [1, 4, 4, 1], [1, 2, 2, 1], [1] * 4, "SAME"),
    "resize_nearest": lambda n: tf.image.resize_nearest_neighbor(images(n), [n // 4, n // 4]),
    "resize_bicubic": lambda n: tf.image.resize_bicubic(images(n, 3), [n // 2, n // 2]),
    "crop_and_resize": lambda n: tf.image.crop_and_resize(images(n), boxes(n // 8), [0] * (n // 8), [14, 14]),
    "suppression": lambda n: tf.image.non_max_suppression(boxes(n * 4), real(n * 4), 100),
    "rgb_to_hsv": lambda n: tf.image.rgb_to_hsv(picture(n)),
    "adjust_hue": lambda n: tf.image.adjust_hue(picture(n), 0.1),
    "fake_quantize": lambda n: tf.quantization.fake_quant_with_min_max_args(real(n, n)),
}


def write(folder: Path, build: Callable[[int], Any], size: int) -> None:
    arrays.clear()
    with tf.Graph().as_default() as graph:
        result = build(size)
        # TensorFlow prunes a stateless op whose value nobody takes.
        fetches = [result] if isinstance(result, tf.Tensor) or tf.global_variables() else [
            op.outputs[0] for op in result.control_inputs]
        init = tf.global_variables_initializer()
    folder.mkdir(parents=True)
    (folder / "graph.pb").write_bytes(graph.as_graph_def().SerializeToString())
    np.savez(folder / "arrays.npz", **arrays)
    run = {"feeds": {name: name for name in arrays}, "fetches": {fetch.name: None for fetch in fetches},
           "init": [init.name]}
    (folder / "case.json").write_text(json.dumps({"model": "graph.pb", "runs": [run]}))


tf.disable_eager_execution()
for family, builder in FAMILIES.items():
    for label, side in (("small", 16), ("large", 1024)):
        if re.search(sys.argv[2], f"{family}_{label}"):
            write(Path(sys.argv[1], f"{family}_{label}"), builder, side)
