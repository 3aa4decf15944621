import types
import tensorflow as tf

latest = 0


@tf.function
def update(x):
    global latest
    outer, table, key = (types.SimpleNamespace(inner=types.SimpleNamespace(value=x)), {"a": x}, "a")
    if x > 0:
        outer.inner.value, table[key], latest = (x + 1, x * 2, x)
    else:
        latest = -x
    return (outer.inner.value, table, latest, tf.switch_case(x, [lambda: 10, lambda: 11], lambda: -1))


for number in (1, -3):
    print(update(tf.constant(number)))
for wrong in (
    lambda: tf.nn.sigmoid_cross_entropy_with_logits([1.0, 0], [[1.0], [2.0]]),
    lambda: tf.nn.dropout([1.0], 1.0),
    lambda: tf.constant([[1], []]),
):
    try:
        wrong()
    except ValueError as error:
        print(type(error).__name__)
