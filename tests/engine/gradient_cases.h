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

std::vector<GradientCase> opCases();
std::vector<GradientCase> flowCases(Form form);

} // namespace gs::build
