import numpy as np
import tensorflow as tf

numbers = tf.data.Dataset.range(10)
print(list(numbers.skip(2).take(3).as_numpy_iterator()), numbers.cardinality().numpy())
print([batch.numpy().tolist() for batch in numbers.map(lambda n: n * n).batch(4, drop_remainder=True)])
print(sorted(int(n) for n in numbers.shuffle(5, seed=1)), numbers.reduce(np.int64(0), lambda a, b: a + b).numpy())
table = tf.data.Dataset.from_tensor_slices({"a": [1, 2, 3], "b": [[1.0], [2.0], [3.0]]})
for index, row in table.repeat().enumerate().take(4):
    print(index.numpy(), row["a"].numpy(), row["b"].numpy())
pairs = tf.data.Dataset.zip((numbers, numbers.map(lambda n: n + 100))).filter(lambda a, b: a % 3 == 0)
iterator = iter(pairs.batch(2).unbatch().cache())
print(next(iterator), iterator.get_next()[1])
words = tf.data.Dataset.from_generator(lambda: (range(n) for n in (1, 3)),
                                       output_signature=tf.TensorSpec([None], tf.int32))
print([row.numpy() for row in words.concatenate(words.take(1))])


@tf.function
def total(dataset):
    result = tf.constant(0, tf.int64)
    for a, b in dataset:
        result += b - a
        if result > 250:
            break
    return result


print(total(pairs), total(pairs.take(1)))
