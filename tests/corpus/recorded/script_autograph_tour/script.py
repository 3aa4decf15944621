import tensorflow as tf


def is_even(n):
    return n % 2 == 0


@tf.function
def fizzbuzz(limit):
    words = tf.TensorArray(tf.string, size=limit)
    for i in tf.range(1, limit + 1):
        if i % 15 == 0:
            word = "fizzbuzz"
        elif i % 3 == 0:
            word = "fizz"
        elif i % 5 == 0:
            word = "buzz"
        else:
            word = tf.strings.as_string(i)
        words = words.write(i - 1, word)
    return words.stack()


@tf.function
def gcd(a, b):
    while b != 0:
        a, b = b, a % b
    return a


@tf.function
def triangle(rows):
    total = 0
    for i in range(rows):
        for j in range(i):
            if not is_even(j) or j > 4:
                continue
            total += j
    return total


@tf.function
def newton(target):
    guess = target
    while tf.constant(True):
        better = (guess + target / guess) / 2
        if tf.abs(better - guess) < 1e-5:
            break
        guess = better
    return {"root": guess, "nothing": None}


@tf.function
def grow(n):
    seen = tf.zeros([0], tf.int32)
    for k in tf.range(n):
        tf.autograph.experimental.set_loop_options(shape_invariants=[(seen, tf.TensorShape([None]))])
        seen = tf.concat([seen, [k * k]], 0)
    return seen


class Tally:
    def __init__(self):
        self.count = tf.Variable(0)

    @tf.function
    def add_positive(self, values):
        for value in values:
            if value > 0:
                self.count.assign_add(1)
        return self.count


print(fizzbuzz(tf.constant(6)), gcd(tf.constant(84), tf.constant(36)), gcd(12, 18), sep="\n")
print(triangle(tf.constant(8)), triangle(4), newton(tf.constant(2.0)), grow(tf.constant(4)), sep="\n")
tally = Tally()
print(tally.add_positive(tf.constant([1, -2, 3])), tally.add_positive(tf.constant([5, 5, 5])))
print(tf.function(lambda t: t if t > 0 else -t)(tf.constant(-3)))


@tf.function
def half_defined(flag):
    if flag:
        value = 1
    return value


try:
    half_defined(tf.constant(True))
except ValueError:
    print("both branches must define it")
