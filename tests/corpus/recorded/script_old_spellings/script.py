import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
a = tf.placeholder(tf.float32, [None, 3], "a")
W = tf.Variable(tf.ones([3, 2]), tf.float32)
y = tf.nn.softmax(tf.matmul(a, W) + tf.constant([0.0, 1.0]))
pred = tf.argmax(y, 1, "pred")
t = tf.transpose(y, [1, 0], "t")
c = tf.convert_to_tensor([1, 2], tf.float32, "c")
p = tf.pad(a, [[1, 0], [0, 0]], "CONSTANT", "padded")
n = tf.count_nonzero(a, reduction_indices=1)
print(pred, t, c, p, n)
with tf.Session(config=tf.ConfigProto(allow_soft_placement=True)) as sess:
    tf.global_variables_initializer().run()
    print(sess.run([pred, t, p, n], {a: [[1, 0, 3]]}))
print([op.name for op in tf.get_default_graph().get_operations()][:14])
tf.reset_default_graph()
x = tf.placeholder(tf.float32, [None, 2])
n = tf.shape(x)[0]
ta = tf.TensorArray(tf.float32, size=0, dynamic_size=True, clear_after_read=False)


def body(i, acc, ta):
    acc = tf.cond(tf.equal(i % 2, 0), lambda: acc + x[i], lambda: acc * x[i])
    return (i + 1, acc, ta.write(i, acc))


_, acc, ta = tf.while_loop(
    lambda i, *_: tf.less(i, n), body, (0, tf.ones([2]), ta), parallel_iterations=1, back_prop=True
)
out = ta.stack()
(g,) = tf.gradients(out, x)
stop = tf.gradients(tf.while_loop(lambda v: v[0] < 9, lambda v: v * 2, [x[0]], back_prop=False), x)
with tf.Session() as s:
    print(s.run({"out": out, "g": g}, {x: np.arange(1, 7).reshape(3, 2)}), out.shape, stop[0] is None)
tf.reset_default_graph()
x = tf.placeholder(tf.float32, [None, 2])
with tf.variable_scope("rnn", initializer=tf.constant_initializer(0.3)):
    W = tf.get_variable("W", [2, 3])
    U = tf.get_variable("U", [3, 3])
h = tf.scan(lambda h, v: tf.tanh(tf.tensordot(v, W, 1) + tf.einsum("i,ij->j", h, U)), x, initializer=tf.zeros([3]))
loss = tf.reduce_mean(tf.squared_difference(h, 0.2))
gs = tf.train.get_or_create_global_step()
opt = tf.train.AdamOptimizer(0.05)
gv = [(tf.clip_by_value(g, -1.0, 1.0), v) for g, v in opt.compute_gradients(loss)]
train = opt.apply_gradients(gv, global_step=gs)
with tf.train.MonitoredTrainingSession(hooks=[tf.train.StopAtStepHook(last_step=3)]) as sess:
    while not sess.should_stop():
        print(sess.run([train, loss], {x: np.eye(2)})[1])
queue = tf.FIFOQueue(4, [tf.int32, tf.string], [[], []])
fill, take = (queue.enqueue_many([[1, 2, 3], ["a", "b", "c"]]), queue.dequeue())
with tf.Session() as session:
    session.run(fill)
    print(session.run(take), session.run(queue.dequeue_many(2)), session.run(queue.size()))
