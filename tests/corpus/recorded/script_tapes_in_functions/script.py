import tensorflow as tf


@tf.function
def f(x):
    pre = x * x
    with tf.GradientTape(persistent=True) as t:
        t.watch(x)
        y = pre * x
        with t.stop_recording():
            w = x * 5
        z = w * x
    late = y * 2
    return (t.gradient(y, x), t.gradient(z, x), t.gradient(late, x))


print(f(tf.constant(3.0)))
print(f.python_function(tf.constant(3.0)))
x = tf.constant([[1.0, 2.0], [3.0, 4.0]])


@tf.function
def hess(x):
    with tf.GradientTape() as t2:
        t2.watch(x)
        with tf.GradientTape() as t1:
            t1.watch(x)
            y = tf.reduce_sum(x**3, 1) * x[:, 0]
        g = t1.gradient(y, x)
    return t2.batch_jacobian(g, x)


print(hess(x))
print(hess.get_concrete_function(tf.TensorSpec([None, 2]))(x))
with tf.autodiff.ForwardAccumulator(primals=x, tangents=tf.ones_like(x)) as acc:
    y = tf.sin(x) * x
print(acc.jvp(y))
tf.random.set_seed(0)
W1 = tf.Variable(tf.random.normal([1, 8]))
W2 = tf.Variable(tf.random.normal([8, 1]))


def u(x):
    return tf.tanh(x @ W1) @ W2


opt = tf.keras.optimizers.Adam(learning_rate=0.01, amsgrad=True)


@tf.function
def step(x):
    with tf.GradientTape() as outer:
        with tf.GradientTape() as t2:
            t2.watch(x)
            with tf.GradientTape() as t1:
                t1.watch(x)
                y = u(x)
            dy = t1.gradient(y, x)
        loss = tf.reduce_mean(tf.square(t2.gradient(dy, x) + y))
    opt.apply_gradients(zip(outer.gradient(loss, [W1, W2]), [W1, W2]))
    return loss


for i in range(3):
    print(step(tf.linspace(0.0, 1.0, 5)[:, None]).numpy())
tf.debugging.enable_check_numerics()
try:
    tf.math.log(tf.constant([-1.0]))
except tf.errors.InvalidArgumentError:
    print("caught eager")
try:
    tf.function(lambda x: 1 / x)(tf.constant(0.0))
except tf.errors.InvalidArgumentError:
    print("caught graph")
tf.debugging.disable_check_numerics()
print(tf.math.log(0.0))
