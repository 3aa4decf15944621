import tensorflow as tf

for _ in range(2):
    tf.random.set_seed(42)
    print(tf.random.uniform([3]), tf.random.normal([2], mean=5.0, stddev=2.0), sep="\n")
print(tf.random.uniform([4], 0, 10, tf.int32))
print(tf.random.uniform([2], -1, 1, seed=7))
print(tf.random.stateless_normal([2], seed=[1, 2]), tf.random.stateless_uniform([2], (3, 4), 5, 6), sep="\n")
print(sorted(tf.random.shuffle(tf.range(5)).numpy()), tf.random.categorical([[0.0, 99.0]], 3))
print(tf.reduce_max(tf.abs(tf.random.truncated_normal([500]))) <= 2)


@tf.function
def noise():
    return tf.random.uniform([2])


print(noise(), tf.reduce_any(noise() != noise()))
