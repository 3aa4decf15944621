import tensorflow as tf

@tf.custom_gradient
def log1pexp(x):
    e = tf.exp(x)

    def grad(upstream):
        return upstream * (1 - 1 / (1 + e))
    return tf.math.log(1 + e), grad


@tf.custom_gradient
def product_and_sum(x, y):
    return (x * y, x + y), lambda dp, ds: (dp * y + 10 * ds, None)


scale = tf.Variable(3.0)


@tf.custom_gradient
def scaled(x):
    def grad(dy, variables):
        return dy * scale, [tf.reduce_sum(dy * x) * 100 for _ in variables]
    return x * scale, grad


def slopes(function, *values):
    with tf.GradientTape() as tape:
        tape.watch(values)
        y = function(*values)
    return tape.gradient(y, [*values, scale])


def looped(x):
    for _ in tf.range(3):
        x = log1pexp(x) if x > 0 else x * x
    return x


a, b = tf.constant(100.0), tf.constant(2.0)
for function, values in ((log1pexp, [a]), (product_and_sum, [a, b]), (scaled, [b]), (looped, [-b]),
                         (lambda x, y: product_and_sum(x, y)[0], [a, b]),
                         (tf.grad_pass_through(tf.round), [b]), (tf.recompute_grad(lambda x: x * x * scale), [b]),
                         (lambda x, y: tf.py_function(lambda p, q: p * tf.sin(q), [x, y], tf.float32), [a, b])):
    for way in (slopes(function, *values), slopes(tf.function(lambda *x: function(*x)), *values),
                tf.function(lambda *x: slopes(lambda *y: function(*y), *x), autograph=function is looped)(*values)):
        print([0.0 if slope is None else round(float(slope), 4) for slope in way])

x = tf.Variable(0.5)
with tf.GradientTape() as outer:
    with tf.GradientTape() as inner:
        y = log1pexp(x) * x
    first = inner.gradient(y, x)
print(first.numpy(), outer.gradient(first, x) is not None)
