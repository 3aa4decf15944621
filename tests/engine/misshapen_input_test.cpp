// Every stateless op of the corpus, given inputs that are slightly wrong, must refuse them or agree with its shape
// rule.

#include "engine/ops/environment.h"
#include "engine/ops/registry.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/view.h"
#include "tests/engine/sketch.h"

#include <QtTest>

#include <random>
#include <ranges>

using namespace gs;

namespace {

Tensor ones(DType dtype, const Shape& shape)
{
    return cast(repeated(Tensor::scalar(1), shape), dtype);
}

/// Inputs that fit the node, if their shapes are known and they are numbers.
std::optional<std::vector<Tensor>> inputsOf(const Model& model, NodeRef node)
{
    std::vector<Tensor> inputs;
    for (const Port port : node->inputs) {
        const Fact& fact = model.shapes().fact(node.site->tensor(port));
        if (!isNumeric(fact.dtype) || !fact.shape.isKnown())
            return {};
        inputs.push_back(fact.value.hasValue() && !fact.isPartial ? fact.value : ones(fact.dtype, fact.shape));
    }
    return inputs;
}

Tensor spoilt(const Tensor& input, std::mt19937& random)
{
    const auto pick = [&](int64_t count) { return static_cast<int64_t>(random() % count); };
    if (isInteger(input.dtype()) && input.size() > 0 && pick(2)) {
        Tensor values = cast(input, DType::Int64);
        values.mutableData<int64_t>()[pick(values.size())] = std::array{-9, -1, 0, 1, 2, 9}[pick(6)];
        return cast(values, input.dtype());
    }
    Shape shape = input.shape();
    const int64_t change = shape.isScalar() ? 0 : pick(5);
    const int64_t axis = pick(std::max(shape.rank(), 1));
    if (change == 0)
        shape.insert(static_cast<int>(axis), pick(3));
    else if (change == 1)
        shape.erase(axis);
    else
        shape.set(axis, change == 4 ? shape[axis] + 1 : change - 2);
    return ones(input.dtype(), shape);
}

/// Empty if the kernel or the rule refuses the inputs, or if they agree.
std::string disagreement(const Op& op, const Node& node, const std::vector<Tensor>& inputs)
{
    std::vector<Fact> known;
    for (const Tensor& input : inputs)
        known.push_back({input.dtype(), input.shape(), input});
    std::vector<const Fact*> pointers;
    for (const Fact& fact : known)
        pointers.push_back(&fact);
    std::vector<Fact> inferred;
    for (const DType dtype : node.outputTypes)
        inferred.push_back({dtype});
    std::vector<Tensor> outputs;
    try {
        Resources resources;
        outputs = runKernel(op.kernel(node), inputs, node.outputCount(), resources, {});
        Inference inference(node, pointers, inferred);
        op.shape(inference);
    } catch (const Error&) {
        return {};
    }
    for (int at = 0; at < node.outputCount(); ++at) {
        if (outputs[at].dtype() != node.outputTypes[at] || !inferred[at].shape.isCompatibleWith(outputs[at].shape()))
            return fmt::format("{} gave {} {}, not {} {}, for {}\n", node.op, outputs[at].dtype(), outputs[at].shape(),
                               node.outputTypes[at], inferred[at].shape,
                               fmt::join(known | std::views::transform(&Fact::shape), " "));
    }
    return {};
}

} // namespace

class MisshapenInputTest : public QObject {
    Q_OBJECT

private slots:
    void kernelRefusesOrAgreesWithItsRule_data()
    {
        QTest::addColumn<QString>("file");
        for (const char* folder : {"corpus/ops", "corpus/recorded"}) {
            for (QDirIterator files(folder, {"graph.pb"}, QDir::Files, QDirIterator::Subdirectories);
                 files.hasNext();) {
                const QString file = files.next();
                QTest::newRow(qPrintable(file)) << file;
            }
        }
    }
    void kernelRefusesOrAgreesWithItsRule()
    {
        QFETCH(QString, file);
        const ModelPtr model = openModel(file.toStdString());
        std::mt19937 random(1);
        std::string problems;
        model->graph().forEachNode([&](NodeRef node) {
            const Op* op = opRegistry().find(node->op);
            // A placeholder's shape is declared, not derived from its default.
            if (!op || !op->kernel || !op->shape || node->isStateful() || node->inputs.empty()
                || node->op == "PlaceholderWithDefault")
                return;
            const auto inputs = inputsOf(*model, node);
            for (int trial = 0; inputs && trial < 30 && problems.empty(); ++trial) {
                std::vector<Tensor> wrong = *inputs;
                for (int changes = 0; changes <= trial % 3; ++changes) {
                    Tensor& input = wrong[random() % wrong.size()];
                    input = spoilt(input, random);
                }
                problems = disagreement(*op, *node, wrong);
            }
        });
        QVERIFY2(problems.empty(), problems.c_str());
    }
};

QTEST_GUILESS_MAIN(MisshapenInputTest)
#include "misshapen_input_test.moc"
