#include "engine/analysis/folding.h"

#include "engine/ops/environment.h"

#include <set>

namespace gs {
namespace {

using Names = std::set<std::string_view>;

const Names movers{"Cast",      "Concat", "ConcatV2", "ExpandDims", "Gather",  "GatherV2",     "Pack",      "Reshape",
                   "ReverseV2", "Slice",  "Split",    "SplitV",     "Squeeze", "StridedSlice", "Transpose", "Unpack"};
const Names arithmetic{"Add", "AddV2", "Div", "FloorDiv", "FloorMod", "Maximum", "Minimum", "Mod", "Mul", "Sub"};
/// Their output's shape is unknown until they have run, but it is no larger than their inputs.
const Names bounded{"BroadcastArgs", "BroadcastGradientArgs", "ListDiff", "Where"};

bool isIndexType(DType dtype)
{
    return dtype == DType::Int32 || dtype == DType::Int64;
}

bool isWorthKnowing(const Fact& fact)
{
    constexpr int64_t mostIntegers = 1024;
    constexpr int64_t mostOthers = 16;
    // Even an empty tensor costs a kernel as much as its other axes do.
    int64_t room = isIndexType(fact.dtype) || fact.shape.size() == 0 ? mostIntegers : mostOthers;
    for (const int64_t size : fact.shape)
        room /= std::max<int64_t>(size, 1);
    return room > 0 && fact.shape.isKnown() && isNumeric(fact.dtype);
}

std::vector<Tensor> evaluate(const Op& op, const Inference& inference, std::vector<Tensor> inputs)
{
    Resources resources;
    return runKernel(op.kernel(inference.node()), std::move(inputs), inference.outputCount(), resources, {});
}

std::optional<Tensor> withUnknowns(const Inference& inference, int input)
{
    const Fact& fact = inference.in(input);
    const auto elements = isIndexType(fact.dtype) ? inference.partialInts(input) : std::nullopt;
    return elements ? std::optional(Tensor::fromInts(*elements, fact.dtype).reshaped(fact.shape)) : std::nullopt;
}

void foldKnown(const Op& op, Inference& inference)
{
    std::vector<Tensor> inputs;
    for (int input = 0; input < inference.inputCount(); ++input)
        inputs.push_back(*inference.value(input));
    std::vector<Tensor> outputs = evaluate(op, inference, std::move(inputs));
    for (int output = 0; output < inference.outputCount(); ++output) {
        inference.set(output, outputs[output].shape());
        inference.out(output).value = std::move(outputs[output]);
    }
}

/// Unknown elements travel through the kernel like any others.
void foldMoved(const Op& op, Inference& inference)
{
    const Node& node = inference.node();
    std::vector<Tensor> inputs;
    for (int input = 0; input < inference.inputCount(); ++input) {
        const bool isData = node.op == "Cast" || node.inputArg(input)->typeAttr == node.outputArg(0)->typeAttr;
        const auto value = inference.value(input) ? std::optional(*inference.value(input))
            : isData                              ? withUnknowns(inference, input)
                                                  : std::nullopt;
        if (!value)
            return;
        inputs.push_back(*value);
    }
    const std::vector<Tensor> outputs = evaluate(op, inference, std::move(inputs));
    for (int output = 0; output < inference.outputCount(); ++output)
        inference.setInts(output, outputs[output].toInts(), outputs[output].shape());
}

void foldArithmetic(const Op& op, Inference& inference)
{
    const Shape shape = inference.out().shape;
    std::vector<bool> unknown(shape.size());
    std::vector<Tensor> inputs;
    for (int input = 0; input < 2; ++input) {
        std::optional<std::vector<int64_t>> elements = inference.partialInts(input);
        if (!elements || (elements->size() != 1 && elements->size() != unknown.size()))
            return;
        for (size_t index = 0; index < unknown.size(); ++index)
            unknown[index] = unknown[index] || (*elements)[index % elements->size()] == unknownElement;
        std::ranges::replace(*elements, unknownElement, int64_t{1});
        inputs.push_back(Tensor::fromInts(*elements, inference.in(input).dtype).reshaped(inference.shape(input)));
    }
    std::vector<int64_t> result = evaluate(op, inference, std::move(inputs)).front().toInts();
    for (size_t index = 0; index < unknown.size(); ++index)
        result[index] = unknown[index] ? unknownElement : result[index];
    inference.setInts(0, result, shape);
}

} // namespace

void foldValues(const Op& op, Inference& inference)
{
    const Node& node = inference.node();
    if (!op.kernel || node.isStateful() || inference.outputCount() == 0 || inference.out().value.hasValue()
        || node.op.starts_with("Placeholder"))
        return;
    int known = 0;
    int partlyKnown = 0;
    for (int input = 0; input < inference.inputCount(); ++input) {
        known += inference.value(input) ? 1 : 0;
        partlyKnown += inference.in(input).value.hasValue() ? 1 : 0;
    }
    bool small = true;
    for (int output = 0; output < inference.outputCount(); ++output)
        small = small && isWorthKnowing(inference.out(output));

    if (known == inference.inputCount() && (small || bounded.contains(node.op)))
        foldKnown(op, inference);
    else if (small && partlyKnown > 0 && isIndexType(inference.out().dtype) && movers.contains(node.op))
        foldMoved(op, inference);
    else if (small && partlyKnown == 2 && isIndexType(inference.out().dtype) && arithmetic.contains(node.op))
        foldArithmetic(op, inference);
}

} // namespace gs
