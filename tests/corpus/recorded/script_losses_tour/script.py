import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

labels = tf.constant([[0., 1., 0.], [1., 0., 0.], [0., 0., 1.], [0., 1., 0.]])
logits = tf.constant([[0.2, 1.4, -0.3], [2.0, 0.1, 0.4], [0.5, 0.6, -1.0], [-3.0, 0.2, 0.1]])
weights = tf.constant([1.0, 0.0, 2.0, 0.5])
Reduction = tf.losses.Reduction
losses = [
    tf.losses.softmax_cross_entropy(labels, logits),
    tf.losses.softmax_cross_entropy(onehot_labels=labels, logits=logits, weights=weights, label_smoothing=0.1),
    tf.losses.sparse_softmax_cross_entropy(labels=tf.argmax(labels, 1), logits=logits, reduction=Reduction.SUM),
    tf.losses.sparse_softmax_cross_entropy(tf.expand_dims(tf.argmax(labels, 1), 1), logits),
    tf.losses.sigmoid_cross_entropy(labels, logits, label_smoothing=0.2, reduction=Reduction.MEAN),
    tf.losses.hinge_loss(labels, logits),
    tf.losses.huber_loss(labels, logits, delta=0.5),
    tf.losses.absolute_difference(labels, logits, weights[:, None], reduction=Reduction.SUM_OVER_BATCH_SIZE),
    tf.losses.mean_squared_error(labels, logits, weights=weights[:, None], reduction=Reduction.MEAN),
    tf.losses.cosine_distance(labels, tf.nn.l2_normalize(logits, 1), axis=1),
    tf.losses.compute_weighted_loss(tf.reduce_sum(logits, 1), weights),
]
each = tf.losses.mean_squared_error(labels, logits, loss_collection=None, reduction=Reduction.NONE)
w = tf.get_variable("w", initializer=[1.0, -2.0], regularizer=tf.keras.regularizers.l2(0.1))
v = tf.get_variable("v", initializer=[3.0, -4.0], regularizer=tf.keras.regularizers.l1(0.01))
tf.losses.add_loss(tf.reduce_sum(w))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for value in sess.run(losses):
        print(value)
    print(each.eval())
    print(len(tf.losses.get_losses()), len(tf.losses.get_regularization_losses()))
    print(sess.run([tf.losses.get_regularization_loss(), tf.losses.get_total_loss()]))
