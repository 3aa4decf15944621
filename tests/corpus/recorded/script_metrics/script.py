import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

labels = tf.placeholder(tf.int64, [None])
scores = tf.placeholder(tf.float32, [None])
guesses = tf.cast(scores > 0.5, tf.int64)
truth = tf.cast(labels, tf.float32)
metrics = {
    "accuracy": tf.metrics.accuracy(labels, guesses, name="my_metric"),
    "mean": tf.metrics.mean(scores),
    "weighted": tf.metrics.mean(scores, weights=truth),
    "precision": tf.metrics.precision(labels, guesses),
    "recall": tf.metrics.recall(labels=labels, predictions=guesses),
    "tp": tf.metrics.true_positives(labels, guesses),
    "tn": tf.metrics.true_negatives(labels, guesses),
    "fp": tf.metrics.false_positives(labels, guesses),
    "fn": tf.metrics.false_negatives(labels, guesses),
    "mae": tf.metrics.mean_absolute_error(truth, scores),
    "mse": tf.metrics.mean_squared_error(truth, scores),
    "rmse": tf.metrics.root_mean_squared_error(truth, scores, updates_collections=["updates"]),
    "auc": tf.metrics.auc(labels, scores),
    "pr": tf.metrics.auc(labels, scores, curve="PR", num_thresholds=11),
    "iou": tf.metrics.mean_iou(labels, guesses, 3),
    "per_class": tf.metrics.mean_per_class_accuracy(labels, guesses, 2),
    "below": tf.metrics.percentage_below(scores, 0.4),
}
running = tf.get_collection(tf.GraphKeys.LOCAL_VARIABLES, scope="my_metric")
print([v.name for v in running], len(tf.global_variables()), len(tf.get_collection("updates")))
print([v.op.name for v in tf.local_variables()])
values = {name: pair[0] for name, pair in metrics.items()}
updates = {name: pair[1] for name, pair in metrics.items()}
with tf.Session() as sess:
    sess.run(tf.local_variables_initializer())
    print(sess.run(values["accuracy"]))
    for batch in ([[1, 0, 1, 1], [0.9, 0.6, 0.3, 0.8]], [[0, 0, 1], [0.1, 0.2, 0.55]]):
        updated = sess.run(updates, dict(zip([labels, scores], batch)))
        print(updated["accuracy"], updated["rmse"], updated["precision"], updated["iou"].ravel())
    for name, value in sorted(sess.run(values).items()):
        print(name, value)
    sess.run(tf.variables_initializer(var_list=running))
    print(sess.run([values["accuracy"], values["mean"]]))
