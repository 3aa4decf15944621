import tensorflow as tf


class Dense(tf.Module):
    def __init__(self, size, name=None):
        super().__init__(name=name)
        self.size = size
        self.w = None

    @tf.function
    def __call__(self, x):
        if self.w is None:
            shape = [x.shape[-1], self.size]
            self.w = tf.Variable(tf.reshape(tf.sin(tf.range(float(shape[0] * shape[1]))), shape), name="w")
            self.b = tf.Variable(tf.zeros([self.size]), name="b")
        return x @ self.w + self.b


class Model(tf.Module):
    def __init__(self):
        super().__init__()
        self.layers = [Dense(4), Dense(1)]

    def __call__(self, x):
        return self.layers[1](tf.tanh(self.layers[0](x)))


x = tf.constant([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
y = tf.constant([[0.0], [1.0], [1.0], [0.0]])
model = Model()


def train(optimizer):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(model(x) - y))
    optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))
    return loss


sgd, adam = tf.keras.optimizers.SGD(0.05, momentum=0.9), tf.keras.optimizers.Adam(learning_rate=0.01)
print([round(float(train(sgd)), 4) for _ in range(4)])
traced = tf.function(train)
print([round(float(traced(adam)), 4) for _ in range(4)])
print(model.name, [(v.name, v.shape) for v in model.trainable_variables], len(model.submodules))

v = tf.Variable([1.0, 2.0], name="v")
print(v, v.assign_add([1, 1]), v * 2, sep="\n")
v[0].assign(9.0)
print(v.numpy(), v.trainable, tf.argmax(v))
try:
    v.assign([1.0, 2.0, 3.0])
except ValueError:
    print("a variable keeps its shape")
