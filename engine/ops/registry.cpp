#include "engine/ops/registry.h"

namespace gs {

#define GS_FAMILY(add) void add(OpRegistry&);
#include "families.inc"
#undef GS_FAMILY

void OpRegistry::add(Op op)
{
    const std::string_view name = op.name;
    if (!m_ops.try_emplace(name, std::move(op)).second)
        fail("the op {} is registered twice", name);
}

void OpRegistry::add(std::initializer_list<Op> ops)
{
    for (const Op& op : ops)
        add(op);
}

void OpRegistry::alias(std::string_view op, std::initializer_list<std::string_view> others)
{
    for (const std::string_view name : others) {
        Op copy = m_ops.at(op);
        copy.name = name;
        add(std::move(copy));
    }
}

const Op* OpRegistry::find(std::string_view name) const
{
    const auto found = m_ops.find(name);
    return found == m_ops.end() ? nullptr : &found->second;
}

std::vector<const Op*> OpRegistry::all() const
{
    std::vector<const Op*> ops;
    for (const auto& entry : m_ops)
        ops.push_back(&entry.second);
    std::ranges::sort(ops, {}, &Op::name);
    return ops;
}

const OpRegistry& opRegistry()
{
    static const OpRegistry registry = [] {
        OpRegistry ops;
#define GS_FAMILY(add) add(ops);
#include "families.inc"
#undef GS_FAMILY
        return ops;
    }();
    return registry;
}

bool canRun(const Node& node)
{
    if (!node.signature)
        return false;
    const Op* op = opRegistry().find(node.op);
    return node.role != Role::Plain || (op && op->kernel);
}

} // namespace gs
