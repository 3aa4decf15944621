#include "engine/analysis/facts.h"

#include "engine/analysis/folding.h"

namespace gs {

Fact withoutValue(const Fact& fact)
{
    return {.dtype = fact.dtype, .shape = fact.shape, .contents = fact.contents};
}

Fact either(const Fact& a, const Fact& b)
{
    Fact result = a.value.isIdenticalTo(b.value) ? a : withoutValue(a);
    result.shape = relax(a.shape, b.shape);
    result.contents.clear();
    for (size_t index = 0; a.contents.size() == b.contents.size() && index < a.contents.size(); ++index)
        result.contents.push_back(either(a.contents[index], b.contents[index]));
    return result;
}

void inferOp(const Node& node, std::span<const Fact* const> inputs, std::span<Fact> outputs)
{
    const Op* op = node.signature ? opRegistry().find(node.op) : nullptr;
    if (!op || !op->shape)
        return;
    Inference inference(node, inputs, outputs);
    op->shape(inference);
    try {
        foldValues(*op, inference);
    } catch (const Error&) {
        // The value stays unknown. If the op really fails, the run says so.
    }
}

} // namespace gs
