import tensorflow as tf

counter = tf.Variable(0)
total = tf.Variable(0.0)


def listing(function, *args):
    for op in function.get_concrete_function(*args).graph.get_operations():
        print(" ", op.type, op.name, sorted(control.name for control in op.control_inputs))


@tf.function
def accumulate(x):
    counter.assign_add(1)
    total.assign_add(x)
    return total * 2, x


@tf.function
def only_reads(x):
    return total + x


@tf.function
def only_writes(x):
    total.assign(x)


@tf.function
def prints(x):
    tf.print(x)
    return x + 1


@tf.function
def draws(x):
    return x + tf.random.uniform([])


for function in (accumulate, only_reads, only_writes, prints, draws):
    print(function.__name__)
    listing(function, tf.TensorSpec([]))
print(accumulate(tf.constant(2.0)), only_writes(tf.constant(7.0)), only_reads(tf.constant(1.0)), counter.numpy())
