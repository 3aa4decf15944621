import tensorflow as tf

x = tf.Variable([1.0, 2.0, 3.0])
frozen, plain = tf.Variable(2.0, trainable=False), tf.constant(4.0)
with tf.GradientTape(persistent=True) as tape:
    y = x ** 2 * frozen * plain
    with tape.stop_recording():
        hidden = x * 10
    z = tf.reduce_sum(y + hidden + tf.stop_gradient(x))
late = z * 2
print(tape.gradient(z, {"x": x, "frozen": frozen, "plain": plain}), tape.gradient(late, x))
print(tape.gradient(z, plain, unconnected_gradients=tf.UnconnectedGradients.ZERO), tape.gradient(z, y))
print(tape.jacobian(y, x), [v.name for v in tape.watched_variables()])
print(tape.gradient(y, x, output_gradients=tf.constant([1.0, 0.0, 2.0])))

with tf.GradientTape() as tape:
    total = x[0]
    for _ in range(3):
        total = total * x[1] if total < 3 else total + x[2]
print(tape.gradient(total, x))
try:
    tape.gradient(total, x)
except RuntimeError:
    print("a tape is used once")


@tf.function
def power(base, n):
    result = tf.ones_like(base)
    for _ in tf.range(n):
        result *= base
    return result if n > 0 else -result


with tf.GradientTape() as tape:
    cubes = power(x, tf.constant(3))
print(tape.gradient(cubes, x))


@tf.function
def curvature(t):
    with tf.GradientTape() as outer:
        outer.watch(t)
        with tf.GradientTape() as inner:
            inner.watch(t)
            height = tf.sin(t) * t
        slope = inner.gradient(height, t)
    return slope, outer.gradient(slope, t)


print(curvature(tf.constant(1.0)))
with tf.GradientTape() as tape:
    logs = tf.py_function(lambda t: tf.math.log(t), [x], tf.float32)
print(tape.gradient(logs, x))


@tf.custom_gradient
def clipped(t):
    return t * 2, lambda upstream: tf.clip_by_norm(upstream, 0.5)


with tf.GradientTape() as tape:
    doubled = clipped(x * x)
print(doubled, tape.gradient(doubled, x))
