#pragma once

#include "engine/build/control_flow.h"
#include "engine/build/gradients/terms.h"

namespace gs::build {

/// A function to differentiate. Its inputs are drawn from 0.1 to 0.9.
struct GradientCase {
    std::string name;
    std::vector<Shape> shapes;
    std::function<Value(const Values&)> function;
    int order = 2; ///< How many times it can be differentiated.
    DType dtype = DType::Float64;
};

using Cases = std::vector<GradientCase>;
using X = const Values&;

/// In a case's operands, stands for its next input.
inline const Operand input(Tensor{});

Tensor table(const std::vector<int32_t>& values, const Shape& shape);
/// One op on inputs of these shapes, and on any literals.
GradientCase of(const std::string& op, std::vector<Shape> shapes, std::vector<Operand> operands = {}, Attrs attrs = {},
                int order = 2, int output = 0);
GradientCase single(GradientCase gradientCase);

/// Special functions, complex numbers, decompositions and sparse tensors.
void addAlgebra(Cases& cases);
std::vector<GradientCase> opCases();
std::vector<GradientCase> flowCases(Form form);

} // namespace gs::build
