import numpy as np
import tensorflow as tf

rng = np.random.RandomState(17)
kernel = tf.constant(rng.randn(3, 3, 1, 2), tf.float32)
readout = tf.constant(rng.randn(8, 3), tf.float32)


def model(images):
    features = tf.nn.leaky_relu(tf.nn.conv2d(tf.image.resize(images, (4, 4)), kernel, strides=1, padding="SAME"), 0.1)
    return tf.reshape(tf.nn.max_pool2d(features, 2, 2, "VALID"), [len(images), -1]) @ readout


image = tf.convert_to_tensor(rng.rand(1, 6, 6, 1), dtype=tf.float32)
with tf.GradientTape() as tape:
    tape.watch(image)
    loss = tf.keras.losses.CategoricalCrossentropy()(tf.one_hot([1], 3), tf.nn.softmax(model(image)))
fooled = tf.clip_by_value(image + 0.1 * tf.sign(tape.gradient(loss, image)), 0, 1)
print(loss.numpy(), model(fooled).numpy(), tf.image.total_variation(fooled).numpy())

alphas = tf.linspace(start=0.0, stop=1.0, num=6)[:, tf.newaxis, tf.newaxis, tf.newaxis]
path = alphas * image
with tf.GradientTape() as tape:
    tape.watch(path)
    chances = tf.nn.softmax(model(path), axis=-1)[:, 2]
slopes = tape.gradient(chances, path)
print(tf.math.reduce_mean((slopes[2:] + slopes[1:-1]) / tf.constant(2.0), axis=0).numpy()[:2, :3, 0])

x = tf.Variable([[1.0], [2.0]])
with tf.GradientTape() as outer:
    with tf.GradientTape() as inner:
        height = tf.reduce_sum(tf.linalg.matmul(x, x, transpose_b=True) ** 2)
    slope = inner.gradient(height, x)
curvature = tf.reshape(outer.jacobian(slope, x), [2, 2])
x.assign_sub(tf.linalg.solve(curvature + tf.eye(2) * 1e-3, slope))
print(x.numpy().ravel())
