import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
a = tf.placeholder(tf.float32, [None, 3], name="a")
w = tf.Variable(tf.random_normal([3, 2]), name="w")
y = tf.nn.softmax(tf.matmul(a, w) + tf.constant([1.0, 2.0], name="bias"), name="y")
total = tf.reduce_sum(y[:, 0] / 2) - tf.reduce_mean(tf.reshape(a, [-1]), axis=0)
flipped = tf.transpose(tf.stack([a, -a]))
for op in tf.get_default_graph().get_operations():
    print(op.name, op.type, [t.shape for t in op.outputs])
print(y.op.inputs[0], [op.name for op in a.consumers()])
print(tf.get_default_graph().get_operation_by_name("MatMul").get_attr("transpose_a"), a.op.get_attr("dtype"))

with tf.Graph().as_default() as small:
    tf.add(tf.placeholder(tf.int32, name="in"), tf.constant([5, 6], name="k"), name="out")
definition = small.as_graph_def()
for node in definition.node:
    if node.op == "Const":
        print(node.name, tf.make_ndarray(node.attr["value"].tensor), node.attr["dtype"].type)
definition.node[2].op = "Mul"
out, = tf.import_graph_def(definition, input_map={"in:0": tf.constant(10)}, return_elements=["out:0"], name="again")
print(out.name, tf.Session().run(out))
for attempt in (lambda: tf.matmul(a, a), lambda: a + tf.constant(1), lambda: small.get_tensor_by_name("no:0"),
                lambda: tf.Session().run(small.get_tensor_by_name("k:0"))):
    try:
        attempt()
    except (ValueError, TypeError, KeyError) as error:
        print(type(error).__name__)
