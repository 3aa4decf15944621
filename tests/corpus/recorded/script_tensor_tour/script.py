import numpy as np
import tensorflow as tf

grid = tf.reshape(tf.range(24), [2, 3, 4])
print(repr(grid[0, 1]), grid.ndim, len(grid), tf.size(grid).numpy(), tf.rank(grid), grid.dtype, grid.shape[-1])
print(grid[..., -1], grid[1, ::-1, tf.newaxis, 1:3].shape, grid[grid > 20], sep="\n")
print(tf.gather(grid, [2, 0], axis=1)[0], tf.gather_nd(grid, [[0, 1, 2], [1, 2, 3]]), sep="\n")
print([part.shape for part in tf.split(grid, [1, 3], axis=2)], len(tf.unstack(grid, axis=1)))
print(tf.squeeze(tf.expand_dims([1, 2], 0)), tf.tile([1, 2], [2]), tf.repeat([1, 2], [2, 3]), sep="\n")
print(tf.pad([[1, 2]], [[0, 1], [1, 0]], constant_values=7), tf.reverse([1, 2, 3], [0]), sep="\n")
print(tf.where([True, False, True]), tf.where(tf.constant([1, 5]) > 2, 1.0, 0.0), sep="\n")
print(tf.zeros([2, 0]), tf.ones_like([1, 2]), tf.fill([2], 0.5), tf.eye(2), tf.zeros(3, tf.bool), sep="\n")
print(tf.one_hot([0, 2], 3), tf.sequence_mask([1, 3]), tf.linspace(0, 1, 3), tf.range(0, 1, 0.25), sep="\n")
print(tf.sort([3, 1, 2]), tf.argsort([3.0, 1.0, 2.0], direction="DESCENDING"), tf.math.top_k([1, 9, 4], 2), sep="\n")
print(tf.tensor_scatter_nd_update([0, 0, 0], [[1]], [5]), tf.meshgrid([1, 2], [3, 4, 5])[0], sep="\n")
print(tf.constant(7) / 2, tf.constant(7) // 2, 7 % tf.constant(4), 2 ** tf.constant(3.0), abs(tf.constant(-2)))
print(tf.constant([1, 2]) == [1, 3], tf.constant(1) == 1, ~tf.constant(True), np.add(tf.constant([1, 2]), 1))
print(np.ones(2) * tf.constant([1.0, 2.0]), tf.constant(np.arange(2.0)), tf.constant(2 ** 40), sep="\n")
print(tf.strings.join(["a", "b"], "-"), tf.strings.length("héllo"), tf.strings.as_string([1, 2]), sep="\n")
print(f"{tf.constant(3.14159):.2f} {tf.constant([1, 2])}", float(tf.constant(2)), [int(k) for k in tf.range(3)])
print(tf.constant(1, shape=[2, 2]), tf.cast([1.8, -1.8], tf.int32), tf.constant(1 + 2j), tf.constant(1.5, tf.float16))
for attempt in (lambda: tf.constant(1) + tf.constant(1.0), lambda: tf.reshape(grid, [5, -1]), lambda: grid[7],
                lambda: tf.constant(1.5, tf.int32), lambda: {grid: 1}, lambda: grid.name):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__)
