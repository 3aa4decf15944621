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


def whole(limit: int, *shape: int) -> Any:
    return fed(random.integers(1, limit, shape, dtype="i4"))


def gradient(build: Callable[..., Any], *inputs: Any) -> Any:
    output = build(*inputs)
    return tf.group(tf.gradients(output, inputs, real(*output.shape)))


def optimized(optimizer: Any, n: int) -> Any:
    return optimizer.apply_gradients([(real(n, n), tf.Variable(tf.ones([n, n])))])


def images(n: int, channels: int = 32) -> Any:
    return real(1, n // 8 + 4, n // 8 + 4, channels)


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
