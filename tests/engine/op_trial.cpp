#include "tests/engine/op_trial.h"

#include "engine/ops/registry.h"
#include "engine/run/session.h"
#include "engine/tensor/text.h"
#include "proto/graph.pb.h"
#include "tests/engine/recorded_case.h"
#include "tests/engine/spoiling.h"

namespace gs {
namespace {

std::vector<DType> typesOf(const Node& node, const std::vector<ArgSignature>& args)
{
    std::vector<DType> dtypes;
    for (const ArgSignature& arg : args)
        std::ranges::copy(node.typesOf(arg), std::back_inserter(dtypes));
    return dtypes;
}

class Trial {
public:
    Trial(const OpSample& sample, Choices& choices)
        : m_choices(choices)
        , m_op(*opRegistry().find(sample.node->op))
        , m_def(*sample.node->def)
        , m_node(*sample.node)
        , m_inputs(sample.inputs)
        , m_resources(sample.resources)
    {
        m_node.def = &m_def;
        for (size_t changes = 1 + choices.below(3); changes > 0; --changes)
            change();
    }

    std::string describe() const
    {
        std::string text(m_node.op);
        for (const Tensor& input : m_inputs)
            text += fmt::format("\n  {} {} {}", input.dtype(), input.shape(), tensorText(input, 8));
        for (const std::string_view attr : m_node.attrNames())
            text += fmt::format("\n  {} = {}", attr, attrText(*m_node.findAttr(attr)));
        return text;
    }

    std::string fault()
    {
        // Told no rank, TensorFlow's rule too takes it from data_format, though its kernel accepts five axes as NHWC.
        const bool guesses = m_node.op.starts_with("FusedBatchNorm");
        const std::vector<Fact> promises[] = {promised(false), promised(!guesses)};
        std::vector<Tensor> outputs;
        try {
            outputs = runKernel(m_op.kernel(m_node), m_inputs, m_node.outputCount(), m_resources, {});
        } catch (const Error&) {
            return {};
        } catch (const std::bad_alloc&) {
            return {};
        }
        for (size_t at = 0; at < outputs.size(); ++at) {
            const Tensor& output = outputs[at];
            if (!output.hasValue())
                return fmt::format("output {} has no value", at);
            if (isHandle(output) || !keepsPromises())
                continue;
            if (output.dtype() != m_node.outputTypes[at])
                return fmt::format("output {} is {}, not {}", at, output.dtype(), m_node.outputTypes[at]);
            for (const std::vector<Fact>& facts : promises) {
                if (!facts.empty() && !facts[at].shape.isCompatibleWith(output.shape()))
                    return fmt::format("output {} has shape {}, but its rule says {}", at, output.shape(),
                                       facts[at].shape);
            }
        }
        return {};
    }

private:
    void change()
    {
        const size_t input = m_choices.below(m_inputs.size() + 1);
        if (input == m_inputs.size()) {
            changeAttribute();
        } else if (m_choices.below(8) == 1) {
            m_inputs[input] = retyped(m_inputs[input], anyDType(m_choices));
            m_isMistyped = true;
        } else {
            m_inputs[input] = spoilt(m_inputs[input], m_choices);
        }
    }

    /// The inputs and outputs follow a change of dtype.
    void changeAttribute()
    {
        const std::vector<DType> before = typesOf(m_node, m_node.signature->inputs);
        const std::vector<DType> outputsBefore = m_node.outputTypes;
        spoilAttribute(m_def, *m_node.signature, m_choices);
        const std::vector<DType> after = typesOf(m_node, m_node.signature->inputs);
        m_node.outputTypes = typesOf(m_node, m_node.signature->outputs);
        for (size_t input = 0; input < m_inputs.size(); ++input) {
            if (after[input] != before[input] && !isHandle(m_inputs[input]))
                m_inputs[input] = retyped(m_inputs[input], after[input]);
        }
        m_isMistyped = m_isMistyped || before != after || outputsBefore != m_node.outputTypes;
    }

    /// TensorFlow would refuse a graph with most other dtypes, so there it is enough not to crash. And as in
    /// TensorFlow, two ops take the shape that the graph declares for them on trust.
    bool keepsPromises() const
    {
        return !m_isMistyped && m_node.op != "PlaceholderWithDefault" && m_node.op != "TensorListGetItem";
    }

    Fact factOf(const Tensor& input, bool isVague)
    {
        Fact fact{input.dtype(), isHandle(input) ? Shape::unknown() : input.shape()};
        const size_t loss = isVague ? m_choices.below(4) : 0;
        if (loss == 0 && isNumeric(input.dtype()))
            fact.value = input;
        else if (loss == 1)
            fact.shape = Shape::unknown();
        else if (loss == 2 && fact.shape.rank() > 0)
            fact.shape.set(static_cast<int64_t>(m_choices.below(fact.shape.rank())), unknownDim);
        return fact;
    }

    /// Empty where the rule refuses the inputs. A vague rule is told only part of the truth.
    std::vector<Fact> promised(bool isVague)
    {
        std::vector<Fact> facts;
        facts.reserve(m_inputs.size());
        std::vector<const Fact*> pointers;
        for (const Tensor& input : m_inputs)
            pointers.push_back(&facts.emplace_back(factOf(input, isVague)));
        std::vector<Fact> outputs;
        for (const DType dtype : m_node.outputTypes)
            outputs.push_back({dtype});
        try {
            Inference inference(m_node, pointers, outputs);
            m_op.shape(inference);
            return outputs;
        } catch (const Error&) {
            return {};
        }
    }

    Choices& m_choices;
    const Op& m_op;
    tensorflow::NodeDef m_def;
    Node m_node;
    std::vector<Tensor> m_inputs;
    Resources m_resources;
    bool m_isMistyped = false;
};

} // namespace

std::vector<OpSample> samplesOf(const std::string& folder)
{
    const RecordedCase recorded(folder);
    std::vector<OpSample> samples;
    std::set<const Node*> sampled;
    for (const RunOptions& options : recorded.goodRuns) {
        const Request request = resolveRequest(*recorded.model, options);
        const PlanPtr plan = compilePlan(recorded.model->graph(), request, Values::Keep);
        const Environment environment = environmentFor(*recorded.model, options, {});
        State state{.resources = openedResources(*recorded.model, options.inits, environment)};
        state.begin(*plan, request.feeds);
        execute(*plan, state, environment);

        for (size_t position = 0; position < plan->steps.size(); ++position) {
            const Step& step = plan->steps[position];
            if (step.action != Action::Compute || state.ranAt[position] == 0 || step.node->op == "Const"
                || !sampled.insert(&*step.node).second)
                continue;
            OpSample& sample = samples.emplace_back(OpSample{recorded.model, &*step.node, {}, state.resources});
            for (const int slot : std::span(step.wiring.inputs, step.wiring.inputCount))
                sample.inputs.push_back(state.values[slot]);
        }
    }
    return samples;
}

std::string faultWithWrongInputs(const OpSample& sample, Choices& choices)
{
    static const bool isVerbose = std::getenv("GRAPHSTEP_VERBOSE") != nullptr;
    Trial trial(sample, choices);
    if (isVerbose)
        fmt::print(stderr, "{}\n", trial.describe());
    std::string fault;
    try {
        fault = trial.fault();
    } catch (const std::exception& error) {
        fault = fmt::format("it lets \"{}\" escape", error.what());
    }
    return fault.empty() ? "" : fault + ": " + trial.describe();
}

} // namespace gs
