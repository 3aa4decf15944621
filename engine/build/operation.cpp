#include "engine/build/operation.h"

namespace gs::build {

const Tensor* Value::constant() const
{
    return fact().value.hasValue() && !fact().isPartial ? &fact().value : nullptr;
}

bool Value::isReference() const
{
    const ArgSignature* arg = op->node.outputArg(index);
    return arg && arg->isRef;
}

std::string Value::name() const
{
    return fmt::format("{}:{}", op->node.name, index);
}

Values Operation::outputs()
{
    Values values;
    for (int position = 0; position < std::ssize(facts); ++position)
        values.push_back(output(position));
    return values;
}

Operand::Operand(double number)
    : Operand(Tensor::scalar(number), true)
{
}

Operand::Operand(int number)
    : Operand(Tensor::scalar(number), true)
{
}

Operand::Operand(const std::vector<int64_t>& numbers)
    : Operand(Tensor::fromInts(numbers, DType::Int32), true)
{
}

} // namespace gs::build
