import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

def scale(x, factor_name, start=2.0):
    factor = tf.get_variable(factor_name, [], initializer=tf.constant_initializer(start))
    return x * factor


by_y = tf.make_template("scale_by_y", scale, factor_name="y")
other = tf.make_template("scale_by_y", scale, factor_name="y", start=3.0)
with tf.variable_scope("early"):
    early = tf.make_template("now", scale, create_scope_now_=True, factor_name="z")
x = tf.constant(5.0)
with tf.variable_scope("outer"):
    a = by_y(x)
b = by_y(a)
c = other(x)
d = early(x)
print(a.name, b.name, c.name, d.name)
print([v.name for v in tf.global_variables()])
print(by_y.variable_scope.name, [v.name for v in by_y.trainable_variables], [v.name for v in early.variables])

sloppy = tf.make_template("sloppy", lambda: tf.Variable(1.0))
sloppy()
try:
    sloppy()
except ValueError:
    print("a second trainable variable is refused")


def doubling_getter(getter, name, *args, **kwargs):
    return getter(name, *args, **kwargs) * 2


with tf.variable_scope("doubled", custom_getter=doubling_getter):
    e = scale(x, "k")
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run([a, b, c, d, e]))
