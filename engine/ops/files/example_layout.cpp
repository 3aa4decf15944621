#include "engine/ops/files/example_layout.h"

namespace gs {
namespace {

/// The positions of an argument's tensors. None if this version of the op lacks it.
std::vector<int> positionsOf(const Node& node, const std::vector<ArgSignature>& args, const std::string& name)
{
    int first = 0;
    for (const ArgSignature& arg : args) {
        std::vector<int> positions(node.typesOf(arg).size());
        std::iota(positions.begin(), positions.end(), first);
        if (arg.name == name)
            return positions;
        first += static_cast<int>(positions.size());
    }
    return {};
}

std::optional<int> inputRankOf(std::string_view op)
{
    if (op.ends_with("V2"))
        return std::nullopt;
    return op.starts_with("ParseSingle") ? 0 : 1;
}

} // namespace

ExampleLayout::Keys::Keys(const Node& node, const std::string& name)
    : fixed(node.attrOr<std::vector<std::string>>(name, {}))
    , inputs(positionsOf(node, node.signature->inputs, name))
{
}

std::vector<std::string> ExampleLayout::Keys::read(const std::function<const Tensor&(int)>& input) const
{
    std::vector<std::string> keys = fixed;
    for (const int position : inputs)
        std::ranges::copy(input(position).values<std::string>(), std::back_inserter(keys));
    return keys;
}

ExampleLayout::Group::Group(const Node& node, const std::string& prefix)
    : sparseKeys(node, prefix + "sparse_keys")
    , denseKeys(node, prefix + "dense_keys")
    , raggedKeys(node, prefix + "ragged_keys")
    , denseShapes(node.attrOr<std::vector<Shape>>(prefix + "dense_shapes", {}))
    , firstDefault(node.inputNamed(prefix + "dense_defaults"))
{
    const auto outputs = [&](const char* name) { return positionsOf(node, node.signature->outputs, prefix + name); };
    sparseIndices = outputs("sparse_indices");
    sparseValues = outputs("sparse_values");
    sparseShapes = outputs("sparse_shapes");
    denseValues = outputs("dense_values");
    denseLengths = outputs("dense_lengths");
    raggedValues = outputs("ragged_values");
    outerSplits = outputs("ragged_outer_splits");
    innerSplits = outputs(prefix == "feature_list_" ? "ragged_inner_splits" : "ragged_row_splits");
    require(sparseValues.size() == sparseIndices.size() && denseShapes.size() == denseValues.size()
                && raggedValues.size() == innerSplits.size()
                && (denseLengths.empty() || denseLengths.size() == denseValues.size()),
            "the lists of {}feature types and shapes differ in length", prefix);
}

ExampleLayout::ExampleLayout(const Node& node)
    : isSequence(node.op.find("Sequence") != std::string_view::npos)
    , inputRank(inputRankOf(node.op))
    , features(node, isSequence ? "context_" : "")
    , lists(node, "feature_list_")
    , optionalLists(node, "feature_list_dense_missing_assumed_empty")
    , outputTypes(node.outputTypes)
{
}

} // namespace gs
