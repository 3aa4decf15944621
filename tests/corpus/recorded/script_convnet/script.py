import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

rng = np.random.RandomState(3)
pictures = rng.rand(16, 64).astype(np.float32)
answers = np.eye(4)[rng.randint(4, size=16)]


def weight_variable(shape, seed):
    return tf.Variable(tf.truncated_normal(shape, stddev=0.1, seed=seed))


def bias_variable(shape):
    return tf.Variable(tf.constant(0.1, shape=shape))


x = tf.placeholder(tf.float32, [None, 64])
y_ = tf.placeholder(tf.float32, [None, 4])
keep_prob = tf.placeholder(tf.float32)
x_image = tf.reshape(x, [-1, 8, 8, 1])
h_conv1 = tf.nn.relu(tf.nn.conv2d(x_image, weight_variable([3, 3, 1, 4], 1), strides=[1, 1, 1, 1], padding="SAME")
                     + bias_variable([4]))
h_pool1 = tf.nn.max_pool(h_conv1, ksize=[1, 2, 2, 1], strides=[1, 2, 2, 1], padding="SAME")
norm1 = tf.nn.lrn(h_pool1, 4, bias=1.0, alpha=0.001 / 9.0, beta=0.75, name="norm1")
h_conv2 = tf.nn.relu(tf.nn.bias_add(tf.nn.conv2d(norm1, weight_variable([3, 3, 4, 6], 2), [1, 1, 1, 1], "SAME"),
                                    bias_variable([6])))
h_pool2 = tf.nn.avg_pool(h_conv2, [1, 2, 2, 1], [1, 2, 2, 1], "VALID")
features = h_pool2.get_shape()[1:4].num_elements()
flat = tf.reshape(h_pool2, [-1, features])
dim = flat.get_shape()[1].value
h_fc1 = tf.nn.dropout(tf.nn.relu_layer(flat, weight_variable([dim, 10], 3), bias_variable([10])), keep_prob)
y_conv = tf.matmul(h_fc1, weight_variable([10, 4], 4)) + bias_variable([4])
print(h_conv1.get_shape(), h_pool1.shape, h_pool2.shape.as_list(), y_conv.shape)

cross_entropy = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits_v2(labels=y_, logits=y_conv))
train_step = tf.train.AdamOptimizer(1e-2).minimize(cross_entropy)
sess = tf.InteractiveSession()
sess.run(tf.global_variables_initializer())
for i in range(6):
    train_step.run(feed_dict={x: pictures, y_: answers, keep_prob: 1.0})
    print("step %d, loss %.4f" % (i, cross_entropy.eval({x: pictures, y_: answers, keep_prob: 1.0})))
print(sum(np.prod(v.get_shape().as_list()) for v in tf.trainable_variables()))
