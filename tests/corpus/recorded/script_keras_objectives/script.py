import numpy as np
import tensorflow as tf
from tensorflow import keras

y = np.array([[0.0, 1, 0], [1, 0, 0], [0, 0, 1]], "f")
p = np.array([[0.2, 0.7, 0.1], [0.3, 0.6, 0.1], [0, 0.25, 0.75]], "f")
s = np.array([1, 0, 2])
w = np.array([1.0, 2, 0.5], "f")


def measured(m, a=y, b=p, **k):
    m.update_state(a, b, **k)
    m.update_state(a[:2], b[:2])
    return (m.name, m.result().numpy())


def stepped(o):
    v = tf.Variable([1.0, -2.0])
    for i in range(4):
        o.apply_gradients([(v * v + i, v)])
    return (v.numpy(), int(o.iterations))


print(
    [
        (n, float(getattr(keras.losses, n)()(y, p, w)))
        for n in "MeanSquaredError MeanAbsoluteError MeanSquaredLogarithmicError Huber LogCosh Poisson KLDivergence CosineSimilarity Hinge SquaredHinge BinaryCrossentropy CategoricalCrossentropy".split()
    ]
)
print(
    keras.losses.MeanAbsolutePercentageError()(y + 1, p),
    keras.losses.SparseCategoricalCrossentropy(reduction="none")(s, p),
    keras.losses.binary_crossentropy([[1.0]], [[0.0]]),
)
print(
    [
        measured(getattr(keras.metrics, n)())
        for n in "MeanSquaredError RootMeanSquaredError BinaryAccuracy CategoricalAccuracy CategoricalCrossentropy Precision Recall AUC TruePositives FalseNegatives CosineSimilarity".split()
    ]
)
print(
    measured(keras.metrics.TopKCategoricalAccuracy(k=1)),
    measured(keras.metrics.SparseCategoricalAccuracy(), s, sample_weight=w),
    measured(keras.metrics.Precision(thresholds=[0.2, 0.65])),
    measured(keras.metrics.AUC(), sample_weight=w),
)
print(keras.metrics.Sum()([1, 2]), keras.metrics.Mean()([1, 2]), keras.metrics.binary_accuracy(y, p))
print(
    keras.utils.to_categorical([1, 0]),
    keras.utils.pad_sequences([[1], [1, 2, 3]], 2),
    keras.constraints.MaxNorm(1)(tf.constant(y * 3)),
    keras.regularizers.L1L2(0.1, 0.2)(p),
)
print(
    keras.initializers.GlorotNormal(seed=1)((2, 2)),
    keras.initializers.Constant(2.0)((2,)),
    tf.initializers.RandomUniform(seed=4)(shape=(2,)),
    keras.initializers.Identity()((2, 2)),
)
print(
    tf.random_normal_initializer(seed=1)([2]),
    keras.activations.relu(tf.constant([-1.0, 2]), 0.1),
    keras.ops.mean(p, axis=0),
    keras.ops.concatenate([s, s]),
)
for name in "SGD Adam AdamW Adamax Nadam Adadelta Adagrad RMSprop".split():
    print(name, stepped(getattr(keras.optimizers, name)(0.1)))
print(
    stepped(keras.optimizers.RMSprop(0.1, momentum=0.5, centered=True)),
    stepped(keras.optimizers.Adam(0.1, amsgrad=True, clipnorm=1.0)),
)


def look_up(table, optimizer, rows):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(table(rows) ** 2)
    optimizer.apply_gradients(zip(tape.gradient(loss, table.weights), table.weights))


for name in ("Adam", "Nadam", "RMSprop", "Adagrad"):
    for step in (look_up, tf.function(look_up)):
        table, optimizer = keras.layers.Embedding(3, 1, "ones"), getattr(keras.optimizers, name)(0.1)
        for rows in ([0, 0, 1], [2, 1, 1]):
            step(table, optimizer, tf.constant(rows))
        print(name, table.get_weights()[0].ravel())

for read in (tf.convert_to_tensor, tf.identity):
    weights = tf.Variable([1.0, 3.0, 5.0])
    with tf.GradientTape() as tape:
        total = tf.reduce_sum(tf.gather(read(weights), [0, 0, 2]) ** 2)
    keras.optimizers.Adagrad(0.1).apply_gradients([(tape.gradient(total, weights), weights)])
    print(weights.numpy().round(4))
