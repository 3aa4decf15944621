import tempfile
import numpy as np
import tensorflow as tf
from pprint import pprint


class Net(tf.Module):
    def __init__(self):
        self.w = tf.Variable([[1.0, 2], [3, 4]], name="w")
        self.bs = [tf.Variable(1.0), tf.Variable(2.0, trainable=False)]
        self.c = tf.constant(np.arange(200.0, dtype="f"))
        self.d = {"k": tf.Variable(5)}

    @tf.function(input_signature=[tf.TensorSpec([None, 2])])
    def __call__(self, x):
        y = x @ self.w + self.bs[0] + tf.reduce_sum(self.c) / 1000
        for i in tf.range(2):
            y = y * self.bs[1] if i > 0 else y
        return y

    @tf.function
    def two(self, a, scale=2, training=False):
        return {"p": a * scale, "q": (a + 1 if training else a, None)}

    @tf.function(input_signature=[])
    def bump(self):
        self.d["k"].assign_add(1)


def make(d):
    n = Net()
    n.two(tf.constant(1))
    n.two(tf.constant(1), training=True)
    tf.saved_model.save(n, d + "/net", {"serving_default": n.__call__})
    tf.keras.utils.set_random_seed(0)
    m = tf.keras.Sequential(
        [
            tf.keras.Input((2,), name="inp"),
            tf.keras.layers.Dense(3, "relu"),
            tf.keras.layers.Dropout(0.1),
            tf.keras.layers.Dense(1),
        ]
    )
    m.export(d + "/keras", verbose=False)
    with tf.Graph().as_default(), tf.compat.v1.Session() as s:
        x = tf.compat.v1.placeholder(tf.float32, [None])
        v = tf.compat.v1.get_variable("v", initializer=3.0)
        y = x * v
        s.run(v.initializer)
        tf.compat.v1.saved_model.simple_save(s, d + "/v1", {"x": x}, {"y": y})


def use(d):
    n = tf.saved_model.load(d + "/net")
    x = tf.constant([[1.0, 1]])
    pprint((n(x), n.two(tf.constant(3)), n.two(tf.constant(3), 2, True)))
    n.bump()
    print(n.d["k"].numpy(), n.bs[1].trainable, n.w.name)
    f = n.signatures["serving_default"]
    print(f(x=x), f(x), f.structured_input_signature, f.structured_outputs)
    try:
        n.two(tf.constant(1.0))
    except (ValueError, TypeError) as e:
        print("no match")
    k = tf.saved_model.load(d + "/keras")
    print(k.serve(x), k.signatures["serving_default"](inp=x))
    print(tf.saved_model.load(d + "/v1").signatures["serving_default"](x=tf.constant([2.0])))
    for name, feed in (("v1", [2.0]), ("net", [[1.0, 1]])):
        with tf.Graph().as_default(), tf.compat.v1.Session() as s:
            sig = tf.compat.v1.saved_model.loader.load(s, ["serve"], d + "/" + name).signature_def["serving_default"]
            print(s.run([o.name for o in sig.outputs.values()], {sig.inputs["x"].name: feed}))
    with tf.GradientTape() as tape:
        y = k.serve(x)
    print(tape.gradient(y, k.variables[0]))


with tempfile.TemporaryDirectory() as folder:
    make(folder)
    use(folder)
