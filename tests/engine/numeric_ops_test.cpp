#include "engine/ops/environment.h"
#include "engine/ops/registry.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/parallel.h"
#include "engine/tensor/view.h"
#include "tests/engine/sketch.h"

#include <QtTest>

#include <random>

using namespace gs;
using namespace gs::sketch;

namespace {

using Tensors = std::vector<Tensor>;
using Sizes = std::vector<int64_t>;

Tensors run(const Kernel& kernel, const Node& node, const Tensors& inputs)
{
    const FlushDenormals flush;
    Resources resources;
    return runKernel(kernel, inputs, node.outputCount(), resources, {});
}

/// One node, of float32 unless `attrs` say otherwise, whose kernel lasts from call to call.
class Layer {
public:
    Layer(const std::string& op, const std::string& attrs)
        : m_model(model(node("layer", op, {}, attrs.find("key: 'T'") == attrs.npos ? type() + attrs : attrs)))
        , m_kernel(opRegistry().find(op)->kernel(*m_model->graph().root().node(0)))
    {
    }
    Tensor operator()(const Tensors& inputs) const
    {
        return run(m_kernel, *m_model->graph().root().node(0), inputs)[0];
    }

private:
    ModelPtr m_model;
    Kernel m_kernel;
};

Tensor noise(const Shape& shape, unsigned seed = 1)
{
    std::mt19937 random(seed);
    Tensor result(DType::Float32, shape);
    std::ranges::generate(result.mutableValues<float>(),
                          [&] { return std::uniform_real_distribution(0.1F, 1.0F)(random); });
    return result;
}

Tensor sizes(const Sizes& values)
{
    return Tensor::fromInts(values, DType::Int32);
}

std::string ints(const std::string& name, const Sizes& values)
{
    return attr(name, fmt::format("list {{ i: [{}] }}", fmt::join(values, ",")));
}

std::string text(const std::string& name, const std::string& value)
{
    return attr(name, "s: '" + value + "'");
}

std::string window(const std::string& padding = "SAME", int64_t stride = 1)
{
    return ints("strides", {1, stride, stride, 1}) + text("padding", padding);
}

double largestError(const Tensor& got, const Tensor& wanted)
{
    const Tensor a = cast(got, DType::Float64);
    const Tensor b = cast(wanted, DType::Float64).reshaped(got.shape());
    double worst = 0;
    for (int64_t at = 0; at < a.size(); ++at) {
        const double error = std::abs(a.data<double>()[at] / b.data<double>()[at] - 1);
        worst = error <= worst ? worst : error;
    }
    return worst;
}

QString failureOf(const std::string& op, const std::string& attrs, const Tensors& inputs)
{
    try {
        Layer{op, attrs}(inputs);
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

Tensor channelsFirst(const Tensor& tensor)
{
    return withAxes(tensor, Sizes{0, 3, 1, 2});
}

} // namespace

class NumericOpsTest : public QObject {
    Q_OBJECT

private slots:
    void channelsFirstGivesTheTransposedResult()
    {
        const Tensor x = noise({2, 7, 6, 3});
        const Tensor dy = noise({2, 4, 6, 3}, 2);
        const Tensor filter = noise({3, 2, 3, 3}, 3);
        const Tensor thin = noise({3, 2, 3, 1}, 4);
        const Tensor vector = noise({3}, 5);
        const Tensor shape = sizes({2, 7, 6, 3});
        // In the inputs, i stands for images, s for their sizes, and - for anything else.
        const std::vector<std::tuple<std::string, std::string, Tensors, bool>> cases{
            {"Conv2D", "i-", {x, filter}, true},
            {"Conv2DBackpropInput", "s-i", {shape, filter, dy}, true},
            {"Conv2DBackpropFilter", "i-i", {x, sizes({3, 2, 3, 3}), dy}, false},
            {"DepthwiseConv2dNative", "i-", {x, thin}, true},
            {"DepthwiseConv2dNativeBackpropInput", "s-i", {shape, thin, dy}, true},
            {"DepthwiseConv2dNativeBackpropFilter", "i-i", {x, sizes({3, 2, 3, 1}), dy}, false},
            {"MaxPool", "i", {x}, true},
            {"AvgPool", "i", {x}, true},
            {"MaxPoolGrad", "iii", {x, dy, dy}, true},
            {"AvgPoolGrad", "si", {shape, dy}, true},
            {"BiasAdd", "i-", {x, vector}, true},
            {"BiasAddGrad", "i", {x}, false},
            {"FusedBatchNorm", "i----", {x, vector, vector, vector, vector}, true},
            {"FusedBatchNormGrad", "ii---", {noise(x.shape(), 6), x, vector, vector, vector}, true},
        };
        const std::string last = ints("strides", {1, 2, 1, 1}) + ints("ksize", {1, 3, 2, 1}) + text("padding", "SAME");
        const std::string first = ints("strides", {1, 1, 2, 1}) + ints("ksize", {1, 1, 3, 2}) + text("padding", "SAME")
            + text("data_format", "NCHW");
        for (auto [op, kinds, inputs, givesImages] : cases) {
            const Tensor plain = Layer(op, last)(inputs);
            for (size_t at = 0; at < inputs.size(); ++at)
                inputs[at] = kinds[at] == 'i' ? channelsFirst(inputs[at])
                    : kinds[at] == 's'        ? sizes({2, 3, 7, 6})
                                              : inputs[at];
            const Tensor moved = Layer(op, first)(inputs);
            QVERIFY2(givesImages ? moved.isIdenticalTo(channelsFirst(plain)) : largestError(moved, plain) < 1e-6,
                     op.c_str());
        }
    }

    /// <convolution(x, w), dy> = <x, dx> = <w, dw>, also where TensorFlow's CPU kernels have no answer.
    void dilatedAndGroupedGradientsAreAdjoint()
    {
        const auto dot = [](const Tensor& a, const Tensor& b) {
            return Tensor::scalar(
                std::inner_product(a.data<float>(), a.data<float>() + a.size(), b.data<float>(), 0.0));
        };
        const std::string attrs = window("SAME", 2) + ints("dilations", {1, 3, 2, 1});
        const Tensor x = noise({3, 40, 31, 6});
        for (const auto& [op, shape] : {std::pair<std::string, Shape>{"Conv2D", {3, 2, 6, 5}},
                                        {"Conv2D", {2, 3, 2, 9}},
                                        {"DepthwiseConv2dNative", {3, 3, 6, 2}}}) {
            const Tensor w = noise(shape, 2);
            const Tensor y = Layer(op, attrs)({x, w});
            const Tensor dy = noise(y.shape(), 3);
            const Tensor dx = Layer(op + "BackpropInput", attrs)({Tensor::fromInts(x.shape().dims()), w, dy});
            const Tensor dw = Layer(op + "BackpropFilter", attrs)({x, Tensor::fromInts(shape.dims()), dy});
            QVERIFY(largestError(dot(x, dx), dot(y, dy)) < 1e-5);
            QVERIFY(largestError(dot(w, dw), dot(y, dy)) < 1e-5);
        }
    }

    void wideConvolutionMatchesFloat64AndKeepsInfinities()
    {
        Tensor x = noise({2, 15, 12, 33});
        const Tensor w = noise({3, 3, 33, 48}, 2);
        for (const std::string padding : {"SAME", "VALID"}) {
            const Layer precise("Conv2D", window(padding) + type("T", "DT_DOUBLE"));
            QVERIFY(largestError(Layer("Conv2D", window(padding))({x, w}),
                                 precise({cast(x, DType::Float64), cast(w, DType::Float64)}))
                    < 2e-6);
        }
        x.mutableData<float>()[(5 * 12 + 5) * 33] = std::numeric_limits<float>::infinity();
        const Tensor y = Layer("Conv2D", window())({x, w});
        QCOMPARE(std::ranges::count(y.values<float>(), std::numeric_limits<float>::infinity()), 9 * 48);
        QVERIFY(std::ranges::none_of(y.values<float>(), [](float value) { return std::isnan(value); }));
    }

    void keptWeightsChangeNoBit()
    {
        const std::vector<std::tuple<std::string, Shape, Shape>> cases{
            {"MatMul", {1, 70}, {70, 150}},          {"MatMul", {3, 300}, {300, 40}},
            {"MatMul", {260, 90}, {90, 37}},         {"Conv2D", {1, 14, 14, 32}, {3, 3, 32, 32}},
            {"Conv2D", {2, 9, 9, 3}, {5, 5, 3, 20}},
        };
        for (const auto& [op, left, right] : cases) {
            const Layer layer(op, window());
            const Tensor x = noise(left);
            Tensor w = noise(right, 2);
            for (int call = 0; call < 12; ++call) {
                if (call % 6 == 5)
                    w.mutableData<float>()[7] += 1;
                QVERIFY2(layer({x, w}).isIdenticalTo(Layer(op, window())({x, w})), op.c_str());
            }
        }
    }

    void elementaryFunctionsAreAccurate_data()
    {
        QTest::addColumn<QString>("op");
        QTest::addColumn<double>("from");
        QTest::addColumn<double>("to");
        QTest::addColumn<double>("tolerance");
        QTest::newRow("exp") << "Exp" << -86.0 << 88.7 << 2e-7;
        QTest::newRow("expm1") << "Expm1" << -3.0 << 3.1 << 5e-7;
        QTest::newRow("log") << "Log" << 1e-6 << 9.0 << 2e-7;
        QTest::newRow("log1p") << "Log1p" << -0.9 << 2.0 << 4e-7;
        QTest::newRow("tanh") << "Tanh" << -10.0 << 10.1 << 6e-7;
        QTest::newRow("sigmoid") << "Sigmoid" << -80.0 << 20.0 << 4e-7;
        QTest::newRow("softplus") << "Softplus" << -80.0 << 90.0 << 5e-7;
        QTest::newRow("erf") << "Erf" << -5.0 << 5.1 << 6e-7;
        QTest::newRow("erfc") << "Erfc" << -5.0 << 9.0 << 6e-6;
    }
    void elementaryFunctionsAreAccurate()
    {
        QFETCH(QString, op);
        QFETCH(double, from);
        QFETCH(double, to);
        QFETCH(double, tolerance);
        Tensor x(DType::Float32, {100'003});
        for (double at = 0.37; float& value : x.mutableValues<float>())
            value = static_cast<float>(std::lerp(from, to, at++ / static_cast<double>(x.size())));
        const Tensor wanted = Layer(op.toStdString(), type("T", "DT_DOUBLE"))({cast(x, DType::Float64)});
        QCOMPARE_LT(largestError(Layer(op.toStdString(), "")({x}), wanted), tolerance);
    }

    void largeBroadcastsMatchTheirWrittenOutOperands()
    {
        const Layer subtract("Sub", "");
        for (const auto& [a, b] : {std::pair<Shape, Shape>{{50'001, 3}, {3}},
                                   {{20'001, 5}, {20'001, 1}},
                                   {{7, 3001, 4}, {7, 1, 1}},
                                   {{4, 900, 4}, {4, 1, 4}},
                                   {{301, 1}, {401}},
                                   {{9, 1, 50, 7}, {30, 1, 7}}}) {
            const Shape shape = broadcast(a, b);
            const Tensor x = noise(a);
            const Tensor y = noise(b, 2);
            QVERIFY(subtract({x, y}).isIdenticalTo(subtract({repeated(x, shape), repeated(y, shape)})));
            QVERIFY(subtract({y, x}).isIdenticalTo(subtract({repeated(y, shape), repeated(x, shape)})));
        }
    }

    void globalNormalizationIsInferenceBatchNorm()
    {
        const Tensors in{noise({2, 3, 2, 5}), noise({5}, 2), noise({5}, 3), noise({5}, 4), noise({5}, 5)};
        const Layer old("BatchNormWithGlobalNormalization",
                        attr("variance_epsilon", "f: 0.0001") + attr("scale_after_normalization", "b: true"));
        QVERIFY(old(in).isIdenticalTo(
            Layer("FusedBatchNorm", attr("is_training", "b: false"))({in[0], in[4], in[3], in[1], in[2]})));
    }

    void mistakesAreNamed()
    {
        const Tensor x = noise({1, 5, 5, 3});
        const Tensor w = noise({3, 3, 3, 2});
        const std::vector<std::tuple<std::string, std::string, Tensors, QString>> cases{
            {"Add", "", {noise({2, 3}), noise({4})}, "[2,3] and [4]"},
            {"Add", "", {noise({2}), sizes({1, 2})}, "int32"},
            {"FloorMod", type("T", "DT_INT32"), {sizes({1}), sizes({0})}, "division by zero"},
            {"Pow", type("T", "DT_INT32"), {sizes({2}), sizes({-3})}, "-3"},
            {"Sum", "", {x, sizes({4})}, "axis 4"},
            {"MatMul", "", {noise({2, 3}), noise({4, 2})}, "[2,3] by [4,2]"},
            {"BiasAdd", "", {x, noise({1})}, "3 channels"},
            {"Conv2D", window(), {x, noise({3, 3, 2, 2})}, "[3,3,2,2]"},
            {"Conv2D", window("VALID"), {x, noise({9, 9, 3, 2})}, "size 9"},
            {"Conv2D", window("SAME", 0), {x, w}, "[1, 0, 0, 1]"},
            {"Conv2D", window("FULL"), {x, w}, "FULL"},
            {"Conv2D", window() + text("data_format", "NCHW_VECT_C"), {x, w}, "NCHW_VECT_C"},
            {"Conv2DBackpropInput", window(), {sizes({1, 6, 5, 3}), w, noise({1, 5, 5, 2})}, "[1,6,5,2]"},
            {"AvgPool", window() + ints("ksize", {2, 2, 2, 1}), {x}, "[2, 2, 2, 1]"},
            {"ResizeBilinear", "", {x, sizes({0, 4})}, "[1,0,4,3]"},
            {"_FusedMatMul", attr("fused_ops", "list { s: 'Swish' }"), {x, x}, "Swish"},
        };
        for (const auto& [op, attrs, inputs, expected] : cases) {
            const QString message = failureOf(op, attrs, inputs);
            QVERIFY2(message.contains(expected), qPrintable(QString::fromStdString(op) + ": " + message));
        }
    }
};

QTEST_GUILESS_MAIN(NumericOpsTest)
#include "numeric_ops_test.moc"
