import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

rng = np.random.RandomState(9)
data = np.concatenate([rng.randn(10, 2) + centre for centre in ([0, 0], [6, 6], [-6, 5])]).astype(np.float32)
points = tf.constant(data)
centroids = tf.Variable(tf.slice(points, [8, 0], [3, -1]))
distances = tf.reduce_sum(tf.squared_difference(tf.expand_dims(points, 0), tf.expand_dims(centroids, 1)), 2)
assignments = tf.argmin(distances, 0)
means = [tf.reduce_mean(tf.gather(points, tf.reshape(tf.where(tf.equal(assignments, c)), [1, -1])),
                        reduction_indices=[1]) for c in range(3)]
update = tf.assign(centroids, tf.concat(means, 0))
parts = tf.dynamic_partition(points, tf.to_int32(assignments), 3)
sizes = tf.unsorted_segment_sum(tf.ones_like(assignments), assignments, 3)

query = tf.placeholder("float", [2])
nearest = tf.arg_min(tf.reduce_sum(tf.abs(tf.add(points, tf.negative(query))), reduction_indices=1), 0)
_, closest = tf.nn.top_k(-tf.norm(points - query, axis=1), k=5, sorted=True)
kinds, _, votes = tf.unique_with_counts(tf.gather(assignments, closest))
with tf.Session() as sess:
    sess.run(tf.initialize_all_variables())
    for step in range(4):
        sess.run(update)
    print(sess.run(centroids), sess.run(sizes), [len(part) for part in sess.run(parts)])
    print(sess.run([nearest, kinds[tf.argmax(votes)]], {query: [5, 5]}))
