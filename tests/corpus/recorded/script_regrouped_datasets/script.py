import os
import tempfile
import numpy as np
import tensorflow as tf

rt = tf.ragged.constant([[3, 1, 4, 1], [], [5, 9, 2], [6], []])
Dataset = tf.data.Dataset


def listed(d):
    return list(d.as_numpy_iterator())


print(
    listed(Dataset.range(1, 4).interleave(lambda x: Dataset.from_tensors(x).repeat(3), 2, 2)),
    listed(Dataset.range(7).window(3, 2, 2).flat_map(lambda w: w.batch(9))),
    listed(Dataset.range(6).shard(2, 1)),
    listed(Dataset.counter(3).take_while(lambda x: x < 6)),
    listed(Dataset.range(4).scan(np.int64(0), lambda s, x: (s + x, s + x))),
)
print(
    listed(
        Dataset.from_tensor_slices(([1, 2, 3], [4, 5, 6])).window(2).flat_map(lambda a, b: Dataset.zip((a, b)).batch(2))
    ),
    listed(Dataset.range(1, 4).map(lambda x: (tf.range(x), x)).padded_batch(2, ([4], []), (np.int64(-1), np.int64(0)))),
)
print(
    Dataset.range(3).map(lambda x: x).batch(2),
    Dataset.range(3).shuffle(2),
    Dataset.range(2).window(2),
    Dataset.range(3).cache().prefetch(1),
    Dataset.range(1).get_single_element(),
    Dataset.range(3).as_numpy_iterator().next(),
)
print(
    listed(Dataset.from_tensor_slices(["a b", "c"]).map(tf.strings.split)),
    [x for x in Dataset.from_tensor_slices(rt).take(2)],
)
p = os.path.join(tempfile.mkdtemp(), "d.csv")
open(p, "w").write("a,b,label\n1,2.5,x\n3,,y\n5,1.0,x\n")


def parse(line):
    a, b, l = tf.io.decode_csv(line, record_defaults=[0.0, 9.0, ""])
    return ({"a": a, "b": b}, tf.cast(l == "x", tf.int32))


ds = tf.data.TextLineDataset(p).skip(1).map(parse, num_parallel_calls=tf.data.AUTOTUNE).cache().batch(2)
for f, l in ds:
    print({k: v.numpy() for k, v in f.items()}, l)
it = iter(ds)
print(next(it)[1], it.get_next()[1], it.get_next_as_optional().has_value())
print(ds.reduce(0, lambda s, e: s + tf.reduce_sum(e[1])), ds.cardinality())
t = tf.lookup.StaticHashTable(
    tf.lookup.KeyValueTensorInitializer(tf.constant(["a", "b"]), tf.constant([7, 8])), default_value=-1
)
print(t.lookup(tf.constant(["a", "z"])), t[tf.constant("b")], t.size())
d = tempfile.mkdtemp()
w = tf.summary.create_file_writer(d)


@tf.function
def step(i):
    with w.as_default():
        tf.summary.scalar("loss", 0.5 / tf.cast(i + 1, tf.float32), step=i)


for i in tf.range(3, dtype=tf.int64):
    step(i)
w.flush()
for e in tf.compat.v1.train.summary_iterator(os.path.join(d, os.listdir(d)[0])):
    for v in e.summary.value:
        print(e.step, v.tag, tf.make_ndarray(v.tensor))
strategy = tf.distribute.MirroredStrategy()
with strategy.scope():
    v = tf.Variable(1.0)
ds = strategy.experimental_distribute_dataset(tf.data.Dataset.range(4).batch(2))


@tf.function
def step(x):
    return strategy.reduce(
        tf.distribute.ReduceOp.SUM, strategy.run(lambda x: tf.cast(x, tf.float32) * v, args=(x,)), axis=0
    )


for b in ds:
    print(step(b))
