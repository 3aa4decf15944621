#include "engine/graph/graph.h"
#include "engine/ops/environment.h"
#include "engine/ops/registry.h"
#include "engine/ops/state/persistent_vector.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/slicing.h"
#include "engine/tensor/text.h"
#include "engine/tensor/view.h"
#include "proto/graph.pb.h"

#include <QTest>
#include <google/protobuf/text_format.h>

#include <random>

using namespace gs;

namespace {

using Tensors = std::vector<Tensor>;

Tensor ints(const std::vector<int32_t>& values)
{
    return Tensor::from(values);
}

Tensor one(int32_t value)
{
    return Tensor::scalar(value);
}

/// 0, 1, 2... in that shape.
Tensor counting(const Shape& shape, DType dtype = DType::Float32)
{
    std::vector<int64_t> values(shape.size());
    std::iota(values.begin(), values.end(), 0);
    return Tensor::fromInts(values, dtype).reshaped(shape);
}

QString text(const Tensor& tensor)
{
    return QString::fromStdString(tensorText(tensor)).remove(' ');
}

QString errorOf(const std::function<void()>& action)
{
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

/// Runs single ops on one set of resources.
struct Bench {
    /// `op` is its type and then attributes, as in "Pack;N=i:2;axis=i:1".
    Tensors run(const QString& op, const Tensors& inputs)
    {
        const QStringList words = op.split(';');
        auto def = std::make_shared<tensorflow::GraphDef>();
        tensorflow::NodeDef& node = *def->add_node();
        node.set_name("node");
        node.set_op(words[0].toStdString());
        for (const QString& attr : words.mid(1)) {
            auto& value = (*node.mutable_attr())[attr.section('=', 0, 0).toStdString()];
            GS_ASSERT(google::protobuf::TextFormat::ParseFromString(attr.section('=', 1).toStdString(), &value));
        }
        for (size_t input = 0; input < inputs.size(); ++input)
            node.add_input("input");
        tensorflow::NodeDef& source = *def->add_node();
        source.set_name("input");
        source.set_op("Placeholder");
        const Graph graph(def);
        const Node& imported = graph.body().nodes[0];
        const Kernel kernel = opRegistry().find(imported.op)->kernel(imported);
        return runKernel(kernel, inputs, imported.outputCount(), resources, environment);
    }

    Tensor variable(const char* name, const Tensor& value)
    {
        const Tensor handle =
            Resources::handle(resources.named(name, [&] { return std::make_shared<Variable>(name); }));
        resources.edit<Variable>(handle).value = value;
        return handle;
    }

    Resources resources;
    Environment environment;
};

} // namespace

class ArrayOpsTest : public QObject {
    Q_OBJECT

private slots:
    void wrongInputIsNamed_data()
    {
        QTest::addColumn<QString>("op");
        QTest::addColumn<Tensors>("inputs");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* op, const Tensors& inputs, const char* message) {
            QTest::addRow("%s: %s", op, message) << op << inputs << message;
        };
        const Tensor x = counting({2, 3});
        const Tensor pair = ints({1, 1}).reshaped({1, 2});
        const Tensor word = Tensor::from<std::string>({"ab"});
        row("Reshape", {x, ints({4, -1})}, "cannot reshape [2,3] (6 elements) to [4,-1]");
        row("Reshape", {x, ints({-1, -1})}, "only one size may be -1");
        row("Squeeze;squeeze_dims=list{i:1}", {x}, "axis 1 of shape [2,3]");
        row("Fill", {ints({2, -3}), one(0)}, "[2,-3]");
        row("Fill", {ints({1 << 30, 1 << 30}), one(0)}, "1152921504606846976");
        row("Range", {one(0), one(5), one(-1)}, "from 0 to 5 by -1");
        row("Tile", {x, ints({2})}, "each axis of shape [2,3]");
        row("Pack;N=i:2", {x, counting({3})}, "[2,3] and [3]");
        row("ConcatV2;N=i:2", {x, counting({3, 2}), one(0)}, "[2,3] and [3,2] along axis 0");
        row("ConcatV2;N=i:2", {x, counting({2, 3}, DType::Int8), one(1)}, "float32, but got int8");
        row("AddN;N=i:0;T=type:DT_FLOAT", {}, "nothing to add");
        row("FixedUnigramCandidateSampler;num_true=i:1;num_sampled=i:2;unique=b:true;range_max=i:2;unigrams=list{f:[1,"
            "0]}",
            {counting({1, 1}, DType::Int64)}, "only 1 of 2 different classes");
        row("StatelessRandomPoisson;dtype=type:DT_INT32", {ints({1}), ints({1, 2}), Tensor::scalar(NAN)},
            "rate cannot be nan");
        row("Split;num_split=i:2", {one(1), x}, "into 2 equal parts");
        row("SplitV;num_split=i:2", {x, ints({2, 2}), one(1)}, "lengths [2,2]");
        row("Slice", {x, ints({1, 1}), ints({1, 3})}, "size [1,3] at [1,1]");
        row("StridedSlice", {x, ints({0}), ints({1}), ints({0})}, "cannot be 0");
        row("Transpose", {x, ints({1, 1})}, "axis 1 twice");
        row("Pad", {counting({2}), ints({1, -1}).reshaped({1, 2})}, "[1,-1]");
        row("MirrorPad;mode=s:'REFLECT'", {counting({1}), pair}, "too wide");
        row("MirrorPad;mode=s:'WRAP'", {counting({3}), pair}, "mode is 'WRAP'");
        row("DepthToSpace;block_size=i:2", {counting({1, 1, 1, 6})}, "not a multiple of 4");
        row("GatherV2", {x, ints({0, 2}), one(0)}, "index 2 (at position 1)");
        row("GatherNd", {x, ints({1, 3})}, "index [1,3]");
        row("TensorScatterAdd", {x, pair, counting({2})}, "must have shape [1]");
        row("SegmentSum", {x, ints({1, 0})}, "0 follows 1");
        row("SparseToDense", {ints({1, 0}), ints({2}), one(1), one(0)}, "[0] follows [1]");
        row("StatelessRandomUniform", {ints({2}), ints({1})}, "seed must have shape [2]");
        row("StaticRegexFullMatch;pattern=s:'('", {word}, "pattern '('");
        row("StringToNumber", {word}, "'ab' as float32");
        row("DecodeCSV;OUT_TYPE=list{type:DT_FLOAT};select_cols=list{i:9223372036854775807}", {word, counting({1})},
            "record 0 has 1 fields");
        row("Substr", {word, one(3), one(1)}, "position 3");
        row("TensorListLength", {x}, "[2,3]");
        row("ReadVariableOp;dtype=type:DT_FLOAT", {x}, "expected a variable");
        row("PrintV2;output_stream=s:'file://log.txt'", {word}, "--allow-write");
    }

    void wrongInputIsNamed()
    {
        QFETCH(QString, op);
        QFETCH(Tensors, inputs);
        QFETCH(QString, message);
        const QString error = errorOf([&] { Bench().run(op, inputs); });
        QVERIFY2(error.contains(message), qPrintable(error));
    }

    /// Term by term, as TensorFlow sums it, this would take months.
    void zetaFarBelowZeroIsQuick()
    {
        const Tensors sum = Bench().run("Zeta;T=type:DT_DOUBLE", {Tensor::scalar(2.0), Tensor::scalar(0.5 - 1e15)});
        QCOMPARE(sum[0].toDouble(), M_PI * M_PI);
    }

    void aLengthAloneCannotFillTheMemory()
    {
        Bench bench;
        const Tensors array =
            bench.run("TensorArrayV3;dtype=type:DT_FLOAT;element_shape=shape{dim{size:0}}", {one(INT32_MAX)});
        QVERIFY(
            errorOf([&] { bench.run("TensorArrayConcatV3;dtype=type:DT_FLOAT", array); }).contains("too many to join"));
    }

    void nonDeterministicIntegersDifferEachTime()
    {
        Bench bench;
        const auto draw = [&] { return bench.run("NonDeterministicInts", {ints({3})})[0]; };
        QCOMPARE(draw().shape(), Shape{3});
        QVERIFY(!draw().isIdenticalTo(draw()));
    }

    void failedUpdateChangesNothing()
    {
        Bench bench;
        const Tensor v = bench.variable("v", ints({8, 6}));
        QVERIFY(errorOf([&] { bench.run("ResourceScatterAdd", {v, ints({0, 2}), ints({1, 1})}); }).contains("index 2"));
        QVERIFY(errorOf([&] { bench.run("ResourceScatterDiv", {v, ints({0, 1}), ints({2, 0})}); }).contains("zero"));
        QCOMPARE(text(bench.resources.get<Variable>(v).value), "[8,6]");

        const Tensors array = bench.run("TensorArrayV3;dtype=type:DT_INT32", {one(2)});
        const auto scatter = [&](const Tensor& indices) {
            bench.run("TensorArrayScatterV3", {array[0], indices, ints({4, 5}), array[1]});
        };
        QVERIFY(errorOf([&] { scatter(ints({0, 2})); }).contains("index 2"));
        scatter(ints({1, 0}));
        QCOMPARE(text(bench.run("TensorArrayReadV3;dtype=type:DT_INT32", {array[0], one(0), array[1]})[0]), "5");
    }

    void savedStateDoesNotChange()
    {
        Bench bench;
        const Tensor v = bench.variable("v", counting({20}));
        const Tensor stack = bench.run("StackV2;elem_type=type:DT_INT32", {one(-1)})[0];
        bench.run("StackPushV2", {stack, one(7)});
        const Resources saved = bench.resources;
        bench.run("ResourceApplyGradientDescent;T=type:DT_FLOAT", {v, Tensor::scalar(1.0F), counting({20})});
        bench.run("StackPopV2", {stack});
        QVERIFY(bench.resources.get<Variable>(v).value.isIdenticalTo(Tensor::zeros(DType::Float32, {20})));

        bench.resources = saved;
        QVERIFY(bench.resources.get<Variable>(v).value.isIdenticalTo(counting({20})));
        QCOMPARE(text(bench.run("StackPopV2", {stack})[0]), "7");
    }

    void listIsAValue()
    {
        Bench bench;
        const QString kind = ";element_dtype=type:DT_INT32";
        const Tensor before = bench.run("TensorListFromTensor" + kind, {ints({1, 2}), one(-1)})[0];
        const Tensor after = bench.run("TensorListSetItem", {before, one(0), one(9)})[0];
        QCOMPARE(text(bench.run("TensorListStack" + kind, {before, one(-1)})[0]), "[1,2]");
        QCOMPARE(text(bench.run("TensorListStack" + kind, {after, one(-1)})[0]), "[9,2]");
    }

    void randomNumbersRepeatOnlyInAReplay()
    {
        Bench bench;
        const auto draw = [&] { return bench.run("RandomStandardNormal;dtype=type:DT_FLOAT", {ints({9})})[0]; };
        const Resources saved = bench.resources;
        const Tensor first = draw();
        QVERIFY(!draw().isIdenticalTo(first));
        bench.resources = saved;
        QVERIFY(draw().isIdenticalTo(first));
        bench.resources = saved;
        bench.environment.seed = 1;
        QVERIFY(!draw().isIdenticalTo(first));
    }

    void persistentVectorMatchesAVector()
    {
        std::mt19937 random(1);
        std::vector<std::pair<PersistentVector<int>, std::vector<int>>> versions(1);
        for (int step = 1; step < 400; ++step) {
            auto [tree, plain] = versions[versions.size() - 1 - random() % std::min<size_t>(3, versions.size())];
            if (step % 3 == 0 || plain.empty()) {
                plain.resize(random() % (2 * step));
                tree.resize(std::ssize(plain));
            }
            for (int edit = 0; edit < 20 && !plain.empty(); ++edit) {
                const size_t index = random() % plain.size();
                tree.edit(index) = plain[index] = step;
            }
            versions.emplace_back(tree, plain);
        }
        for (const auto& [tree, plain] : versions) {
            QCOMPARE(tree.size(), std::ssize(plain));
            for (int64_t index = 0; index < tree.size(); ++index)
                QCOMPARE(tree[index], plain[index]);
        }
    }

    void transposeMatchesItsDefinition()
    {
        std::mt19937 random(2);
        for (int trial = 0; trial < 60; ++trial) {
            Shape shape;
            for (int axis = 0; axis < 2 + trial % 3; ++axis)
                shape.append(1 + random() % (axis % 2 ? 70 : 12));
            std::vector<int64_t> order(shape.rank());
            std::iota(order.begin(), order.end(), 0);
            std::ranges::shuffle(order, random);
            const Tensor result = withAxes(counting(shape, trial % 2 ? DType::Int32 : DType::Int64), order);
            const std::vector<int64_t> from = shape.strides();
            const std::vector<int64_t> to = result.shape().strides();
            std::vector<int64_t> expected(shape.size());
            for (int64_t at = 0; at < shape.size(); ++at) {
                for (int axis = 0; axis < shape.rank(); ++axis)
                    expected[at] += at / to[axis] % result.dim(axis) * from[order[axis]];
            }
            QVERIFY(result.toInts() == expected);
        }
    }

    void subscriptsFollowNumPy()
    {
        const Tensor x = counting({2, 4}, DType::Int32);
        QCOMPARE(text(subscript(x, "")), text(x));
        QCOMPARE(text(subscript(x, "-1, ::-2")), "[7,5]");
        QCOMPARE(text(subscript(x, "..., None, 1")), "[[1],[5]]");
        QCOMPARE(text(subscript(x, "0, 1:99,")), "[1,2,3]");
        QCOMPARE(text(withSubscript(x, ":, 1:3", one(9))), "[[0,9,9,3],[4,9,9,7]]");
        QCOMPARE(text(withSubscript(x, "::-1, 0", ints({-1, -2}))), "[[-2,1,2,3],[-1,5,6,7]]");
        QVERIFY(errorOf([&] { subscript(x, "2"); }).contains("index 2 is out of range"));
        QVERIFY(errorOf([&] { subscript(x, "0,0,0"); }).contains("too many"));
        QVERIFY(errorOf([&] { subscript(x, "1:x"); }).contains("'x'"));
    }
};

QTEST_APPLESS_MAIN(ArrayOpsTest)
#include "array_ops_test.moc"
