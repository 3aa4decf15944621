import numpy as np
import tensorflow as tf
from tensorflow import keras

layers = keras.layers


def sample(*s):
    return np.random.RandomState(len(s)).randn(*s).astype("float32")


def tried(make, *xs, **kw):
    keras.backend.clear_session()
    keras.utils.set_random_seed(3)
    l = make()
    xs = [tf.nest.map_structure(tf.constant, x) for x in xs]
    with tf.GradientTape() as t:
        y = tf.nest.flatten(l(*xs, **kw))
        s = 20 + sum(
            (tf.reduce_sum(tf.sin(o * tf.reshape(tf.cos(tf.range(tf.size(o), dtype="float32")), o.shape))) for o in y)
        )
    g = t.gradient(s, l.trainable_weights) if l.trainable_weights else []
    return (
        l.name,
        [tuple(o.shape) for o in y],
        float(s),
        [(w.path, tuple(w.shape), float(np.abs(w.numpy()).sum())) for w in l.weights],
        [float(tf.reduce_sum(abs(tf.convert_to_tensor(x)))) for x in g],
        [float(x) for x in l.losses],
    )


steps = tf.constant([[True, True, False, False], [True, True, True, False]])
print(
    tried(
        lambda: layers.Dense(3, "tanh", kernel_regularizer="l2", activity_regularizer=keras.regularizers.l1(0.1)),
        sample(2, 4),
    )
)
print(
    tried(lambda: layers.Dense(3, kernel_initializer="he_normal", bias_initializer="random_uniform"), sample(2, 5, 4))
)
print(tried(lambda: layers.Dense(3, kernel_initializer=keras.initializers.Orthogonal(seed=1)), sample(2, 4)))
print(tried(lambda: layers.Dense(3, kernel_initializer="normal", activation="gelu"), sample(2, 4)))
print(tried(lambda: layers.Dense(3, kernel_initializer="lecun_uniform", activation="swish"), sample(2, 4)))
print(tried(lambda: layers.Conv1D(3, 2, padding="causal", dilation_rate=2), sample(2, 6, 2)))
print(tried(lambda: layers.Conv2D(4, 3, strides=2, padding="same", groups=2), sample(2, 6, 5, 2)))
print(tried(lambda: layers.Conv3D(2, 2), sample(1, 3, 3, 3, 2)))
print(tried(lambda: layers.Conv2DTranspose(2, 3, strides=2), sample(1, 3, 3, 2)))
print(tried(lambda: layers.Conv2DTranspose(2, 3, 2, "same"), sample(1, 3, 3, 2)))
print(tried(lambda: layers.Conv1DTranspose(2, 3, 2), sample(1, 3, 2)))
print(tried(lambda: layers.DepthwiseConv2D(2, depth_multiplier=2), sample(1, 3, 3, 2)))
print(tried(lambda: layers.SeparableConv2D(3, 2), sample(1, 3, 3, 2)))
print(tried(lambda: layers.MaxPooling2D(), sample(1, 5, 4, 2)))
print(tried(lambda: layers.AveragePooling1D(3, 2, "same"), sample(1, 6, 2)))
print(tried(lambda: layers.MaxPool3D(), sample(1, 2, 4, 2, 2)))
print(tried(lambda: layers.GlobalAveragePooling2D(), sample(1, 5, 4, 2)))
print(tried(lambda: layers.GlobalMaxPool1D(keepdims=True), sample(1, 5, 2)))
print(tried(lambda: layers.ZeroPadding2D((1, 2)), sample(1, 2, 2, 1)))
print(tried(lambda: layers.ZeroPadding1D((1, 2)), sample(1, 2, 1)))
print(tried(lambda: layers.Cropping2D(((1, 0), (0, 1))), sample(1, 3, 3, 1)))
print(tried(lambda: layers.UpSampling2D((2, 3)), sample(1, 2, 2, 2)))
print(tried(lambda: layers.UpSampling2D(interpolation="bilinear"), sample(1, 2, 2, 2)))
print(tried(lambda: layers.Flatten(), sample(2, 2, 3)))
print(tried(lambda: layers.Reshape((-1, 2)), sample(2, 2, 3)))
print(tried(lambda: layers.Permute((2, 1)), sample(2, 2, 3)))
print(tried(lambda: layers.RepeatVector(2), sample(2, 3)))
print(tried(lambda: layers.Dropout(0.5), sample(4, 5), training=True))
print(tried(lambda: layers.Dropout(0.5), sample(4, 5)))
print(tried(lambda: layers.GaussianNoise(0.5), sample(4, 5), training=True))
print(tried(lambda: layers.BatchNormalization(), sample(4, 3), training=True))
print(tried(lambda: layers.BatchNormalization(axis=1, momentum=0.5), sample(4, 3, 2, 2), training=True))
print(tried(lambda: layers.BatchNormalization(), sample(4, 3)))
print(tried(lambda: layers.LayerNormalization(), sample(2, 3, 4)))
print(tried(lambda: layers.Embedding(5, 3), np.array([[1, 2], [4, 1]])))
print(tried(lambda: layers.ReLU(1.0, 0.1, 0.2), sample(2, 3)))
print(tried(lambda: layers.LeakyReLU(), sample(2, 3)))
print(tried(lambda: layers.ELU(0.5), sample(2, 3)))
print(tried(lambda: layers.PReLU(), sample(2, 3)))
print(tried(lambda: layers.Softmax(), sample(2, 3)))
print(tried(lambda: layers.Activation("hard_sigmoid"), sample(2, 3)))
print(tried(lambda: layers.Lambda(lambda x: x * 2), sample(2, 3)))
print(tried(lambda: layers.Rescaling(0.5, 1), sample(2, 3)))
print(tried(lambda: layers.Add(), [sample(2, 3), sample(2, 3)]))
print(tried(lambda: layers.Concatenate(), [sample(2, 3), sample(2, 1)]))
print(tried(lambda: layers.Dot(1, True), [sample(2, 3), sample(2, 3) + 1]))
print(tried(lambda: layers.Dot((1, 2)), [sample(2, 3, 4), sample(2, 5, 3)]))
print(tried(lambda: layers.SimpleRNN(3), sample(2, 4, 2)))
print(tried(lambda: layers.LSTM(3, return_sequences=True, return_state=True), sample(2, 4, 2)))
print(tried(lambda: layers.LSTM(3, return_sequences=True), sample(2, 4, 2), mask=steps))
print(tried(lambda: layers.GRU(3, go_backwards=True), sample(2, 4, 2)))
print(tried(lambda: layers.GRU(3, stateful=True), sample(2, 4, 2)))
print(tried(lambda: layers.RNN(layers.GRUCell(2)), sample(2, 4, 2)))
print(tried(lambda: layers.Bidirectional(layers.LSTM(2, return_sequences=True)), sample(2, 4, 2)))
print(tried(lambda: layers.Bidirectional(layers.GRU(2, return_sequences=True)), sample(2, 4, 2), mask=steps))
print(tried(lambda: layers.TimeDistributed(layers.Dense(2)), sample(2, 4, 3)))
print(
    tried(
        lambda: keras.Sequential([layers.Dense(3), layers.BatchNormalization(), layers.Dropout(0.2), layers.Dense(1)]),
        sample(4, 2),
        training=True,
    )
)
keras.utils.set_random_seed(3)
print(
    *layers.MultiHeadAttention(2, 3)(
        sample(1, 3, 4), sample(1, 3, 4), use_causal_mask=True, return_attention_scores=True
    )
)
