import numpy as np
import tensorflow as tf
from tensorflow.keras import layers, Model, Input

tf.keras.utils.set_random_seed(7)
i1 = Input(shape=(4,), name="num")
i2 = Input(shape=(3,), dtype="int32", name="tok")
e = layers.GlobalAveragePooling1D()(layers.Embedding(10, 4)(i2))
h = layers.Dense(4, activation="relu")(i1) + e
o1 = layers.Dense(1, activation="sigmoid", name="p")(h)
o2 = layers.Dense(3, name="c")(layers.concatenate([h, i1]))
m = Model([i1, i2], [o1, o2])
print(h.shape, m.output_shape, m.count_params(), [l.name for l in m.layers if l.weights])
m.compile(
    "adam",
    {"p": "binary_crossentropy", "c": tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)},
    loss_weights={"p": 1.0, "c": 0.2},
    metrics={"p": ["accuracy"]},
)
r = np.random.RandomState(0)
X = {"num": r.randn(20, 4), "tok": r.randint(0, 10, (20, 3))}
Y = {"p": r.randint(0, 2, (20, 1)), "c": r.randint(0, 3, 20)}
hist = m.fit(X, Y, epochs=2, batch_size=8, shuffle=False, verbose=0)
print({k: v for k, v in sorted(hist.history.items())})
feat = Model(m.inputs, m.get_layer("c").input)
print(feat.predict(X, verbose=0).shape)
tf.keras.utils.set_random_seed(2)
r = np.random.RandomState(1)
X = r.rand(60, 6, 6)
y = (X[:, 0, 0] * 3).astype(int)
model = tf.keras.models.Sequential(
    [
        tf.keras.layers.Flatten(input_shape=(6, 6)),
        tf.keras.layers.Dense(16, activation=tf.nn.relu),
        tf.keras.layers.Dropout(0.2),
        tf.keras.layers.Dense(3, activation="softmax"),
    ]
)


class Stop(tf.keras.callbacks.Callback):
    def on_epoch_end(self, epoch, logs={}):
        print(epoch, logs)
        if epoch == 2:
            self.model.stop_training = True


model.compile(optimizer=tf.keras.optimizers.Adam(0.01), loss="sparse_categorical_crossentropy", metrics=["accuracy"])
model.fit(X, y, epochs=10, validation_split=0.2, shuffle=False, verbose=0, callbacks=[Stop()])
print(model.evaluate(X, y, verbose=0), model(X[:1]).numpy(), np.argmax(model.predict(X[:5], verbose=0), 1))
tf.keras.utils.set_random_seed(1)
inp = tf.keras.Input((8, 8, 1))
x = tf.keras.layers.Conv2D(3, 3, activation="relu", name="conv")(inp)
x = tf.keras.layers.MaxPooling2D((2, 2))(x)
x = tf.keras.layers.Flatten()(x)
model = tf.keras.Model(inp, tf.keras.layers.Dense(2)(x))
model.trainable = False
cam = tf.keras.models.Model([model.inputs], [model.get_layer("conv").output, model.output])
img = tf.convert_to_tensor(np.random.rand(1, 8, 8, 1), tf.float32)
with tf.GradientTape() as tape:
    tape.watch(img)
    conv, p = cam(img)
    c = p[:, tf.argmax(p[0])]
gc, gi = tape.gradient(c, [conv, img])
print(tf.reduce_mean(gc, axis=(0, 1, 2)), tf.reduce_sum(tf.sign(gi)), len(model.trainable_weights))
v = tf.keras.layers.TextVectorization(max_tokens=10, output_sequence_length=4)
v.adapt(["The cat sat.", "the dog, the cat!"])
print([str(w) for w in v.get_vocabulary()], v(["the bird sat"]))
s = tf.keras.layers.StringLookup(vocabulary=["a", "b"], mask_token=None)
print(s(["b", "z"]), tf.keras.layers.StringLookup(vocabulary=s.get_vocabulary(), invert=True)([2, 1]))


single = tf.keras.Sequential([tf.keras.layers.Dense(1, kernel_initializer="ones")])
single.compile("sgd", "mse")
print([float(single.train_on_batch(np.eye(2), np.zeros(2))) for _ in range(2)])
