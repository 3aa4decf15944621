// The stacks on which a TensorFlow 1 loop keeps values for its gradient.

#include "engine/ops/array/operands.h"
#include "engine/ops/state/persistent_vector.h"

namespace gs {
namespace {

struct Stack final : CopyableResource<Stack>, Chunked {
    std::string describe() const override { return fmt::format("stack of {} {}", elements.size(), dtype); }

    void forEachTensor(const std::function<void(const Tensor&)>& visit) const override
    {
        for (int64_t index = 0; index < elements.size(); ++index)
            visit(elements[index]);
    }

    void forEachTensorIn(const ChunkFilter& enter, const std::function<void(const Tensor&)>& visit) const override
    {
        elements.forEachIn(enter, visit);
    }

    DType dtype = DType::Invalid;
    int64_t maxSize = -1; ///< Negative for no limit.
    PersistentVector<Tensor> elements;
};

Kernel create(const Node& node)
{
    return [dtype = node.attr<DType>("elem_type")](Call& call) {
        auto stack = std::make_shared<Stack>();
        stack->dtype = dtype;
        stack->maxSize = call.inputCount() > 0 ? call.in(0).toInt() : -1;
        call.out() = Resources::handle(call.resources().addTemporary(std::move(stack)));
    };
}

void push(Call& call)
{
    auto& stack = call.resources().edit<Stack>(call.in(0));
    require(call.in(1).dtype() == stack.dtype, "cannot push {} on a stack of {}", call.in(1).dtype(), stack.dtype);
    require(stack.elements.size() != stack.maxSize, "the stack is full, at {} elements", stack.maxSize);
    stack.elements.append(call.in(1));
    call.out() = call.in(1);
}

void pop(Call& call)
{
    auto& elements = call.resources().edit<Stack>(call.in(0)).elements;
    require(elements.size() > 0, "cannot pop from an empty stack");
    call.out() = elements[elements.size() - 1];
    elements.resize(elements.size() - 1);
}

void close(Call& call)
{
    call.resources().edit<Stack>(call.in(0)).elements = {};
}

} // namespace

void addStackOps(OpRegistry& ops)
{
    ops.add({
        {"StackV2", create, unknownShapes},
        {"StackPushV2", always(push), shapeOfInput(1)},
        {"StackPopV2", always(pop), unknownShapes},
        {"StackCloseV2", always(close), scalarShapes},
    });
    ops.alias("StackV2", {"Stack"});
    ops.alias("StackPushV2", {"StackPush"});
    ops.alias("StackPopV2", {"StackPop"});
    ops.alias("StackCloseV2", {"StackClose"});
}

} // namespace gs
