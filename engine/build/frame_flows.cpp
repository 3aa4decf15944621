// Conds and loops as TensorFlow 1 builds them.

#include "engine/build/flow.h"

namespace gs::build {
namespace {

class FrameCond final : public Flow {
public:
    FrameCond(Builder& builder, Value predicate)
        : FrameCond(builder)
    {
        addPivots(predicate);
        selector = builder.op("Identity", {predicate}, {}, "pred_id");
    }

    FrameCond(Builder& builder, const CondNodes& nodes)
        : FrameCond(builder)
    {
        selector = nodes.selector;
        selector.op->block = &parent;
        for (const int side : {1, 0}) {
            for (Operation* choice : nodes.switches[1 - side])
                append(*choice, side);
            for (const Operation* merge : nodes.merges)
                arms[1 - side].results.push_back(merge->inputs[side]);
        }
        for (Operation* merge : nodes.merges)
            outputs.push_back(merge->output());
    }

    void restore() override
    {
        const Inside inside(parent, scope);
        if (!arms[0].block->pivot)
            addPivots(selector);
    }

    size_t addVariable(Value, const Fact&) override { fail("a cond has no loop variables"); }
    void setCondition(Value) override { fail("a cond has no loop condition"); }

    void finish() override
    {
        const Inside inside(parent, scope);
        while (outputs.size() < arms[0].results.size()) {
            const size_t next = outputs.size();
            outputs.push_back(builder.op("Merge", {arms[1].results[next], arms[0].results[next]}));
            outputs.back().op->flow = this;
        }
    }

private:
    explicit FrameCond(Builder& builder)
        : Flow(builder, Form::Frames, Role::If)
    {
        for (const int side : {1, 0}) {
            arms.push_back({&builder.addBlock(Block::Branch)});
            arms.back().block->admit = [this, side](Value outer) { return admit(outer, side); };
        }
    }

    void addPivots(Value predicate)
    {
        Operation& choice = builder.add({"Switch", {predicate, predicate}});
        for (const int side : {1, 0}) {
            Block& block = *arms[1 - side].block;
            block.pivot = builder.op("Identity", {choice.output(side)}, {}, side ? "switch_t" : "switch_f").op;
            block.pivot->block = &block;
        }
    }

    Value admit(Value outer, int side)
    {
        append(builder.add({outer.isReference() ? "RefSwitch" : "Switch", {outer, selector}, {}, "Switch"}), side);
        return arms[1 - side].arguments.back();
    }

    void append(Operation& choice, int side)
    {
        choice.block = arms[1 - side].block;
        inputs.push_back(choice.inputs[0]);
        arms[1 - side].arguments.push_back(choice.output(side));
        arms[side].arguments.emplace_back();
    }
};

class FrameLoop final : public Flow {
public:
    FrameLoop(Builder& builder, std::string frame)
        : Flow(builder, Form::Frames, Role::While)
        , m_block(builder.addBlock(Block::Loop))
        , m_frame(std::move(frame))
    {
        arms = {{&m_block}, {&m_block}};
        m_block.admit = [this](Value outer) { return appendConstant(outer, enter(outer, true)); };
    }

    FrameLoop(Builder& builder, const LoopNodes& nodes)
        : FrameLoop(builder, nodes.variables.front().merge->inputs[0].op->node.attr<std::string>("frame_name"))
    {
        m_condition = nodes.condition;
        for (const auto& [merge, choice, exit] : nodes.variables) {
            append(merge->inputs[0].op->inputs[0], merge->output(), choice->output(1));
            arms[bodyArm].results.back() = merge->inputs[1].op->inputs[0];
            outputs.back() = {exit};
        }
        for (Operation* constant : nodes.constants)
            appendConstant(constant->inputs[0], constant->output());
    }

    void restore() override
    {
        const Inside inside(m_block, scope);
        const Values& arguments = arms[bodyArm].arguments;
        if (!m_block.pivot)
            m_block.pivot = builder.op("Identity", {arguments.front()}).op;
        for (size_t position = 0; position < outputs.size(); ++position) {
            if (!outputs[position] && arguments[position].op->node.role == Role::Switch)
                addExit(position, *arguments[position].op);
        }
    }

    size_t addVariable(Value initial, const Fact& fact) override
    {
        const SavedContext saved(builder);
        builder.context().nameScope = scope;
        initial = captureInto(parent, initial);
        const Value entered = enter(initial, false);
        const Inside inside(m_block);
        const Value merged = builder.op("Merge", {entered, entered});
        merged.op->facts[0] = fact;
        m_block.pivot = m_block.pivot ? m_block.pivot : merged.op;
        append(initial, merged, {});
        if (m_condition)
            startBodies();
        return inputs.size() - 1;
    }

    void setCondition(Value condition) override
    {
        const Inside inside(m_block, scope);
        m_condition = builder.op("LoopCond", {condition});
        m_block.pivot = startBodies();
    }

    void finish() override
    {
        const Inside inside(m_block, scope);
        for (const auto& [position, choice] : m_unfinished) {
            Operation& merge = *arms[conditionArm].arguments[position].op;
            merge.inputs[1] = builder.op("NextIteration", {arms[bodyArm].results[position]});
            builder.rewire(merge);
        }
        for (const auto& [position, choice] : std::exchange(m_unfinished, {}))
            addExit(position, *choice);
    }

private:
    void addExit(size_t position, Operation& choice)
    {
        outputs[position] = builder.op("Exit", {choice.output(0)});
        outputs[position].op->block = &parent;
        outputs[position].op->flow = this;
    }

    Value appendConstant(Value outer, Value inner)
    {
        append(outer, inner, inner);
        return arms[bodyArm].results.back() = inner;
    }

    Value enter(Value outer, bool isConstant)
    {
        const SavedContext saved(builder);
        builder.context().block = &parent;
        const Value entered = builder.op(isConstant && outer.isReference() ? "RefEnter" : "Enter", {outer},
                                         {{"frame_name", m_frame}, {"is_constant", isConstant}}, "Enter");
        entered.op->block = &m_block;
        return entered;
    }

    void append(Value input, Value inCondition, Value inBody)
    {
        inputs.push_back(input);
        outputs.emplace_back();
        arms[conditionArm].arguments.push_back(inCondition);
        arms[bodyArm].arguments.push_back(inBody);
        arms[bodyArm].results.emplace_back();
    }

    /// Gives each new variable its Switch and Identity, and returns the first of those.
    Operation* startBodies()
    {
        Values& arguments = arms[bodyArm].arguments;
        for (size_t position = std::exchange(m_started, arguments.size()); position < arguments.size(); ++position) {
            if (!arguments[position])
                m_unfinished[position] =
                    &builder.add({"Switch", {arms[conditionArm].arguments[position], m_condition}});
        }
        for (const auto& [position, choice] : m_unfinished) {
            if (!arguments[position])
                arguments[position] = builder.op("Identity", {choice->output(1)});
        }
        return arguments.front().op;
    }

    Block& m_block;
    std::string m_frame;
    Value m_condition;
    size_t m_started = 0; ///< How many variables startBodies() has seen.
    std::map<size_t, Operation*> m_unfinished; ///< The Switch of each variable that has no Exit yet.
};

} // namespace

std::unique_ptr<Flow> makeFrameCond(Builder& builder, Value predicate)
{
    return std::make_unique<FrameCond>(builder, predicate);
}

std::unique_ptr<Flow> makeFrameLoop(Builder& builder)
{
    return std::make_unique<FrameLoop>(builder, builder.uniqueName("while_context"));
}

std::unique_ptr<Flow> adoptFrames(Builder& builder, const LoopNodes& nodes)
{
    return std::make_unique<FrameLoop>(builder, nodes);
}

std::unique_ptr<Flow> adoptFrames(Builder& builder, const CondNodes& nodes)
{
    return std::make_unique<FrameCond>(builder, nodes);
}

} // namespace gs::build
