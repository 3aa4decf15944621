"""Cases for variables, optimizers, lists, arrays, tables and random numbers."""
import os

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import op_def_registry

from recorder import case, floats, main

ops = tf.raw_ops
v1 = tf.compat.v1


@case
def Optimizer_relatives(c):
    for name in ("ApplyAdagradDA", "ApplyAddSign", "ApplyPowerSign", "ApplyFtrlV2",
                 "SparseApplyAdadelta", "SparseApplyAdagradDA", "SparseApplyCenteredRMSProp", "SparseApplyFtrlV2",
                 "SparseApplyProximalAdagrad", "SparseApplyProximalGradientDescent"):
        arguments = {"multiply_linear_by_lr": True} if "Ftrl" in name else {}
        variables = []
        for number, argument in enumerate(op_def_registry.get(name).input_arg):
            if argument.is_ref:
                variables.append(v1.Variable(np.abs(floats(3, 2)) / 4 + number, use_resource=False))
            special = {"grad": floats(3, 2), "indices": [2, 0, 2], "global_step": np.int64(3), "lr_power": -0.7}
            arguments[argument.name] = variables[-1] if argument.is_ref else special.get(argument.name, number / 20)
        init = v1.variables_initializer(variables)
        with tf.control_dependencies([getattr(ops, name)(**arguments)]):
            c.check([variable.read_value() for variable in variables], init=[init])


@case
def Variable_relatives(c):
    scratch = ops.TemporaryVariable(shape=[2], dtype=tf.float32, var_name="scratch")
    total = ops.AssignAdd(ref=ops.Assign(ref=scratch, value=c.feed(floats(2))), value=[1.0, 2.0])
    c.check(ops.DestroyTemporaryVariable(ref=total, var_name="scratch"))
    c.fails(ops.Assign(ref=ops.VariableV2(shape=[2], dtype=tf.float32), value=c.feed(floats(3), None)))
    x = tf.Variable(floats(3, 2))
    with tf.control_dependencies([ops.ResourceScatterNdMax(ref=x.handle, indices=[[1]], updates=[[5.0, -5.0]])]):
        c.check(x.read_value(), init=[x.initializer])


@case
def TensorArray_relatives(c):
    x = c.feed(floats(5, 2))
    v1.disable_control_flow_v2()
    array = tf.TensorArray(tf.float32, 2, infer_shape=False, clear_after_read=False).split(x, [2, 3])
    loss = tf.reduce_sum(array.concat() ** 2) + tf.reduce_sum(array.read(1)) + tf.reduce_sum(array.read(1) ** 3)
    c.check(loss, tf.gradients(loss, x), array.size())
    sparse = tf.TensorArray(tf.float32, 0, dynamic_size=True, element_shape=[2]).scatter([4, 1], x[:2])
    c.check(sparse.stack())
    c.fails(sparse.write(1, x[0]).flow)
    v1.enable_control_flow_v2()


@case
def TensorList_relatives(c):
    x, kind = c.feed(floats(5, 2)), {"element_dtype": tf.float32}
    parts = ops.TensorListSplit(tensor=x, element_shape=[-1, 2], lengths=np.int64([2, 0, 3]))
    joined = ops.TensorListConcatV2(input_handle=parts, element_shape=[-1, 2], leading_dims=np.int64([]), **kind)
    c.check(joined, tf.gradients(joined[0] ** 2, x))
    c.check(ops.TensorListElementShape(input_handle=parts, shape_type=tf.int32))
    spread = ops.TensorListScatterV2(tensor=x[:2], indices=[70, 1], element_shape=-1, num_elements=80)
    spread = ops.TensorListScatterIntoExistingList(input_handle=spread, tensor=x[2:], indices=[0, 9, 64])
    picked = ops.TensorListGather(input_handle=spread, indices=[9, 3, 70, 9], element_shape=-1, **kind)
    regrown = ops.TensorListResize(input_handle=ops.TensorListResize(input_handle=spread, size=9), size=66)
    rest, last = ops.TensorListPopBack(input_handle=ops.TensorListPushBack(input_handle=regrown, tensor=x[0]),
                                       element_shape=-1, **kind)
    both = ops.TensorListConcatLists(input_a=rest, input_b=tf.add_n([spread, spread, ops.ZerosLike(x=spread)]), **kind)
    c.check(picked, last, ops.TensorListStack(input_handle=both, element_shape=-1, **kind))
    c.fails(ops.TensorListGetItem(input_handle=spread, index=80, element_shape=-1, **kind))


@case
def Table_relatives(c):
    words = c.feed([["b", "x"], ["a", "c"]])
    old = ops.HashTable(key_dtype=tf.string, value_dtype=tf.int64)
    c.check(ops.LookupTableFind(table_handle=old, keys=words, default_value=np.int64(-1)),
            init=[ops.InitializeTable(table_handle=old, keys=["a", "b"], values=np.int64([5, 6]))])
    rows = tf.lookup.experimental.MutableHashTable(tf.string, tf.float32, [0.5, 1.5])
    c.check(rows.lookup(words), rows.size(), init=[rows.insert(["a", "b", "c"], floats(3, 2)),
                                                   rows.remove(tf.constant(["b"])), rows.insert(["x"], floats(1, 2))])
    dense = tf.lookup.experimental.DenseHashTable(tf.int64, tf.float32, -1.0, [0, 0], [-1, -1])
    c.check(dense.lookup(c.feed(np.int64([[1, 2], [2, 1]]))), init=[dense.insert(np.int64([[2, 1]]), [4.0])])


@case
def Table_from_text_file(c):
    os.chdir(c.folder)
    with open("words.txt", "w", newline="") as file:
        file.write("a,1.5\r\nb,2\nc,-3")
    for key, value, dtype, word in [(0, 1, tf.float32, "b"), (-2, -1, tf.int64, "c,-3")]:
        table = ops.HashTableV2(key_dtype=tf.string, value_dtype=dtype, use_node_name_sharing=True)
        load = ops.InitializeTableFromTextFileV2(table_handle=table, filename="words.txt", key_index=key,
                                                 value_index=value, delimiter=",", offset=int(value < 0))
        c.check(ops.LookupTableFindV2(table_handle=table, keys=[word, "?"], default_value=tf.zeros([], dtype)),
                init=[load])


@case
def Stateless_relatives(c):
    seed = c.feed(np.int32([-3, 7]))
    for dtype in (tf.float32, tf.float64, tf.half, tf.bfloat16):
        c.check(tf.random.stateless_truncated_normal([11], seed, dtype=dtype),
                tf.random.stateless_normal([5], seed, dtype=dtype), tf.random.stateless_uniform([5], seed, dtype=dtype))
    c.check(tf.random.stateless_uniform([5], seed, None, None, tf.uint64),
            tf.random.stateless_uniform([5], seed, -9, 2**40, tf.int64),
            tf.random.stateless_categorical(c.feed(floats(2, 5)), 6, seed),
            tf.random.experimental.stateless_shuffle(tf.range(9), seed))


@case
def Seeded_random(c):
    generator = tf.random.Generator.from_seed(5)
    first = generator.normal([3])
    with tf.control_dependencies([first]):
        c.check(first, generator.uniform([3], 0, 50, tf.int32), init=[generator.state.initializer])
    c.check(ops.RandomUniform(shape=[5], dtype=tf.float32, seed=3, seed2=4),
            ops.TruncatedNormal(shape=[5], dtype=tf.float32, seed=3, seed2=4))


@case
def Candidate_samplers(c):
    classes = c.feed(np.int64([[0, 3], [1, 7]]))
    settings = {"true_classes": classes, "num_true": 2, "num_sampled": 8, "seed": 1, "seed2": 2}
    for op in (ops.UniformCandidateSampler, ops.LogUniformCandidateSampler):
        c.check([op(unique=unique, range_max=12, **settings) for unique in (False, True)])
    c.check(ops.AllCandidateSampler(unique=True, **settings),
            ops.ComputeAccidentalHits(true_classes=classes, sampled_candidates=np.int64([7, 2, 0]), num_true=2))


@case
def Pipeline_shapes(c):
    names = v1.train.string_input_producer(["a.txt"])
    _, line = v1.TextLineReader().read(names)
    sparse = tf.sparse.from_dense(c.feed(floats(2, 3)))
    v1.train.shuffle_batch([line, c.feed(floats(4)), sparse], 8, 16, 4)
    v1.train.batch([c.feed(floats(4), [None])], 8, dynamic_pad=True, allow_smaller_final_batch=True)
    tf.io.deserialize_many_sparse(tf.io.serialize_many_sparse(sparse), tf.float32)
    rows = tf.data.Dataset.from_tensor_slices(floats(6, 2)).shuffle(3).repeat().batch(2).prefetch(1)
    v1.data.make_initializable_iterator(rows).get_next()


@case
def Optional_shape(c):
    optional = ops.OptionalFromValue(components=[c.feed(floats(3), None)])
    c.check(ops.OptionalGetValue(optional=optional, output_types=[tf.float32], output_shapes=[[3]]))
    c.fails(ops.OptionalGetValue(optional=optional, output_types=[tf.float32], output_shapes=[[5]])[0])


@case
def Generator_ops(c):
    state = tf.Variable(np.int64([5, 6, 7]))
    common = {"resource": state.handle, "algorithm": 1, "shape": [5]}
    for make in (lambda: ops.StatefulStandardNormalV2(**common), lambda: ops.StatefulTruncatedNormal(**common),
                 lambda: ops.StatefulUniform(**common), lambda: ops.StatefulUniformFullInt(**common),
                 lambda: ops.StatefulUniformInt(minval=-3, maxval=90, **common)):
        with tf.control_dependencies([ops.RngSkip(resource=state.handle, algorithm=1, delta=3)]):
            drawn = make()
        with tf.control_dependencies([drawn]):
            c.check(drawn, state.read_value(), init=[state.initializer])
    seed = c.feed(np.int32([1, 2]))
    c.check(ops.StatelessTruncatedNormal(shape=[9], seed=seed), ops.StatelessRandomUniformFullInt(shape=[3], seed=seed),
            ops.StatelessRandomGetKeyCounterAlg(seed=seed), ops.StatelessRandomGetAlg())


@case
def Rare_updates(c):
    for op in (ops.ScatterNdMax, ops.ScatterNdMin, ops.ScatterNdSub):
        x = v1.Variable(floats(3, 2), use_resource=False)
        c.check(tf.identity(op(ref=x, indices=[[1], [1]], updates=c.feed(floats(2, 2)))), init=[x.initializer])
    for op, extra in [(ops.ApplyAdagradV2, {}), (ops.SparseApplyAdagradV2, {"indices": [2, 0, 2]})]:
        x, total = (v1.Variable(np.abs(floats(3, 2)), use_resource=False) for _ in range(2))
        c.check(tf.identity(op(var=x, accum=total, lr=0.1, epsilon=0.2, grad=c.feed(floats(3, 2)), **extra)),
                init=[x.initializer, total.initializer])
    counter = tf.Variable(np.int64(4))
    lock = ops.MutexLock(mutex=ops.MutexV2())
    with tf.control_dependencies([ops.ConsumeMutexLock(mutex_lock=lock)]):
        c.check(ops.ResourceCountUpTo(resource=counter.handle, limit=9, T=tf.int64), init=[counter.initializer])
    c.check([ops.OptionalHasValue(optional=optional)
             for optional in (ops.OptionalNone(), ops.OptionalFromValue(components=[1]))])


@case
def First_tables(c):
    keys = c.feed(np.int64([3, 8, 5]))
    types = {"key_dtype": tf.int64, "value_dtype": tf.float32}
    for table, shape in [(ops.MutableHashTable(**types), []),
                         (ops.MutableHashTableOfTensors(value_shape=[2], **types), [2])]:
        inserted = ops.LookupTableInsert(table_handle=table, keys=keys[:2], values=floats(2, *shape))
        with tf.control_dependencies([inserted]):
            c.check(ops.LookupTableSize(table_handle=table),
                    ops.LookupTableFind(table_handle=table, keys=keys, default_value=np.ones(shape, np.float32)))


@case
def Batches_of_lists(c):
    x = c.feed(floats(2, 3, 2))
    one = ops.TensorListFromTensor(tensor=x, element_shape=[-1, 2])
    longer = ops.TensorListPushBackBatch(input_handles=tf.stack([one, one]), tensor=x[:, 1:])
    c.check(ops.TensorListConcat(input_handle=longer[1], element_dtype=tf.float32, element_shape=[None, 2]))


@case
def BatchFunction(c):
    weights = tf.constant(floats(3, 2))

    @tf.nondifferentiable_batch_function(1, 8, 10, allowed_batch_sizes=[4, 8])
    def served(rows, offsets):
        return tf.nn.relu(rows @ weights + offsets), tf.reduce_sum(rows, 1)

    c.check(served(c.feed(floats(3, 3), [None, 3]), c.feed(floats(3, 2), [None, 2])))


if __name__ == "__main__":
    main()
