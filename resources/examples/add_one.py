import tensorflow as tf


@tf.function
def add_one(x):
    return x + 1


print(add_one(tf.constant([1.0, 2.0, 3.0, 4.0, 5.0])))
