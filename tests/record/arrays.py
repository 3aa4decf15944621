"""Cases for the ops that move data, in their less usual versions and settings."""
import numpy as np
import tensorflow as tf

from recorder import case, floats, main

ops = tf.raw_ops


@case
def Transpose_large(c):
    for shape, order in [((67, 132), (1, 0)), ((2, 37, 36, 5), (0, 3, 1, 2)), ((3, 5, 4, 9), (0, 2, 1, 3)),
                         ((2, 3, 2, 3, 2, 3, 2), (6, 4, 2, 0, 5, 3, 1)), ((2100, 3), (1, 0))]:
        numbers = tf.reshape(tf.range(c.feed(np.int32(np.prod(shape)))), shape)
        c.check(tf.transpose(numbers, order), tf.transpose(tf.cast(numbers, tf.uint8), order))
    c.check(tf.transpose(c.feed([["a", "b", "c"], ["d", "e", "f"]])))


@case
def StridedSlice_kinds(c):
    x = c.feed(floats(4, 5, 6), [None, 5, 6])
    c.check(x[::-1], x[-1, ..., None], x[..., 5:0:-2], x[1:1], x[:, -100:100:3, 2])
    c.check(x[None, 3:0:-1, ..., -2:], x[:, 4:2])
    c.fails(x[c.feed(np.int32(4))])


@case
def Older_versions(c):
    x = c.feed(floats(2, 3, 4))
    c.check(ops.Reverse(tensor=x, dims=[True, False, True]),
            ops.InplaceUpdate(x=-x, i=[1], v=floats(1, 3, 4)), ops.InplaceAdd(x=2 * x, i=[0], v=floats(1, 3, 4)),
            ops.ScatterNdNonAliasingAdd(input=x, indices=[[1, 2], [1, 2]], updates=floats(2, 4)),
            ops.Empty(shape=[2, 2], dtype=tf.float32, init=True))
    c.check([ops.ToBool(input=value) for value in (x, x[:0], 0.0, "a")], ops.DeviceIndex(device_names=["GPU", "CPU"]))
    for k in ([-1, 1], [1, 2], [-2]):
        packed = ops.MatrixDiagPartV2(input=x, k=k, padding_value=9.0)
        c.check(packed, ops.MatrixSetDiagV2(input=x, diagonal=-packed, k=k),
                ops.MatrixDiagV2(diagonal=packed, k=k, num_rows=-1, num_cols=-1, padding_value=7.0))


@case
def Unique_kinds(c):
    c.check(ops.UniqueWithCountsV2(x=c.feed(np.int32([[1, 2, 1], [3, 4, 3]])), axis=[1]),
            tf.unique(c.feed(np.float32([0.0, -0.0, np.nan, np.nan, 1]))), tf.unique(c.feed(["b", "a", "b", ""])))


@case
def Gather_kinds(c):
    x = c.feed(floats(2, 3, 4, 2))
    c.check(ops.GatherV2(params=x, indices=[[3, 0], [1, 1]], axis=2, batch_dims=1), tf.gather(x, 1, axis=-1),
            tf.gather(x, np.zeros([0], np.int32), axis=1),
            ops.GatherNd(params=x, indices=[[1, 2], [5, 0]], bad_indices_policy="IGNORE"))
    c.fails(tf.gather(x, c.feed([-1])))


@case
def Range_rounding(c):
    c.check(tf.range(c.feed(np.float32(0.1)), 300, 0.1), rtol=0, atol=0)
    c.check(tf.range(c.feed(np.int64(2**62)), -2**62, -2**61))


@case
def Segment_versions(c):
    x, rows, ids = c.feed(floats(5, 2)), [4, 0, 0, 2], [0, 0, 2, 2]
    for op in (ops.SparseSegmentSumWithNumSegments, ops.SparseSegmentMeanWithNumSegments,
               ops.SparseSegmentSqrtNWithNumSegments):
        c.check(op(data=x, indices=rows, segment_ids=ids, num_segments=4))
    c.check(ops.SparseSegmentSumGrad(grad=x[:3], indices=rows, segment_ids=ids, output_dim0=6),
            ops.SparseSegmentMeanGradV2(grad=x[:3], indices=rows, segment_ids=ids, dense_output_dim0=6),
            tf.math.unsorted_segment_max(tf.cast(x, tf.half), [0, -1, 2, 2, 0], 4))


@case
def Sparse_relatives(c):
    a = tf.SparseTensor([[0, 1], [0, 3], [2, 0], [2, 1]], c.feed(floats(4)), [3, 4])
    b = tf.SparseTensor([[0, 1], [1, 1], [2, 3]], c.feed(floats(3)), [3, 4])
    dense = c.feed(floats(3, 4))
    c.check(tf.sparse.add(a, b), tf.sparse.add(a, b, threshold=10.0), tf.sparse.add(a, dense), a * dense[0], a / dense)
    c.check(tf.sparse.maximum(a, b), tf.sparse.minimum(a, b), tf.sparse.softmax(a))
    c.check(tf.sparse.concat(1, [a, b]), tf.sparse.slice(a, [0, 1], [5, 2]), tf.sparse.split(a, 3, 1))
    c.check(tf.sparse.reduce_sum(a, 1), tf.sparse.reduce_max(a, 0, keepdims=True),
            tf.sparse.reduce_sum(a, 0, output_is_sparse=True))
    for result in (tf.sparse.add(a, b), tf.sparse.slice(a, [0, 1], [5, 2]), tf.sparse.fill_empty_rows(a, 1.0)[0]):
        c.check(tf.gradients(result.values ** 2, a.values))


@case
def Set_operations(c):
    dense = c.feed(np.int32([[3, 1, 2], [4, 4, 5]]))
    sparse = tf.SparseTensor([[0, 0], [0, 1], [1, 0]], c.feed(np.int32([2, 7, 9])), [2, 2])
    c.check(tf.sets.intersection(dense, dense[:, :2]), tf.sets.union(dense, sparse), tf.sets.size(sparse),
            tf.sets.difference(sparse, tf.sparse.from_dense(dense), aminusb=False),
            tf.edit_distance(sparse, tf.sparse.from_dense(dense)))


@case
def Ragged_relatives(c):
    x = tf.RaggedTensor.from_nested_row_splits(c.feed(floats(5, 2)), [[0, 2, 2, 3], [0, 1, 4, 5]], validate=False)
    by_ids = tf.RaggedTensor.from_value_rowids(c.feed(floats(4)), [0, 0, 2, 2], 4, validate=False)
    c.check(x.to_sparse(), tf.gather(x, [[2, 0], [1, 0]]), x.to_tensor([7.0, 8.0], shape=[2, None, 2, 2]),
            by_ids.to_tensor())


@case
def Unique_halves(c):
    x = c.feed(np.float16([0.0, -0.0, np.nan, np.nan, 0, 1]))
    c.check(tf.unique(x)[1], tf.unique(tf.cast(x, tf.bfloat16))[1])


@case
def Roll_repeated(c):
    c.check(tf.roll(c.feed(floats(3, 5)), [2, -9, 4, 1], [1, 1, -1, 0]))


@case
def Ragged_variants(c):
    values = c.feed(floats(6, 2))
    rows = tf.RaggedTensor.from_row_splits(values, c.feed(np.int64([0, 1, 4, 4, 6])), validate=False)
    nested = tf.RaggedTensor.from_row_splits(rows, [0, 3, 3, 4], validate=False)
    for x in (rows, nested, nested.with_row_splits_dtype(tf.int32)):
        for batched in (False, True):
            packed = ops.RaggedTensorToVariant(rt_nested_splits=x.nested_row_splits, rt_dense_values=values,
                                               batched_input=batched)
            for variants in (packed, tf.stack([packed, packed])):
                result = ops.RaggedTensorFromVariant(
                    encoded_ragged=variants, input_ragged_rank=-1, Tvalues=tf.float32, Tsplits=x.row_splits.dtype,
                    output_ragged_rank=x.ragged_rank + variants.shape.rank - batched)
                c.check(result, tf.gradients(result[1] ** 2, values) if variants is packed else [])
    mapped = tf.map_fn(lambda row: tf.cumsum(row[1:]), rows,
                       fn_output_signature=tf.RaggedTensorSpec([None, 2], ragged_rank=0))
    c.check(mapped, tf.gradients(mapped.values ** 2, values))
    dense = ops.RaggedTensorToVariant(rt_nested_splits=[], rt_dense_values=c.feed(floats(3, 2), None),
                                      batched_input=True)
    c.check([ops.RaggedTensorFromVariant(encoded_ragged=dense, input_ragged_rank=-1, output_ragged_rank=rank,
                                         Tvalues=tf.float32) for rank in (0, 1)])


@case
def Sparse_serialized(c):
    x = tf.SparseTensor([[0, 0, 1], [0, 1, 3], [2, 0, 0]], c.feed(floats(3)), [3, 2, 4])
    other = tf.SparseTensor([[4, 0, 0]], [7.0], [5, 1, 1])
    for dtype in (tf.string, tf.variant):
        one, rows = tf.io.serialize_sparse(x, dtype), tf.io.serialize_many_sparse(x, dtype)
        pair = tf.stack([one, tf.io.serialize_sparse(other, dtype)])
        c.check([ops.DeserializeSparse(serialized_sparse=packed, dtype=tf.float32)
                 for packed in (one, rows, tf.stack([rows, rows]), pair)])
    rows = tf.io.serialize_many_sparse(x)
    c.check(tf.io.encode_base64(rows), tf.io.deserialize_many_sparse(rows, tf.float32))


@case
def Sparse_counts(c):
    x, weights = c.feed(np.int32([[1, 7, 1], [0, 3, 3]])), c.feed(floats(2, 3))
    for settings in ({}, {"minlength": 12}, {"maxlength": 4}, {"maxlength": 0}, {"binary_output": True}):
        c.check([tf.sparse.bincount(values, axis=-1, **settings)
                 for values in (x, x[0], x[:, :0], tf.sparse.from_dense(x), tf.RaggedTensor.from_tensor(x, [2, 3]))])
    c.check(tf.sparse.bincount(x, weights, axis=-1))
    c.fails(tf.sparse.bincount(-x, axis=-1).values)


@case
def Set_checks(c):
    words = c.feed(np.float32([[1.5, 2.5, 3], [1.25, 2.5, 0]]))
    c.check(tf.edit_distance(tf.sparse.from_dense(words), tf.sparse.from_dense(words[::-1])))
    c.fails(tf.sets.size(tf.SparseTensor([[1, 0], [0, 0]], c.feed(np.int32([1, 2])), [2, 2])))


@case
def Rare_versions(c):
    x, rows, ids = c.feed(floats(3, 2)), [4, 0, 0, 2], [0, 0, 2, 2]
    a = tf.SparseTensor([[0, 1], [2, 0], [2, 1]], c.feed(floats(3)), [3, 2])
    c.check(ops.ParallelConcat(values=[x[:1], x[2:]], shape=[2, 2]), ops.InplaceSub(x=-x, i=[1], v=floats(1, 2)),
            ops.InvGrad(y=x, dy=x), ops.GuaranteeConst(input=x), tf.sparse.reduce_max(a, 1, output_is_sparse=True),
            ops.SparseDenseCwiseAdd(sp_indices=a.indices, sp_values=a.values, sp_shape=a.dense_shape, dense=x),
            [op(grad=x, indices=rows, segment_ids=ids, dense_output_dim0=6)
             for op in (ops.SparseSegmentSumGradV2, ops.SparseSegmentSqrtNGradV2)],
            ops.ShardedFilespec(basename="a", num_shards=3),
            ops.RegexFullMatch(input=["ab", "b"], pattern=c.feed("a.")),
            ops.ImageProjectiveTransformV2(images=x[None, ..., None], transforms=[[1, 0, 0.5, 0, 1, -1, 0, 0]],
                                           output_shape=[3, 3], interpolation="BILINEAR"))
    filled = ops.RaggedFillEmptyRows(value_rowids=[0, 2, 2], values=a.values, nrows=4, default_value=7.0)
    c.check(filled, ops.RaggedFillEmptyRowsGrad(reverse_index_map=filled[3], grad_values=filled[1]))


if __name__ == "__main__":
    main()
