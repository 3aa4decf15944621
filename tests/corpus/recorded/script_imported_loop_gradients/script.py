import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

with tf.Graph().as_default() as source:
    x = tf.placeholder(tf.float32, [2], name="x")
    k = tf.placeholder(tf.float32, [], name="k")
    n = tf.placeholder(tf.int32, [], name="n")

    def body(i, value):
        value = tf.cond(tf.equal(i % 2, 0), lambda: tf.sin(value) * k, lambda: value + x)
        return i + 1, tf.while_loop(lambda j, _: j < i, lambda j, inner: (j + 1, inner * 1.1 + k), [0, value])[1]

    tf.identity(tf.while_loop(lambda i, _: i < n, body, [0, x])[1], name="looped")
    tf.identity(tf.cond(k > 1, lambda: x * x * k, lambda: tf.constant([1.0, 2.0])), name="chosen")
    tf.identity(tf.scan(lambda total, item: total * k + item * item, x), name="scanned")

meta_graph = tf.train.export_meta_graph(graph=source)
tf.train.import_meta_graph(meta_graph, import_scope="copy")
tensor = tf.get_default_graph().get_tensor_by_name
x, k, n = (tensor("copy/%s:0" % name) for name in "xkn")
with tf.Session() as sess:
    for name in ("looped", "chosen", "scanned"):
        y = tensor("copy/%s:0" % name)
        wanted = [y] + tf.gradients(y, [x, k])
        for factor, count in ((1.5, 4), (0.5, 1)):
            print(name, *sess.run(wanted, {x: [0.5, -1.5], k: factor, n: count}))
