import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

rng = np.random.RandomState(16)


class Network:
    def __init__(self, scope):
        with tf.variable_scope(scope):
            self.state = tf.placeholder(shape=[None, 3], dtype=tf.float32)
            self.q = tf.layers.Dense(2, kernel_initializer=tf.constant_initializer(rng.randn(3, 2)))(self.state)
        self.variables = tf.get_collection(tf.GraphKeys.TRAINABLE_VARIABLES, scope)


online, target = Network("online"), Network("target")
copy = [tf.assign(old, 0.5 * new.value() + 0.5 * old.value()) for old, new in zip(target.variables, online.variables)]
actions, rewards = tf.placeholder(tf.int32, [None]), tf.placeholder(tf.float32, [None])
done = tf.placeholder(tf.bool, [None])
taken = tf.reduce_sum(online.q * tf.one_hot(actions, 2, 1.0, 0.0), reduction_indices=1)
same = tf.gather(tf.reshape(online.q, [-1]), tf.range(0, tf.shape(online.q)[0]) * tf.shape(online.q)[1] + actions)
wanted = tf.stop_gradient(rewards + 0.9 * tf.where(done, tf.zeros_like(rewards), tf.reduce_max(target.q, axis=1)))
error = tf.abs(taken - wanted)
huber = tf.reduce_mean(tf.where(error < 1.0, 0.5 * tf.square(error), error - 0.5))
chances = tf.nn.softmax(online.q)
entropy = -tf.reduce_sum(chances * tf.log(tf.clip_by_value(chances, 1e-10, 1.0)))
train = tf.train.RMSPropOptimizer(0.05, 0.99, 0.0, 1e-6).minimize(huber - 0.01 * entropy, var_list=online.variables)
sample = tf.squeeze(tf.multinomial(tf.log(chances), num_samples=1), axis=1)
print([v.name for v in target.variables], sample.shape, sample.dtype)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(3):
        feed = {online.state: rng.randn(4, 3), target.state: rng.randn(4, 3), actions: rng.randint(2, size=4),
                rewards: rng.rand(4), done: [False, True, False, False]}
        print(*sess.run([huber, tf.reduce_all(tf.equal(taken, same))], feed))
        sess.run(train, feed)
        sess.run(copy)
