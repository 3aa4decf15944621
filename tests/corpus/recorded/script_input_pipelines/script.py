import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

features = np.arange(20, dtype=np.float32).reshape(10, 2)
labels = features.sum(1, keepdims=True) / 10

dataset = tf.data.Dataset.from_tensor_slices((features, labels)).map(lambda x, y: (x / 10, y)).batch(4).repeat(2)
x, y = tf.data.make_one_shot_iterator(dataset).get_next()
print(x.shape, y.dtype)
w = tf.Variable(tf.zeros([2, 1]))
loss = tf.losses.mean_squared_error(y, tf.matmul(x, w))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    try:
        while True:
            print(sess.run([train, loss, tf.shape(x)])[1:])
    except tf.errors.OutOfRangeError:
        print("End of dataset")

    limit = tf.placeholder(tf.int64, shape=[])
    iterator = tf.data.make_initializable_iterator(tf.data.Dataset.range(limit).filter(lambda n: tf.equal(n % 2, 0)))
    following = iterator.get_next()
    for size in (3, 6):
        sess.run(iterator.initializer, feed_dict={limit: size})
        print([sess.run(following) for _ in range((size + 1) // 2)])
