import os
import tempfile

import tensorflow as tf

class Line(tf.Module):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.weights = {"slope": tf.Variable(5.0), "offset": tf.Variable(0.0)}

    def __call__(self, x):
        return self.weights["slope"] * x + self.weights["offset"]


xs = tf.linspace(-2.0, 2.0, 9)
dataset = tf.data.Dataset.from_tensor_slices((xs, 3 * xs + 2)).batch(3)


def trainer(model, optimizer):
    @tf.function
    def epoch(dataset):
        total = 0.0
        for step, (x, y) in enumerate(dataset):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(y - model(x)))
            optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))
            total += loss
        return total
    return epoch


model, optimizer = Line(), tf.keras.optimizers.Adam(learning_rate=0.2, clipvalue=3.0)
epoch = trainer(model, optimizer)
print(epoch(dataset).numpy(), epoch(dataset).numpy())
optimizer.learning_rate.assign(0.1)
path = tf.train.Checkpoint(model=model, optimizer=optimizer).save(os.path.join(tempfile.mkdtemp(), "ckpt"))
print(epoch(dataset).numpy())

model, optimizer = Line(), tf.keras.optimizers.Adam(clipvalue=3.0)
tf.train.Checkpoint(model=model, optimizer=optimizer).restore(path)
print(trainer(model, optimizer)(dataset).numpy(), optimizer.iterations.numpy(), optimizer.learning_rate.numpy())
