#include "engine/analysis/cost.h"

#include <cmath>

namespace gs {
namespace {

double elementsOf(const Shape& shape)
{
    double count = 1;
    for (const int64_t size : shape.dims())
        count *= size == unknownDim ? 1 : static_cast<double>(size);
    return count;
}

/// A node's sizes, with 1 for whatever is unknown or missing.
struct Sizes {
    NodeRef node;
    const StaticShapes& shapes;

    Shape shape(int input) const
    {
        const TensorRef tensor = input < node->inputCount() ? node.site->tensor(node->inputs[input]) : TensorRef{};
        return tensor ? shapes.shape(tensor) : Shape::unknown();
    }
    double in(int input) const { return elementsOf(shape(input)); }
    double out() const { return node->outputCount() > 0 ? elementsOf(shapes.shape({node, 0})) : 0; }
    /// Counted from the last axis, which is 1.
    double dimFromEnd(int input, int position) const
    {
        const Shape whole = shape(input);
        return whole.rank() >= position ? static_cast<double>(std::max<int64_t>(whole[-position], 1)) : 1;
    }
    /// The filter's elements behind each element of a convolution's result.
    double taps(int filter) const { return in(filter) / dimFromEnd(filter, 1); }
};

double matrixProduct(const Sizes& sizes)
{
    const Node& node = *sizes.node;
    const bool isTransposed = node.attrOr("transpose_a", false) || node.attrOr("adj_x", false);
    return 2 * sizes.out() * sizes.dimFromEnd(0, isTransposed ? 2 : 1);
}

/// Every distinct index is one nested loop. Axes under an ellipsis are found in the result.
double einsum(const Sizes& sizes)
{
    const auto equation = sizes.node->attr<std::string>("equation");
    const std::string first = equation.substr(0, equation.find_first_of(",-"));
    const std::string result = equation.substr(equation.find('>') + 1);
    const size_t ellipsis = first.find("...");
    const int rank = sizes.shape(0).rank();
    double summed = 1;
    for (size_t at = 0; at < first.size(); ++at) {
        const int fromEnd = ellipsis != std::string::npos && at < ellipsis ? rank - at : first.size() - at;
        if (first[at] != '.' && result.find(first[at]) == std::string::npos && fromEnd > 0)
            summed *= sizes.dimFromEnd(0, fromEnd);
    }
    return 2 * sizes.out() * summed;
}

double pooling(const Sizes& sizes)
{
    return sizes.out() * elementsOf(sizes.node->attrOr("ksize", std::vector<int64_t>{}));
}

double fourier(const Sizes& sizes)
{
    return 5 * sizes.in(0) * std::log2(sizes.dimFromEnd(0, 1));
}

using Rule = double (*)(const Sizes&);

std::unordered_map<std::string_view, Rule> makeRules()
{
    std::unordered_map<std::string_view, Rule> rules;
    const auto add = [&](std::initializer_list<std::string_view> ops, Rule rule) {
        for (const std::string_view op : ops)
            rules[op] = rule;
    };
    add({"MatMul", "BatchMatMul", "BatchMatMulV2", "BatchMatMulV3", "SparseMatMul", "QuantizedMatMul", "_FusedMatMul"},
        matrixProduct);
    add({"Einsum"}, einsum);
    add({"Conv", "Conv2D", "Conv3D", "QuantizedConv2D", "_FusedConv2D"},
        [](const Sizes& s) { return 2 * s.out() * s.taps(1); });
    add({"DepthwiseConv2dNative", "_FusedDepthwiseConv2dNative"},
        [](const Sizes& s) { return 2 * s.out() * s.taps(1) / s.dimFromEnd(1, 2); });
    add({"Conv2DBackpropInput", "Conv3DBackpropInputV2"}, [](const Sizes& s) { return 2 * s.in(2) * s.taps(1); });
    add({"Conv2DBackpropFilter", "Conv3DBackpropFilterV2"},
        [](const Sizes& s) { return 2 * s.out() * s.in(2) / s.dimFromEnd(2, 1); });
    add({"MaxPool", "MaxPool3D", "MaxPoolWithArgmax", "AvgPool", "AvgPool3D"}, pooling);
    add({"FFT", "IFFT", "RFFT", "IRFFT"}, fourier);
    add({"FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3", "L2Loss"},
        [](const Sizes& s) { return 2 * s.in(0); });
    add({"Softmax", "LogSoftmax", "SoftmaxCrossEntropyWithLogits", "SparseSoftmaxCrossEntropyWithLogits", "LRN"},
        [](const Sizes& s) { return 5 * s.in(0); });
    add({"Sum", "Mean", "Prod", "Max", "Min", "ArgMax", "ArgMin", "Cumsum", "Cumprod", "BiasAddGrad"},
        [](const Sizes& s) { return s.in(0); });
    add({"AddN"}, [](const Sizes& s) { return s.out() * std::max(s.node->inputCount() - 1, 0); });
    add({"Abs",      "Add",      "AddV2",     "BiasAdd",   "Ceil",      "Cos",          "Div",
         "DivNoNan", "Elu",      "Equal",     "Erf",       "Exp",       "Floor",        "FloorDiv",
         "FloorMod", "Greater",  "Less",      "Log",       "Log1p",     "Maximum",      "Minimum",
         "Mul",      "Neg",      "Pow",       "RealDiv",   "Relu",      "Relu6",        "ReluGrad",
         "Round",    "Rsqrt",    "RsqrtGrad", "Selu",      "Sigmoid",   "Sign",         "SigmoidGrad",
         "Sin",      "Softplus", "Softsign",  "Sqrt",      "Square",    "Sub",          "Tan",
         "Tanh",     "TanhGrad", "NotEqual",  "LeakyRelu", "LessEqual", "GreaterEqual", "Reciprocal"},
        [](const Sizes& s) { return s.out(); });
    add({"SquaredDifference", "ClipByValue"}, [](const Sizes& s) { return 2 * s.out(); });
    return rules;
}

} // namespace

int64_t parametersOf(NodeRef weight, const StaticShapes& shapes)
{
    if (weight->outputCount() == 0)
        return 0;
    const Fact& fact = shapes.fact({weight, 0});
    const Shape& shape = fact.contents.empty() ? fact.shape : fact.contents.front().shape;
    constexpr double most = 1e12; // So that sums over an absurd graph cannot overflow.
    return shape.isKnown() ? static_cast<int64_t>(std::min(elementsOf(shape), most)) : 0;
}

double flopsOf(NodeRef node, const StaticShapes& shapes)
{
    static const auto rules = makeRules();
    const auto rule = rules.find(node->op);
    try {
        return rule == rules.end() ? 0 : rule->second({node, shapes});
    } catch (const Error&) { // A node with broken attributes cannot run, and so costs nothing.
        return 0;
    }
}

} // namespace gs
