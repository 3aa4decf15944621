import numpy as np
import tensorflow as tf

rng = np.random.RandomState(12)
features = rng.randn(24, 4).astype("float32")
labels = features[:, :3].argmax(1)
dataset = tf.data.Dataset.from_tensor_slices((features, labels)).batch(8).prefetch(tf.data.AUTOTUNE)
print(dataset.element_spec, len(dataset))

for optimizer in (tf.keras.optimizers.SGD(learning_rate=0.1, momentum=0.9), tf.optimizers.Adam(0.05),
                  tf.keras.optimizers.RMSprop(0.01), tf.keras.optimizers.Adagrad(0.1),
                  tf.keras.optimizers.SGD(tf.keras.optimizers.schedules.ExponentialDecay(0.5, 2, 0.5), momentum=0.5)):
    W, b = tf.Variable(tf.zeros([4, 3])), tf.Variable(tf.zeros([3]))
    loss_object = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    train_loss = tf.keras.metrics.Mean(name="train_loss")
    train_accuracy = tf.keras.metrics.SparseCategoricalAccuracy()

    @tf.function
    def train_step(x, y):
        with tf.GradientTape() as tape:
            logits = tf.matmul(x, W) + b
            loss = loss_object(y, logits)
        optimizer.apply_gradients(zip(tape.gradient(loss, [W, b]), [W, b]))
        train_loss(loss)
        train_accuracy.update_state(y, logits)

    for epoch in range(2):
        train_loss.reset_state()
        train_accuracy.reset_state()
        for step, (x, y) in enumerate(dataset):
            train_step(x, y)
    print(f"Loss: {train_loss.result():.4f}, Accuracy: {train_accuracy.result() * 100:.1f}", int(optimizer.iterations))

truth, guess = tf.constant([[0.0, 1.0], [1.0, 0.0]]), tf.constant([[0.3, 0.7], [0.4, 0.6]])
losses = tf.keras.losses
for loss in (losses.MeanSquaredError(), losses.MeanAbsoluteError(), losses.BinaryCrossentropy(), losses.Huber(),
             losses.CategoricalCrossentropy(), losses.BinaryCrossentropy(from_logits=True), losses.MSE,
             losses.categorical_crossentropy):
    print(loss(truth, guess).numpy())
