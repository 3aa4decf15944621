#include "engine/build/capturing.h"

namespace gs::build {
namespace {

/// What a v1 branch makes can be used around it, where it is dead if the branch is not taken.
bool isVisible(const Operation& operation, const Block& block)
{
    const Block* home = operation.block;
    while (home != &block && home->kind == Block::Branch)
        home = home->parent;
    return home == &block;
}

[[noreturn]] void outOfReach(const Operation& operation, const Block& top)
{
    if (&operation.block->builder != &top.builder || operation.block->kind == Block::Top)
        throw Error(fmt::format("{} must be from the same graph as the op that uses it", operation.node.name));
    throw Error(fmt::format("{} was made inside a {}, and cannot be used outside it", operation.node.name,
                            operation.block->kind == Block::Function ? "function" : "loop"),
                "Return it from there.");
}

} // namespace

Value captureInto(Block& block, Value value)
{
    if (isVisible(*value.op, block))
        return value;
    if (const auto known = block.captured.find(value); known != block.captured.end())
        return known->second;
    if (!block.parent)
        outOfReach(*value.op, block);
    if (value.op->block == block.forward) {
        const Inside inside(block);
        const Value recalled = block.recall(value);
        return block.captured[value] = recalled;
    }
    const Value outer = captureInto(*block.parent, value);
    if (!block.captured.contains(outer)) {
        const Inside inside(*block.parent);
        const Value inner = block.admit(outer);
        block.captured[outer] = inner;
    }
    return block.captured[value] = block.captured[outer];
}

Operation* controlInto(Block& block, Operation* control)
{
    if (isVisible(*control, block))
        return control;
    if (!block.parent)
        outOfReach(*control, block);
    Operation* outer = controlInto(*block.parent, control);
    if (block.kind == Block::Branch)
        return outer;
    // Only data can enter a loop or a function.
    const Inside inside(*block.parent);
    block.builder.context().controls = {outer};
    return captureInto(block, block.builder.constant(Tensor::scalar(false), "after")).op;
}

} // namespace gs::build
