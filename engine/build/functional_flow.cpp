// While, If, Case and calls, whose arms are functions.

#include "engine/analysis/facts.h"
#include "engine/build/flow.h"
#include "proto/graph.pb.h"

namespace gs::build {
namespace {

class FunctionalFlow final : public Flow {
public:
    FunctionalFlow(Builder& builder, Role role, int armCount, Operation* caller)
        : Flow(builder, Form::Functions, role)
        , m_caller(caller)
    {
        for (int arm = 0; arm < armCount; ++arm) {
            arms.push_back({&builder.addBlock(Block::Function)});
            arms.back().block->admit = [this, arm](Value outer) { return admit(outer, arm); };
        }
    }

    size_t addVariable(Value initial, const Fact& fact) override
    {
        append(captureInto(parent, initial), fact, scope + "Placeholder");
        return inputs.size() - 1;
    }

    void setCondition(Value condition) override
    {
        const Inside inside(*arms[conditionArm].block, scope);
        arms[conditionArm].results = {builder.op("Identity", {condition})};
    }

    void finish() override
    {
        if (!m_caller)
            addCaller();
        m_caller->facts.resize(arms.back().results.size());
        while (outputs.size() < m_caller->facts.size()) {
            m_caller->facts[outputs.size()] = outputFact(outputs.size());
            outputs.push_back(m_caller->output(static_cast<int>(outputs.size())));
            m_isStale = m_isStale || m_caller->node.outputTypes.size() < outputs.size();
        }
    }

    void seal() override
    {
        if (!std::exchange(m_isStale, false))
            return;
        tensorflow::NodeDef& def = builder.edit(*m_caller);
        def.set_op(opType());
        def.mutable_attr()->erase("_output_shapes");
        for (const auto& [name, value] : attributes())
            setAttr(def, name, value);
        m_caller->inputs = callerInputs();
        m_caller->node.outputTypes = dtypesOf(outputs);
        builder.rewire(*m_caller);
    }

private:
    static std::vector<DType> dtypesOf(const Values& values)
    {
        std::vector<DType> dtypes;
        std::ranges::transform(values, std::back_inserter(dtypes), &Value::dtype);
        return dtypes;
    }

    void append(Value input, const Fact& fact, std::string_view name)
    {
        inputs.push_back(input);
        for (Arm& arm : arms)
            arm.arguments.push_back(addArgument(*arm.block, fact, name));
        if (isLoop())
            arms[bodyArm].results.push_back(arms[bodyArm].arguments.back());
    }

    Value admit(Value outer, int asking)
    {
        append(outer, outer.fact(), outer.op->node.name);
        for (const Arm& arm : arms)
            arm.block->captured[outer] = arm.arguments.back();
        return arms[asking].arguments.back();
    }

    Fact outputFact(size_t position) const
    {
        if (isLoop())
            return arms[bodyArm].arguments[position].fact();
        Fact fact = withoutValue(arms[0].results[position].fact());
        for (const Arm& arm : arms)
            fact = either(fact, arm.results[position].fact());
        return fact;
    }

    Values callerInputs() const
    {
        Values all = inputs;
        if (selector)
            all.insert(all.begin(), selector);
        return all;
    }

    void addCaller()
    {
        for (Arm& arm : arms)
            arm.effects = orderEffects(*arm.block);
        const Values all = callerInputs();
        const SavedContext saved(builder);
        builder.context().block = &parent;
        m_caller = &builder.add({opType(), {all.begin(), all.end()}, attributes(), scope});
        m_caller->flow = this;
    }

    std::string opType() const
    {
        const bool hasState = std::ranges::any_of(arms, [](const Arm& arm) { return isStateful(*arm.block); });
        if (role == Role::Call)
            return hasState ? "StatefulPartitionedCall" : "PartitionedCall";
        return fmt::format("{}{}", hasState ? "" : "Stateless", isLoop() ? "While" : role == Role::If ? "If" : "Case");
    }

    FunctionName define(size_t arm, std::string_view part) const
    {
        return {defineFunction(arms[arm], fmt::format("{}{}", scope, part))};
    }

    Attrs attributes() const
    {
        std::vector<Shape> shapes;
        for (size_t position = 0; position < arms.back().results.size(); ++position)
            shapes.push_back(outputFact(position).shape);
        if (isLoop()) {
            return {{"T", dtypesOf(inputs)},
                    {"cond", define(conditionArm, "cond")},
                    {"body", define(bodyArm, "body")},
                    {"output_shapes", shapes}};
        }
        Attrs attrs{{"Tin", dtypesOf(inputs)}, {"Tout", dtypesOf(arms[0].results)}};
        if (role == Role::Call) {
            attrs.emplace_back("f", define(0, "call"));
            return attrs;
        }
        attrs.emplace_back("output_shapes", shapes);
        if (role == Role::If) {
            attrs.emplace_back("then_branch", define(0, "true"));
            attrs.emplace_back("else_branch", define(1, "false"));
            return attrs;
        }
        std::vector<FunctionName> branches;
        for (size_t arm = 0; arm < arms.size(); ++arm)
            branches.push_back(define(arm, fmt::format("branch{}", arm)));
        attrs.emplace_back("branches", branches);
        return attrs;
    }

    Operation* m_caller;
    bool m_isStale = false;
};

} // namespace

std::unique_ptr<Flow> makeFunctionalFlow(Builder& builder, Role role, int armCount, Operation* caller)
{
    return std::make_unique<FunctionalFlow>(builder, role, armCount, caller);
}

} // namespace gs::build
