#include "tests/engine/gradient_cases.h"

namespace gs::build {

Tensor table(const std::vector<int32_t>& values, const Shape& shape)
{
    return Tensor::from(values, shape);
}

GradientCase of(const std::string& op, std::vector<Shape> shapes, std::vector<Operand> operands, Attrs attrs, int order,
                int output)
{
    const auto function = [=](X x) {
        std::vector<Operand> inputs = operands;
        auto next = x.begin();
        for (Operand& operand : inputs)
            operand = operand.literal.hasValue() ? operand : *next++;
        inputs.insert(inputs.end(), next, x.end());
        return make(op, inputs, attrs).op->output(output);
    };
    return {op, std::move(shapes), function, order};
}

GradientCase single(GradientCase gradientCase)
{
    gradientCase.dtype = DType::Float32;
    return gradientCase;
}

} // namespace gs::build
