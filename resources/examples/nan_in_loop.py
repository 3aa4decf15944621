import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()


def step(day, water, score):
    water = tf.subtract(water, 2.0, name="drain")
    return day + 1, water, tf.add(score, tf.log(water), name="score")


water = tf.placeholder_with_default(75.0, [], name="water")
_, _, score = tf.while_loop(lambda day, *_: day < 50, step, [0, water, 0.0])
mean_score = tf.realdiv(score, 50.0, name="mean_score")

with tf.Session() as session:
    print(session.run(mean_score))
