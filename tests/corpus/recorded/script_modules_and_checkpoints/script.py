import os
import tempfile

import numpy as np
import tensorflow as tf

rng = np.random.RandomState(11)


class Dense(tf.Module):
    def __init__(self, out_features, activation=tf.identity, name=None):
        super().__init__(name=name)
        self.out_features, self.activation, self.is_built = out_features, activation, False

    @tf.Module.with_name_scope
    def __call__(self, x):
        if not self.is_built:
            self.w = tf.Variable(rng.randn(x.shape[-1], self.out_features) * 0.5, name="w", dtype=tf.float32)
            self.b = tf.Variable(tf.zeros([self.out_features]), name="b")
            self.is_built = True
        return self.activation(x @ self.w + self.b)


class MLP(tf.Module):
    def __init__(self):
        self.layers = [Dense(4, tf.nn.tanh, "hidden"), Dense(1)]

    @tf.function
    def __call__(self, x):
        for layer in self.layers:
            x = layer(x)
        return tf.squeeze(x, -1)


x = tf.constant(rng.randn(12, 3), tf.float32)
y = tf.reduce_sum(x, axis=1)
model = MLP()
step = tf.Variable(0)
checkpoint = tf.train.Checkpoint(model=model, step=step)
manager = tf.train.CheckpointManager(checkpoint, tempfile.mkdtemp(), max_to_keep=2)
print(manager.latest_checkpoint)
checkpoint.restore(manager.latest_checkpoint)
for epoch in range(3):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(model(x) - y))
    for variable, gradient in zip(model.trainable_variables, tape.gradient(loss, model.trainable_variables)):
        variable.assign_sub(0.1 * gradient)
    checkpoint.step.assign_add(1)
    print(f"{loss:.4f}", os.path.basename(manager.save()))
print([v.name for v in model.variables], [os.path.basename(path) for path in manager.checkpoints])
print([entry for entry in tf.train.list_variables(manager.latest_checkpoint) if not entry[0].startswith("_")])

fresh = MLP()
fresh(x)
restored = tf.train.Checkpoint(model=fresh, step=tf.Variable(0))
restored.restore(manager.latest_checkpoint).assert_consumed()
print(int(restored.step), bool(tf.reduce_all(fresh(x) == model(x))))

# Variables that are made later take their values then.
late = MLP()
tf.train.Checkpoint(model=late).restore(manager.latest_checkpoint).expect_partial()
print(bool(tf.reduce_all(late(x) == model(x))))
