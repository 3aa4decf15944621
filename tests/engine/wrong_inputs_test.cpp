// Every kernel and shape rule that the corpus reaches is given wrong ranks, sizes, indices and attributes.
// Each must answer with an Error or with a result of the shape that its rule promises.
// GRAPHSTEP_ROUNDS asks for more rounds than the quick default, and GRAPHSTEP_VERBOSE prints each before it runs.

#include "engine/ops/registry.h"
#include "engine/run/session.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/text.h"
#include "proto/graph.pb.h"
#include "tests/engine/recorded_case.h"

#include <QtTest>

#include <random>

using namespace gs;

namespace {

class Spoiler {
public:
    explicit Spoiler(unsigned seed)
        : m_random(seed)
    {
    }

    size_t below(size_t count) { return m_random() % count; }

    Tensor spoil(const Tensor& tensor)
    {
        if (!isNumeric(tensor.dtype()) && tensor.dtype() != DType::String)
            return tensor;
        if (isNumeric(tensor.dtype()) && tensor.size() > 0 && below(isInteger(tensor.dtype()) ? 3 : 6) < 2)
            return withOddElement(tensor);
        Tensor result = Tensor::zeros(tensor.dtype(), otherShape(tensor.shape()));
        copyElements(result, 0, tensor, 0, std::min(result.size(), tensor.size()));
        return result;
    }

    void spoil(tensorflow::NodeDef& def, const OpSignature& signature)
    {
        const std::string& name = signature.attrs[below(signature.attrs.size())].name;
        const auto counts = [&](const ArgSignature& arg) { return arg.numberAttr == name; };
        if (!def.attr().contains(name) || std::ranges::any_of(signature.inputs, counts)
            || std::ranges::any_of(signature.outputs, counts))
            return;
        tensorflow::AttrValue& value = def.mutable_attr()->at(name);
        if (value.has_i())
            value.set_i(oddNumber());
        else if (value.has_b())
            value.set_b(!value.b());
        else if (value.has_s())
            value.set_s(std::array{"", "NCHW", "SAME", "VALID", "EXPLICIT", "?"}[below(6)]);
        else if (value.has_f())
            value.set_f(static_cast<float>(oddNumber()));
        else if (value.list().i_size() > 0 && below(4) == 0)
            value.mutable_list()->mutable_i()->RemoveLast();
        else if (value.list().i_size() > 0)
            value.mutable_list()->set_i(static_cast<int>(below(value.list().i_size())), oddNumber());
    }

private:
    int64_t oddNumber()
    {
        constexpr int64_t numbers[] = {0,         1,        -1, 2, -2, 3, 7, -7, 40, -1000, INT32_MIN, int64_t{1} << 40,
                                       INT64_MAX, INT64_MIN};
        return numbers[below(std::size(numbers))];
    }

    Tensor withOddElement(Tensor tensor)
    {
        constexpr double specials[] = {NAN, INFINITY, -INFINITY};
        const bool isSpecial = isFloat(tensor.dtype()) && below(2) == 0;
        const Tensor odd = isSpecial ? Tensor::scalar(specials[below(3)]) : Tensor::scalar(oddNumber());
        copyElements(tensor, below(tensor.size()), cast(odd, tensor.dtype()), 0, 1);
        return tensor;
    }

    Shape otherShape(Shape shape)
    {
        const size_t change = shape.isScalar() ? 0 : below(6);
        const int axis = shape.isScalar() ? 0 : static_cast<int>(below(shape.rank()));
        if (change == 0)
            shape.insert(axis, below(3));
        else if (change == 1)
            shape.erase(axis);
        else if (change == 2)
            return {};
        else
            shape.set(axis, change == 3 ? below(2) : change == 4 ? shape[axis] + 1 : shape[axis] / 2);
        return shape;
    }

    std::mt19937 m_random;
};

/// Nothing where the rule refuses the inputs.
std::optional<std::vector<Fact>> promisedBy(const Op& op, const Node& node, const std::vector<Tensor>& inputs)
{
    std::vector<Fact> facts;
    for (const Tensor& input : inputs)
        facts.push_back(isNumeric(input.dtype())
                            ? Fact{input.dtype(), input.shape(), input}
                            : Fact{input.dtype(), isHandle(input) ? Shape::unknown() : input.shape()});
    std::vector<const Fact*> pointers;
    for (const Fact& fact : facts)
        pointers.push_back(&fact);
    std::vector<Fact> outputs;
    for (const DType dtype : node.outputTypes)
        outputs.push_back({dtype});
    try {
        Inference inference(node, pointers, outputs);
        op.shape(inference);
        return outputs;
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// Empty if the op behaves.
std::string misbehaviourOf(const Node& node, const std::vector<Tensor>& inputs, Resources resources)
{
    const Op& op = *opRegistry().find(node.op);
    auto promised = promisedBy(op, node, inputs);
    // As in TensorFlow, these take the shape that the graph declares for them on trust.
    if (node.op == "PlaceholderWithDefault" || node.op == "TensorListGetItem" || node.op == "TensorListPopBack")
        promised.reset();
    std::vector<Tensor> outputs;
    try {
        outputs = runKernel(op.kernel(node), inputs, node.outputCount(), resources, {});
    } catch (const Error&) {
        return {};
    } catch (const std::exception& error) {
        return fmt::format("it lets \"{}\" escape", error.what());
    }
    for (size_t output = 0; output < outputs.size(); ++output) {
        if (!outputs[output].hasValue())
            return fmt::format("output {} has no value", output);
        if (promised && !isHandle(outputs[output])
            && !(*promised)[output].shape.isCompatibleWith(outputs[output].shape()))
            return fmt::format("output {} has shape {}, but its rule says {}", output, outputs[output].shape(),
                               (*promised)[output].shape);
    }
    return {};
}

std::string describe(const Node& node, const std::vector<Tensor>& inputs)
{
    std::string text(node.op);
    for (const Tensor& input : inputs)
        text += fmt::format("\n  {} {} {}", input.dtype(), input.shape(), tensorText(input, 8));
    for (const std::string_view attr : node.attrNames())
        text += fmt::format("\n  {} = {}", attr, attrText(*node.findAttr(attr)));
    return text;
}

} // namespace

class WrongInputsTest : public QObject {
    Q_OBJECT

private slots:
    void opsRefuseOrAgreeWithTheirRules_data() { addCaseRows({"corpus/ops", "corpus/recorded", "corpus/flow"}); }

    void opsRefuseOrAgreeWithTheirRules()
    {
        QFETCH(QString, folder);
        const RecordedCase recorded(folder.toStdString());
        const int rounds = std::max(qEnvironmentVariableIntValue("GRAPHSTEP_ROUNDS"), 40);
        const bool isVerbose = qEnvironmentVariableIsSet("GRAPHSTEP_VERBOSE");
        Spoiler spoiler(1);
        for (const RunOptions& options : recorded.goodRuns) {
            const Request request = resolveRequest(*recorded.model, options);
            const PlanPtr plan = compilePlan(recorded.model->graph(), request, Values::Keep);
            const Environment environment = environmentFor(*recorded.model, options, {});
            State state{.resources = openedResources(*recorded.model, options.inits, environment)};
            state.begin(*plan, request.feeds);
            execute(*plan, state, environment);

            std::set<std::string_view> tried{"Const"};
            for (size_t position = 0; position < plan->steps.size(); ++position) {
                const Step& step = plan->steps[position];
                if (step.action != Action::Compute || state.ranAt[position] == 0 || !tried.insert(step.node->op).second)
                    continue;
                for (int round = 0; round < rounds; ++round) {
                    std::vector<Tensor> inputs;
                    for (const int slot : std::span(step.wiring.inputs, step.wiring.inputCount))
                        inputs.push_back(state.values[slot]);
                    tensorflow::NodeDef def = *step.node->def;
                    Node node = *step.node;
                    node.def = &def;
                    for (size_t changes = 1 + spoiler.below(2); changes > 0; --changes) {
                        if (const size_t choice = spoiler.below(inputs.size() + 1); choice < inputs.size())
                            inputs[choice] = spoiler.spoil(inputs[choice]);
                        else if (!node.signature->attrs.empty())
                            spoiler.spoil(def, *node.signature);
                    }
                    if (isVerbose)
                        fmt::print(stderr, "{}\n", describe(node, inputs));
                    const std::string fault = misbehaviourOf(node, inputs, state.resources);
                    QVERIFY2(fault.empty(), (fault + ": " + describe(node, inputs)).c_str());
                }
            }
        }
    }
};

QTEST_GUILESS_MAIN(WrongInputsTest)
#include "wrong_inputs_test.moc"
