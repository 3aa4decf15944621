#include "engine/build/gradients.h"
#include "engine/build/variables.h"
#include "engine/tensor/cast.h"
#include "tests/engine/built.h"
#include "tests/engine/gradient_cases.h"

#include <QTest>

#include <random>

using namespace gs;
using namespace gs::build;

namespace {

/// Distinct values, far enough apart that a small step crosses no tie and no kink.
std::map<Value, Tensor> drawInputs(const Values& inputs, const std::vector<Shape>& shapes)
{
    std::vector<double> pool;
    for (int step = 0; step < 80; ++step)
        pool.push_back(0.1037 + step * 0.01);
    std::ranges::shuffle(pool, std::mt19937(7));
    std::map<Value, Tensor> feeds;
    for (size_t input = 0; input < inputs.size(); ++input) {
        const std::vector<double> values(pool.end() - shapes[input].size(), pool.end());
        pool.resize(pool.size() - values.size());
        feeds[inputs[input]] = cast(Tensor::from(values, shapes[input]), inputs[input].dtype());
    }
    return feeds;
}

/// A scalar that depends on each element differently, and not linearly.
Value score(Value y)
{
    const Value flat = make("Reshape", {castTo(y, DType::Float64), Ints{-1}});
    const Value weights = make("Cos", {castTo(make("Range", {0, make("Size", {flat}), 1}), DType::Float64)});
    return sum(make("Sin", {flat * weights}), 0);
}

Tensor nudged(const Tensor& tensor, int64_t element, double step)
{
    Tensor wide = cast(tensor, DType::Float64);
    wide.mutableData<double>()[element] += step;
    return cast(wide, tensor.dtype());
}

void compareWithDifferences(Builder& builder, Value y, Value x, Value gradient, std::map<Value, Tensor> feeds)
{
    const bool isCoarse = x.dtype() == DType::Float32;
    const double step = isCoarse ? 1e-3 : 1e-6;
    const Tensor point = feeds[x];
    const Tensor slopes = gradient ? evaluate(builder, {gradient}, feeds)[0] : Tensor::zeros(x.dtype(), point.shape());
    require(slopes.shape() == point.shape() && slopes.dtype() == point.dtype(), "the gradient by {} is {} {}", x.name(),
            slopes.dtype(), slopes.shape());
    for (int64_t element = 0; element < point.size(); ++element) {
        const auto at = [&](double offset) {
            feeds[x] = nudged(point, element, offset);
            return evaluate(builder, {y}, feeds)[0].toDouble();
        };
        const double expected = (at(step) - at(-step)) / (2 * step);
        require(std::abs(slopes.toDouble(element) - expected) <= (isCoarse ? 5e-3 : 1e-6) * (1 + std::abs(expected)),
                "element {} of {} is {}, but differences give {}", element, gradient ? gradient.name() : "none",
                slopes.toDouble(element), expected);
    }
}

constexpr std::array quantizers{"QuantizeAndDequantize",   "QuantizeAndDequantizeV2",
                                "QuantizeAndDequantizeV3", "FakeQuantWithMinMaxArgs",
                                "FakeQuantWithMinMaxVars", "FakeQuantWithMinMaxVarsPerChannel"};

std::vector<GradientCase> allCases()
{
    std::vector<GradientCase> cases = opCases();
    for (const Form form : {Form::Frames, Form::Functions}) {
        for (GradientCase& each : flowCases(form)) {
            each.name += form == Form::Frames ? " in frames" : " in functions";
            cases.push_back(each);
        }
    }
    return cases;
}

} // namespace

class GradientsTest : public QObject {
    Q_OBJECT

    const std::vector<GradientCase> m_cases = allCases();
    std::set<std::string> m_differentiated;

    void check(const GradientCase& tried, bool hasStaticShapes)
    {
        Builder builder;
        Values xs;
        for (const Shape& shape : tried.shapes)
            xs.push_back(builder.placeholder(tried.dtype, hasStaticShapes ? shape : Shape::unknown()));
        Value y = score(tried.function(xs));
        for (int order = 1; order <= tried.order; ++order) {
            for (const Operation* operation : builder.top().operations)
                m_differentiated.emplace(operation->node.op);
            const Values slopes = gradients(builder, {{y}, xs});
            Value next = y;
            for (size_t input = 0; input < xs.size(); ++input) {
                compareWithDifferences(builder, y, xs[input], slopes[input], drawInputs(xs, tried.shapes));
                next = slopes[input] ? next + score(slopes[input]) : next;
            }
            y = next;
        }
    }

private slots:
    void matchesFiniteDifferences_data()
    {
        QTest::addColumn<size_t>("index");
        for (size_t index = 0; index < m_cases.size(); ++index)
            QTest::addRow("%zu %s", index, m_cases[index].name.c_str()) << index;
    }

    void matchesFiniteDifferences()
    {
        QFETCH(size_t, index);
        try {
            check(m_cases[index], true);
            check(m_cases[index], false);
        } catch (const Error& error) {
            QFAIL(error.what());
        }
    }

    void everyRuleIsChecked()
    {
        // These take variables, refuse, round or draw, and have tests of their own below.
        m_differentiated.insert(
            {"ReadVariableOp", "ResourceGather", "ResourceGatherNd", "RefIdentity", "PreventGradient", "RandomGamma"});
        m_differentiated.insert(quantizers.begin(), quantizers.end());
        for (const std::string_view op : differentiableOps())
            QVERIFY2(m_differentiated.contains(std::string(op)), std::string(op).c_str());
    }

    void reachesVariablesThroughLoops()
    {
        for (const Form form : {Form::Frames, Form::Functions}) {
            Builder builder;
            Variables variables(builder);
            const auto start = [] { return Tensor::from<float>({2, 3}); };
            const GraphVariable& resource = variables.create({.initialValue = start, .isResource = true});
            const GraphVariable& reference = variables.create({.initialValue = start});
            const Attrs typed{{"dtype", DType::Float32}};
            const auto body = [&](const Values& state) {
                return Values{state[0] * sum(variables.read(resource), 0) * sum(reference.handle, 0)};
            };
            const Value power = whileLoop(builder, form,
                                          {{builder.constant(Tensor::scalar(1.F))},
                                           [](const Values& state) {
                                               return make("Less", {state[0], 100});
                                           },
                                           body})[0];
            const Values ys{power, make("ResourceGather", {resource.handle, Ints{1, 1}}, typed),
                            make("ResourceGatherNd", {resource.handle, Ints{0}}, typed),
                            make("RefIdentity", {reference.handle})};
            const auto slopes = evaluate(builder, gradients(builder, {ys, {resource.handle, reference.handle}}), {},
                                         {resource.initializer, reference.initializer});
            QVERIFY(slopes[0].isIdenticalTo(Tensor::from<float>({251, 252})));
            QVERIFY(slopes[1].isIdenticalTo(Tensor::from<float>({251, 251})));
        }
    }

    void roundingPassesTheGradientOn()
    {
        for (const std::string_view op : quantizers) {
            Builder builder;
            const Value x = builder.constant(Tensor::from<float>({0.3F, 7}));
            const bool isPerChannel = op.ends_with("Channel");
            std::vector<Operand> inputs{x, isPerChannel ? Operand(Ints{-6, -6}) : -6,
                                        isPerChannel ? Operand(Ints{6, 6}) : 6, 8};
            inputs.resize(findSignature(op)->inputs.size(), x);
            const Tensor slopes = evaluate(builder, gradients(builder, {{make(op, inputs)}, {x}}))[0];
            QVERIFY(slopes.isIdenticalTo(Tensor::from<float>({1, op.starts_with("Fake") ? 0.F : 1.F})));
        }
    }

    void gammaSamplesGrowAsTheirMean()
    {
        Builder builder;
        const Value shape = builder.constant(Tensor::scalar(3.0));
        const Value mean = make("Mean", {make("RandomGamma", {Ints{2000}, shape}), 0});
        QVERIFY(std::abs(evaluate(builder, gradients(builder, {{mean}, {shape}}))[0].toDouble() - 1) < 0.05);
    }

    void productOfZerosHasFiniteSlopes()
    {
        Builder builder;
        const Value x = builder.constant(Tensor::from<float>({2, 0, 3, 0, 0, 3}, {2, 3}));
        const Tensor slopes = evaluate(builder, gradients(builder, {{make("Prod", {x, 1})}, {x}}))[0];
        QVERIFY(std::ranges::equal(slopes.values<float>(), std::vector<float>{0, 6, 0, 0, 0, 0}));
    }

    void usesTheForwardRunsRandomNumbers()
    {
        for (const Form form : {Form::Frames, Form::Functions}) {
            Builder builder;
            const Value x = builder.constant(Tensor::scalar(1.0));
            const auto body = [&](const Values& state) {
                return Values{state[0] * builder.op("RandomUniform", {Ints{}}, {{"dtype", DType::Float64}})};
            };
            const Value y = whileLoop(builder, form,
                                      {{x},
                                       [](const Values& state) {
                                           return make("Greater", {state[0], 0.01});
                                       },
                                       body})[0];
            const auto results = evaluate(builder, {y, gradients(builder, {{y}, {x}})[0]});
            QCOMPARE(results[1].toDouble(), results[0].toDouble());
        }
    }

    void worksInsideALoopBody()
    {
        for (const Form form : {Form::Frames, Form::Functions}) {
            Builder builder;
            const Value goal = builder.constant(Tensor::scalar(4.0));
            const auto descend = [&](const Values& state) {
                const Values slopes = gradients(builder, {{square(state[0] - goal)}, {state[0], goal}});
                return Values{state[0] - slopes[0] * 0.125 + slopes[1] * 0.125};
            };
            const Value end = whileLoop(builder, form,
                                        {{builder.constant(Tensor::scalar(0.0))},
                                         [](const Values& state) {
                                             return make("Less", {state[0], 3.2});
                                         },
                                         descend})[0];
            QCOMPARE(evaluate(builder, {end})[0].toDouble(), 3.5);
        }
    }

    void aWidenedCallNeedsNothingMore()
    {
        Builder builder;
        const Values xs{builder.placeholder(DType::Float64, {2}), builder.placeholder(DType::Float64, {2})};
        const auto cases = flowCases(Form::Functions);
        Operation& caller = *std::ranges::find(cases, "calls", &GradientCase::name)->function(xs).op;
        const size_t results = keepIntermediates(builder, caller)->results.size();
        const Value y = score(caller.output());
        compareWithDifferences(builder, y, xs[1], gradients(builder, {{y}, xs})[1], drawInputs(xs, {{2}, {2}}));
        QCOMPARE(caller.facts.size(), results);
    }

    void namesScopesAndGaps()
    {
        Builder builder;
        const Value x = builder.placeholder(DType::Float32, {}, "x");
        const Value y = builder.op("Exp", {x}, {}, "layer/y");
        QCOMPARE(gradients(builder, {{y}, {x}})[0].name(), "gradients/layer/y_grad/Mul:0");
        QVERIFY(!gradients(builder, {{make("StopGradient", {y}), make("Floor", {y})}, {x}})[0]);
        QVERIFY(!gradients(builder, {.ys = {square(y)}, .xs = {x}, .stops = {y}})[0]);
        QVERIFY_THROWS_EXCEPTION(Error, gradients(builder, {{make("Lu", {y})}, {x}}));
        QVERIFY_THROWS_EXCEPTION(Error, gradients(builder, {{make("Tanh", {make("Complex", {y, y})})}, {x}}));
        QVERIFY_THROWS_EXCEPTION(Error, gradients(builder, {{make("PreventGradient", {y})}, {x}}));
    }
};

QTEST_APPLESS_MAIN(GradientsTest)
#include "gradients_test.moc"
