import tensorflow as tf

@tf.function
def fizzbuzz(n):
    words = tf.TensorArray(tf.string, size=0, dynamic_size=True)
    for i in tf.range(1, n + 1):
        if i % 15 == 0:
            word = "fizzbuzz"
        elif i % 3 == 0:
            word = "fizz"
        elif i % 5 == 0:
            word = "buzz"
        else:
            word = tf.as_string(i)
        words = words.write(i - 1, word)
    return tf.strings.reduce_join(words.stack(), separator=" ")


@tf.function
def dynamic_rnn(step, data, state):
    data = tf.transpose(data, [1, 0, 2])
    states = tf.TensorArray(tf.float32, size=data.shape[0])
    for i in tf.range(data.shape[0]):
        state = step(data[i], state)
        states = states.write(i, state)
    return tf.transpose(states.stack(), [1, 0, 2])


@tf.function
def weighted(xs, ys):
    total = 0.0
    for i, (x, y) in enumerate(zip(xs, ys)):
        total += tf.cast(i, tf.float32) * abs(x - y)
    return total


@tf.function(input_signature=[tf.TensorSpec([None], tf.float32)])
def running(xs):
    total = 0.0
    for i in range(len(xs)):
        total += xs[i] * float(i)
    return total


@tf.function
def newton(a):
    x, steps = a, 0
    while abs(x * x - a) > 1e-4 and steps < 50:
        x, steps = (x + a / x) / 2, steps + 1
    return {"root": x, "steps": steps}


@tf.autograph.experimental.do_not_convert
def plain(x):
    return x + 1


print(fizzbuzz(tf.constant(15)).numpy().decode())
print(dynamic_rnn(lambda x, state: x + state, tf.ones([2, 3, 1]), tf.zeros([2, 1])).numpy().ravel())
print(weighted([tf.constant(1.0), tf.constant(5.0)], [2.0, 3.0]), running([1.0, 2.0, 3.0]))
print({key: value.numpy() for key, value in sorted(newton(tf.constant(2.0)).items())}, tf.function(plain)(1))
print(isinstance(tf.autograph.to_code(newton.python_function), str), tf.autograph.to_graph(plain)(2))
