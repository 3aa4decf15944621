#include "engine/build/gradients/rules.h"

#include "engine/build/gradients.h"
#include "engine/build/typing.h"

namespace gs::build {

Grad::Grad(Operation& forward, Values incoming, std::vector<bool> wanted, std::string source)
    : m_forward(forward)
    , m_incoming(std::move(incoming))
    , m_wanted(std::move(wanted))
    , m_source(std::move(source))
    , m_results(forward.inputs.size())
{
}

Value Grad::dy(int output) const
{
    if (!has(output))
        m_incoming[output] = zerosLike(y(output));
    return m_incoming[output];
}

std::vector<Operand> Grad::allDy() const
{
    std::vector<Operand> all;
    for (int output = 0; output < std::ssize(m_incoming); ++output)
        all.emplace_back(dy(output));
    return all;
}

std::vector<Operand> Grad::inputsWith(int input, Value value) const
{
    std::vector<Operand> inputs(m_forward.inputs.begin(), m_forward.inputs.end());
    inputs[input] = value;
    return inputs;
}

Value Grad::sibling(std::string_view op, std::vector<Operand> inputs, Attrs attrs) const
{
    for (const AttrSignature& attr : findSignature(op)->attrs) {
        if (attr.type != "type" && node().hasAttr(attr.name) && !findIn(attrs, attr.name))
            attrs.emplace_back(attr.name, *node().findAttr(attr.name));
    }
    return make(op, std::move(inputs), std::move(attrs));
}

void Grad::setFrom(Value outputs, int count, int firstInput)
{
    for (int output = 0; output < count; ++output)
        set(firstInput + output, outputs.op->output(output));
}

void Rules::add(Names ops, const Rule& rule)
{
    for (const std::string_view op : ops)
        GS_ASSERT(m_rules.try_emplace(op, rule).second);
}

void Rules::each(Names ops, std::vector<Partial> partials)
{
    add(ops, [partials = std::move(partials)](Grad& g) {
        for (int input = 0; input < std::min<int>(g.inputCount(), partials.size()); ++input) {
            if (partials[input] && g.wants(input))
                g.set(input, partials[input](g));
        }
    });
}

void Rules::broadcasting(Names ops, std::vector<Partial> partials)
{
    add(ops, [partials = std::move(partials)](Grad& g) {
        for (int input = 0; input < g.inputCount(); ++input) {
            if (!partials[input] || !g.wants(input))
                continue;
            bool mayHaveGrown = false;
            for (int other = 0; other < g.inputCount(); ++other)
                mayHaveGrown = mayHaveGrown || (g.x(other) != g.x(input) && !g.x(other).shape().isScalar());
            const Value partial = partials[input](g);
            g.set(input, mayHaveGrown ? sumTo(partial, g.x(input)) : partial);
        }
    });
}

std::string ruleNameOf(const Operation& operation)
{
    return operation.node.attrOr(ruleAttribute, std::string(operation.node.op));
}

Value same(In g)
{
    return g.dy();
}

const Rules& gradientRules()
{
    static const Rules all = [] {
        Rules rules;
        for (const auto add :
             {addMathRules, addSpecialRules, addComplexRules, addReductionRules, addArrayRules, addLinalgRules,
              addDecompositionRules, addSparseRules, addNetworkRules, addSequenceRules})
            add(rules);
        return rules;
    }();
    return all;
}

} // namespace gs::build
