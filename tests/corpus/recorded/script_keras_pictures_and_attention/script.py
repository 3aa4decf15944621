import numpy as np
import tensorflow as tf
from keras import layers, utils

picture = np.arange(20, dtype="float32").reshape(1, 4, 5, 1)
# Limits that are equal leave nothing to chance.
for layer in (
    layers.RandomRotation((0.1, 0.1)),
    layers.RandomZoom((0.3, 0.3), (-0.2, -0.2), fill_mode="constant"),
    layers.RandomTranslation((0.25, 0.25), (-0.2, -0.2)),
    layers.RandomBrightness((0.1, 0.1)),
):
    print(np.ravel(layer(picture) + 1).tolist(), np.array_equal(layer(picture, training=False), picture))
flips = layers.RandomFlip("horizontal")(np.repeat(picture, 64, 0))
print(sorted(set(flips[:, 0, 0, 0].numpy().tolist())))
print(sorted(set(tf.reduce_sum(layers.SpatialDropout2D(0.5)(tf.ones([1, 2, 2, 64]), training=True), [1, 2])[0].numpy())))

query, value = np.random.RandomState(0).rand(2, 1, 3, 2).astype("float32")
masks = [tf.constant([[True, True, False]]), tf.constant([[False, True, True]])]
print(*layers.Attention(use_scale=True)([query, value], return_attention_scores=True, use_causal_mask=True))
print(layers.Attention()([query, value, query], mask=masks), layers.AdditiveAttention(use_scale=False)([query, value]))


class Ramps(utils.Sequence):
    def __len__(self):
        return 3

    def __getitem__(self, index):
        return np.full((2, 2), index / 3), np.ones(2)


utils.set_random_seed(1)
model = tf.keras.Sequential([layers.Input((2,)), layers.Dense(1)])
model.compile("sgd", "mse")
print(model.fit(Ramps(), epochs=2, shuffle=False, verbose=0).history, model.optimizer.get_config()["momentum"])
twin = tf.keras.models.clone_model(model)
print(twin.count_params(), np.array_equal(twin.get_weights()[0], model.get_weights()[0]))

ids, weights = tf.sparse.from_dense([[1, 2], [2, 0]]), tf.sparse.from_dense([[2.0, 1.0], [3.0, 0.0]])
for combiner in ("sum", "mean", "sqrtn"):
    print(tf.nn.embedding_lookup_sparse(value[0], ids, weights, combiner=combiner))
print(tf.linalg.eigvals(tf.constant([[2.0, 1.0], [0.0, 3.0]])), tf.linalg.sqrtm([[4.0, 1.0], [0.0, 9.0]]))
print(tf.random.stateless_poisson([3], [1, 2], 4.0), tf.random.stateless_binomial([3], [1, 2], 10.0, 0.5))
