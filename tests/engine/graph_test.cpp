#include "engine/debug/comparison.h"
#include "engine/debug/pairing.h"
#include "engine/graph/names.h"
#include "engine/io/files.h"
#include "engine/run/profile.h"
#include "engine/tensor/text.h"
#include "tests/engine/sketch.h"

#include <QtTest>

using namespace gs;
using namespace gs::sketch;

namespace {

QString resultOf(const ModelPtr& opened, const RunOptions& options = {})
{
    try {
        return QString::fromStdString(tensorText(Session(*opened, options, {}).run().front().second));
    } catch (const Error& error) {
        return error.what();
    }
}

/// A function of one float, x, whose result is the first output of its node "out".
std::string function(const std::string& name, std::string nodes, const std::string& outputArg = "y")
{
    nodes = QString::fromStdString(nodes).replace("node {", "node_def {").toStdString();
    return fmt::format("function {{ signature {{ name: '{}' input_arg {{ name: 'x' type: DT_FLOAT }} output_arg {{ "
                       "name: 'y' type: DT_FLOAT }} }} {}"
                       "ret {{ key: 'y' value: 'out:{}:0' }} }}\n",
                       name, nodes, outputArg);
}

std::string dense(const std::string& scope, const std::vector<double>& bias)
{
    return placeholder(scope + "x", {-1, 2}) + constant(scope + "kernel", {1, 2, 3, 4}, {2, 2})
        + constant(scope + "bias", bias, {2}) + node(scope + "bias/read", "Identity", {scope + "bias"})
        + node(scope + "MatMul", "MatMul", {scope + "x", scope + "kernel"})
        + node(scope + "BiasAdd", "BiasAdd", {scope + "MatMul", scope + "bias/read"})
        + node(scope + "Relu", "Relu", {scope + "BiasAdd"});
}

} // namespace

class GraphTest : public QObject {
    Q_OBJECT

private slots:
    void everyPathNamesItsNode()
    {
        for (const QString& name : QDir("corpus/flow").entryList({"*_v2"})) {
            const ModelPtr opened = corpusModel("flow/" + name.toStdString());
            opened->graph().forEachNode(
                [&](NodeRef node) { QVERIFY2(findNode(opened->graph(), node.path()) == node, node.path().c_str()); });
        }
    }

    void aFunctionCanBeCalledByItsName()
    {
        QCOMPARE(resultOf(model(constant("a", {3}) + node("call", "negate", {"a"}, "") + "library {"
                                + function("negate", node("out", "Neg", {"x"})) + "}")),
                 "-3");
    }

    void aFunctionThatCallsItselfIsRefused()
    {
        const ModelPtr opened = model(constant("a", {3}) + node("call", "again", {"a"}, "") + "library {"
                                      + function("again", node("out", "again", {"x"}, "")) + "}");
        QVERIFY(resultOf(opened).startsWith("call/out: its function again calls itself"));
        QCOMPARE(opened->summary().flawed.size(), 1);
    }

    void aLongChainNeedsNoDeepStack()
    {
        std::string text = constant("n0", {1});
        for (int index = 50'000; index > 0; --index)
            text += node(fmt::format("n{}", index), "Neg", {fmt::format("n{}", index - 1)});
        QCOMPARE(resultOf(model(text)), "1");
    }

    void aFeedBypassesAnUnknownOp()
    {
        const ModelPtr opened =
            model(constant("a", {3}) + node("custom", "Mystery", {"a"}) + node("b", "Neg", {"custom:1"}));
        QVERIFY(resultOf(opened).contains("custom: GraphStep cannot run the custom op Mystery"));
        QCOMPARE(resultOf(opened, {.feeds = {{"custom:1", "2.5"}}}), "-2.5");
    }

    void aReadOfAReferenceSeesLaterUpdates()
    {
        const ModelPtr opened =
            model(variable("v", {1}, {}) + constant("ten", {10}) + node("grow", "AssignAdd", {"v", "ten", "^v/read"})
                  + node("twice", "AddV2", {"v/read", "v/read", "^grow"}));
        QCOMPARE(resultOf(opened, {.fetches = {"twice"}, .inits = {"v/Assign"}}), "22");
    }

    void overwritingInPlaceSparesFeedsAndLoopInvariants()
    {
        const ModelPtr opened =
            model(placeholder("in", {100}) + node("step", "Neg", {"in"})
                  + loop(3, "in",
                         invariant("step") + node("while/flipped", "Neg", {"while/step", "^while/x"})
                             + node("while/next", "AddV2", {"while/x", "while/flipped"})));
        Session session(*opened, {.fetches = {"while/Exit"}, .feeds = {{"in", "ones"}}}, {});
        for (int run = 0; run < 2; ++run)
            QCOMPARE(session.run().front().second.toDouble(99), 4.0);
    }

    void theSummaryFindsThePrediction()
    {
        const ModelPtr opened =
            model(placeholder("x", {-1, 2}) + placeholder("labels", {-1, 2}) + variable("w", {1}, {2, 2})
                  + node("logits", "MatMul", {"x", "w/read"}) + node("guess", "Softmax", {"logits"})
                  + node("log", "Log", {"guess"}) + node("error", "Mul", {"labels", "log"})
                  + node("gradients/w", "MatMul", {"x", "error"}) + constant("rate", {1})
                  + node("train", "ApplyGradientDescent", {"w", "rate", "gradients/w"})
                  + node("init", "NoOp", {"^w/Assign"}, ""));
        const Summary& summary = opened->summary();
        QCOMPARE(summary.outputs.front().tensor.path(), "guess:0");
        QVERIFY(summary.inputs[0].isMain && !summary.inputs[1].isMain);
        QCOMPARE(summary.parameters, 4);
        QCOMPARE(summary.initializers.front().path(), "init");
        QCOMPARE(summary.trainingOps.front().path(), "train");
    }

    void theProfileCountsExecutionsAndBytes()
    {
        const ModelPtr opened = corpusModel("examples/while_print");
        Session session(*opened, {}, {});
        const Profile profile = profileRun(session);
        const auto add = std::ranges::find(profile.nodes, "while/add", &ProfileRow::name);
        QCOMPARE(add->executions, 5);
        QCOMPARE(add->outputBytes, 20);
        QCOMPARE(profile.scopes.front().name, "while");
    }

    void namesPairWithoutTheirPrefixes()
    {
        QCOMPARE(pairNames({"StatefulPartitionedCall_1/dense/Relu", "dense/bias", "lonely"},
                           {"import/dense/bias", "import/dense/Relu"}, {}),
                 (std::vector{1, 0, -1}));
        QCOMPARE(pairNames({"a", "b"}, {"prefix/b", "prefix/c"}, {{"a", "prefix/c"}}), (std::vector{1, 0}));
    }

    void aChangedBiasFirstShowsInItsBiasAdd()
    {
        const QTemporaryDir scratch;
        const std::string other = scratch.filePath("other.pbtxt").toStdString();
        const ModelPtr opened = model(dense("", {1, 1}));
        const RunOptions options{.feeds = {{"x", "[[1, 2]]"}}};
        writeFileAtomically(other, dense("import/", {1, 1}));
        QVERIFY(!compareWith(*opened, options, other, {}).differs());

        writeFileAtomically(other, dense("import/", {1, 1.5}));
        const Comparison comparison = compareWith(*opened, options, other, {});
        QCOMPARE(comparison.differences.size(), 2);
        QCOMPARE(comparison.differences.front().name, "BiasAdd:0");
        QCOMPARE(comparison.differences.front().detail, "1 of 2 differ; most at [0,1], 11 against 11.5");
        QCOMPARE(comparison.weights.size(), 1);
        QCOMPARE(comparison.weights.front().name, "bias:0");
        QVERIFY(!compareWith(*opened, options, other, {.atol = 1}).differs());
    }

    void theMainOutputsOfAFrozenFunction()
    {
        const auto mainOutputs = [](const std::string& graph) {
            const ModelPtr opened = model(placeholder("x", {2}) + node("y", "Exp", {"x"}) + graph);
            QStringList names;
            for (const Endpoint& output : opened->summary().outputs) {
                if (output.isMain)
                    names << QString::fromStdString(output.tensor.path());
            }
            return names.join(' ');
        };
        QCOMPARE(mainOutputs(node("both", "IdentityN", {"y", "x"}, attr("T", "list { type: [DT_FLOAT, DT_FLOAT] }"))),
                 "both:0 both:1");
        QCOMPARE(mainOutputs(node("effect", "Neg", {"x"}) + node("wait", "NoOp", {"^effect"}, "")
                             + node("result", "Identity", {"y", "^wait"})),
                 "result:0");
        const std::string backward =
            node("gradients/y_grad", "Mul", {"y", "y"}) + node("gradients/spare", "Neg", {"y"});
        QCOMPARE(mainOutputs(backward), "y:0");
        QCOMPARE(mainOutputs(backward + node("saliency", "Abs", {"gradients/y_grad"})), "saliency:0");
    }

    void aChangedWeightInALoopIsNamed()
    {
        const auto graph = [](double middle) {
            std::vector<double> weights(21, 1);
            weights[10] = middle;
            return constant("start", {1}, {21})
                + loop(2, "start",
                       constant("while/w", weights, {21}, "while/x")
                           + node("while/next", "Mul", {"while/x", "while/w"}));
        };
        const QTemporaryDir scratch;
        const std::string other = scratch.filePath("other.pbtxt").toStdString();
        writeFileAtomically(other, graph(2));
        const ModelPtr opened = model(graph(1));
        const Comparison comparison = compareWith(*opened, {.fetches = {"while/Exit"}}, other, {});
        QCOMPARE(comparison.changes.size(), 1);
        QCOMPARE(comparison.changes.front().name, "while/w");
    }

    void savedValuesCanStandForAModel()
    {
        const QTemporaryDir scratch;
        const std::string values = scratch.filePath("values.npz").toStdString();
        writeNpz(values,
                 {{"Relu:0", Tensor::from<float>({0, 0}, {1, 2})},
                  {"x", Tensor::from<float>({1, 2}, {1, 2})},
                  {"MatMul:0", Tensor::from<float>({7, 10}, {1, 2})},
                  {"gone:0", Tensor::scalar(1.0F)}});
        const ModelPtr opened = model(dense("", {1, 1}));
        const Comparison comparison = compareWith(*opened, {}, values, {});
        QCOMPARE(comparison.differences.size(), 1);
        QCOMPARE(comparison.differences.front().name, "Relu:0");
        QCOMPARE(comparison.unpaired.size(), 1);
    }
};

QTEST_GUILESS_MAIN(GraphTest)
#include "graph_test.moc"
