import numpy as np
import tensorflow as tf

rt = tf.ragged.constant([[3, 1, 4, 1], [], [5, 9, 2], [6], []])
r3 = tf.ragged.constant([[[1, 2], [3]], [[4.5]]])
sp = tf.sparse.from_dense([[1.0, 0, 2], [0, 0, 3]])
print(rt + 3, rt * rt, -rt, rt > 2, tf.add(rt, 1), tf.square(rt), tf.cast(rt, tf.float32), rt / 2)
print(tf.reduce_mean(rt, axis=1), tf.reduce_sum(rt, 0), tf.reduce_max(rt), tf.reduce_sum(r3, -1), tf.reduce_mean(r3))
print(
    tf.concat([rt, [[5, 3]]], 0),
    tf.concat([rt, rt], 1),
    tf.gather(rt, [2, 0]),
    tf.gather([10, 11, 12], tf.ragged.constant([[0], [2, 1]])),
)
print(rt[0], rt[:, :2], rt[:, -2:], rt[1:3], rt[2, 1], rt[-1], r3[0], r3[:, :1], rt[::2])
print(
    rt.to_list(),
    rt.to_tensor(),
    rt.to_tensor(-1, shape=[None, 2]),
    rt.row_lengths(),
    rt.value_rowids(),
    rt.bounding_shape(),
    rt.nrows(),
    r3.shape,
    r3.ragged_rank,
)
print(rt.numpy(), r3, rt.to_sparse(), tf.ragged.constant([[1, 2], [3, 4]]), tf.ragged.constant([["a"], ["b", "c"]]))
print(
    tf.RaggedTensor.from_value_rowids([3, 1, 4], [0, 0, 2]),
    tf.RaggedTensor.from_row_lengths([3, 1, 4], [1, 2]),
    tf.RaggedTensor.from_tensor([[1, -1], [2, 3]], padding=-1),
    tf.ragged.range([1, 3]),
)
print(
    tf.ragged.map_flat_values(lambda x: x * 2 + 1, rt),
    rt + tf.constant([[1], [2], [3], [4], [5]]),
    tf.ragged.boolean_mask(rt, rt > 2),
    tf.ragged.stack([[1], [2, 3]]),
    tf.size(rt),
)
print(
    tf.ragged.constant([[[1, 2], [3, 4]], [[5, 6]]], ragged_rank=1),
    tf.ragged.constant([[[1, 2], [3, 4]], [[5, 6]]], ragged_rank=1).shape,
)
print(tf.function(lambda r: r * 2)(rt), tf.function(lambda x: tf.strings.split(x))(tf.constant(["a b", "c"])))
print(
    tf.strings.split([["a b"], ["c"]]),
    tf.strings.reduce_join(tf.strings.split(["a b", "c"]), 1, separator="+"),
    tf.strings.length(tf.strings.split(["aa b"])),
    tf.strings.split("a,b,,c", ",", 2),
)
print(
    tf.strings.unicode_encode([[104, 105]], "UTF-8"),
    tf.strings.unicode_encode([104, 105], "UTF-8"),
    tf.strings.unicode_decode(["hé", ""], "UTF-8"),
    tf.strings.ngrams(["a", "b", "c"], 2),
    tf.strings.to_hash_bucket(["a"], 9),
)
print(
    tf.sparse.to_dense(tf.sparse.add(sp, sp)),
    tf.sparse.sparse_dense_matmul(sp, tf.ones([3, 1])),
    tf.sparse.reduce_sum(sp, 1),
    tf.sparse.to_dense(tf.sparse.transpose(sp)),
    sp.shape,
    (sp * 2.0).values,
)
print(
    tf.sparse.to_dense(tf.sparse.concat(0, [sp, sp])),
    tf.sparse.reshape(sp, [3, 2]).indices,
    tf.sparse.slice(sp, [0, 1], [2, 2]).values,
    tf.sparse.reduce_max(sp),
    tf.sets.intersection([[1, 2]], [[2, 3]]).values,
)
print(tf.io.decode_csv(["1,a,", "2,b,3"], [0, "", 1.5]), tf.io.parse_tensor(tf.io.serialize_tensor([1, 2]), tf.int32))
print(
    tf.io.parse_example(
        [tf.train.Example(features={"feature": {"a": {"int64_list": {"value": [1, 2]}}}}).SerializeToString()],
        {"a": tf.io.VarLenFeature(tf.int64)},
    )["a"].values
)
