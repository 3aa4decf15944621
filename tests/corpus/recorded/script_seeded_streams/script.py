import tensorflow as tf

tf.random.set_seed(5)
print(
    tf.random.normal([2], seed=1),
    tf.random.normal([3, 1], seed=1),
    tf.random.uniform([2], 0, 99, tf.int32, seed=1),
    tf.random.uniform([2], 0, 99, tf.int32, seed=1),
    tf.random.truncated_normal([2], seed=2),
    tf.random.truncated_normal([2], seed=2),
)
f = tf.function(
    lambda: (
        tf.random.normal([2]),
        tf.nn.dropout(tf.ones(5), 0.5),
        tf.random.uniform([], 0, 99, tf.int32),
        tf.random.truncated_normal([2], dtype="float64"),
    )
)
for i in range(3):
    print(f())
