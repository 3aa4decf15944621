import numpy as np
import tensorflow as tf

def positional_encoding(length, depth):
    angles = tf.range(length, dtype=tf.float32)[:, tf.newaxis] / 10000 ** (tf.range(depth // 2, dtype=tf.float32) / depth)
    return tf.concat([tf.sin(angles), tf.cos(angles)], axis=-1)


def split_heads(x, heads):
    return tf.transpose(tf.reshape(x, (tf.shape(x)[0], -1, heads, x.shape[-1] // heads)), perm=[0, 2, 1, 3])


@tf.function(input_signature=[tf.TensorSpec([None, None], tf.int32)])
def encode(tokens):
    size = tf.shape(tokens)[1]
    x = tf.gather(table, tokens) * tf.math.sqrt(tf.cast(4, tf.float32)) + positional_encoding(size, 4)
    padding = tf.cast(tf.math.equal(tokens, 0), tf.float32)[:, tf.newaxis, tf.newaxis, :]
    mask = tf.maximum(padding, 1 - tf.linalg.band_part(tf.ones((size, size)), -1, 0))
    q = split_heads(tf.einsum("bld,de->ble", x, mixing), 2)
    weights = tf.nn.softmax(tf.matmul(q, q, transpose_b=True) / tf.math.sqrt(2.0) + mask * -1e9, axis=-1)
    x += tf.reshape(tf.transpose(weights @ q, [0, 2, 1, 3]), tf.shape(x))
    mean, variance = tf.nn.moments(x, axes=[-1], keepdims=True)
    return tf.nn.gelu((x - mean) * tf.math.rsqrt(variance + 1e-6))


rng = np.random.RandomState(13)
table = tf.Variable(rng.randn(5, 4).astype(np.float32))
mixing = tf.Variable(rng.randn(4, 4).astype(np.float32) * 0.3)
tokens = tf.constant([[3, 1, 0], [2, 4, 4]])
with tf.GradientTape() as tape:
    out = encode(tokens)
    loss = tf.reduce_sum(tf.boolean_mask(out, tokens != 0) ** 2)
print(out.shape, round(float(loss), 3))
for gradient in tape.gradient(loss, [table, mixing]):
    print(np.round(tf.convert_to_tensor(gradient).numpy()[1], 3))
print(tf.gather(out, tf.argmax(tokens, 1), batch_dims=1).shape, tf.gather_nd(tokens, [[1], [0]], batch_dims=1))
