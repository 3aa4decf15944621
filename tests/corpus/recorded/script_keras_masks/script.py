import numpy as np
import tensorflow as tf
from tensorflow import keras

layers = keras.layers
x = np.array([[1, 2, 3, 0], [4, 5, 0, 0], [2, 0, 0, 0]])
y = np.array([[1, 0, 1, 0], [1, 1, 0, 0], [0, 0, 0, 0]])


def tried(*make, y=y, loss="sparse_categorical_crossentropy"):
    keras.utils.set_random_seed(1)
    m = keras.Sequential([layers.Embedding(6, 3, mask_zero=True)] + [f() for f in make])
    m.compile("sgd", loss, metrics=["accuracy"])
    return {k: v for k, v in m.fit(x, y, epochs=2, verbose=0).history.items()}


def attended():
    keras.utils.set_random_seed(1)
    e = layers.Embedding(6, 3, mask_zero=True)(x)
    return layers.MultiHeadAttention(1, 2)(e, e).numpy()


print(tried(lambda: layers.GRU(2, return_sequences=True), lambda: layers.Dense(2, "softmax")))
print(
    tried(
        lambda: layers.LSTM(2, return_sequences=True),
        lambda: layers.Dropout(0.0),
        lambda: layers.SimpleRNN(2),
        lambda: layers.Dense(2, "softmax"),
        y=y[:, 0],
    )
)
print(tried(lambda: layers.GlobalAveragePooling1D(), lambda: layers.Dense(2, "softmax"), y=y[:, 0]))
print(
    tried(
        lambda: layers.Conv1D(2, 1),
        lambda: layers.GlobalAveragePooling1D(),
        lambda: layers.Dense(2, "softmax"),
        y=y[:, 0],
    )
)
print(
    tried(
        lambda: layers.LayerNormalization(),
        lambda: layers.TimeDistributed(layers.Dense(1, "sigmoid")),
        y=y[..., None],
        loss="binary_crossentropy",
    )
)
print(attended())
print(layers.Masking(2.0)(np.array([[[2.0, 2], [1, 2]]]))._keras_mask)
