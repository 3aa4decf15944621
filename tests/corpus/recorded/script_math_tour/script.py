import tensorflow as tf

m = tf.constant([[4.0, 1.0], [1.0, 3.0]])
v = tf.constant([1.0, 2.0])
for result in (
        m @ m, tf.linalg.inv(m), tf.linalg.det(m), tf.linalg.solve(m, v[:, None]), tf.linalg.cholesky(m),
        tf.linalg.matvec(m, v), tf.linalg.trace(m), tf.linalg.eigvalsh(m), tf.linalg.svd(m, compute_uv=False),
        tf.norm(m), tf.norm(m, ord=1, axis=0), tf.tensordot(v, v, 0), tf.tensordot(m, m, [[0], [1]]),
        tf.einsum("i,ij,j", v, m, v), tf.linalg.diag(v), tf.linalg.band_part(m, -1, 0),
        tf.matmul(tf.stack([m, m]), m, transpose_b=True)[1], tf.math.reduce_std(m), tf.math.reduce_variance(m, 1),
        tf.reduce_logsumexp(m, axis=0, keepdims=True), tf.reduce_prod(m), tf.argmax(m), tf.argmin(v), tf.cumsum(v),
        tf.math.count_nonzero(m - 1), tf.math.l2_normalize(v), tf.math.divide_no_nan(v, [0.0, 4.0]),
        tf.math.segment_sum([1, 2, 3], [0, 0, 1]), tf.math.bincount([1, 1, 3]), tf.round([0.5, 1.5]),
        tf.math.confusion_matrix([0, 1, 1], [0, 1, 0]), tf.math.is_nan(tf.math.log(-v)), tf.add_n([v, v, v]),
        tf.nn.softmax(m, axis=0), tf.nn.log_softmax(v), tf.nn.gelu(v), tf.nn.leaky_relu(-v), tf.nn.silu(v),
        tf.nn.moments(m, [0])[1], tf.nn.sigmoid_cross_entropy_with_logits([1.0, 0.0], v),
        tf.nn.sparse_softmax_cross_entropy_with_logits([0, 1], m), tf.clip_by_global_norm([m, v], 1.0)[0][1]):
    print(result)

image = tf.reshape(tf.range(16.0), [1, 4, 4, 1])
print(tf.squeeze(tf.nn.conv2d(image, tf.ones([2, 2, 1, 1]), strides=2, padding="SAME")))
print(tf.squeeze(tf.nn.max_pool2d(image, 2, 2, "VALID")), tf.squeeze(tf.nn.avg_pool(image, [1, 4, 4, 1], 1, "VALID")))
print(tf.squeeze(tf.nn.conv1d(image[0, :1], tf.ones([2, 1, 1]), 1, "VALID")))
