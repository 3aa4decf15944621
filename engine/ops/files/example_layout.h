#pragma once

#include "engine/graph/node.h"

namespace gs {

/// Where the ops that parse examples keep their keys, defaults and outputs. Each version spells these differently.
struct ExampleLayout {
    /// Keys lie in an attribute, or in a run of inputs.
    struct Keys {
        Keys(const Node& node, const std::string& name);
        std::vector<std::string> read(const std::function<const Tensor&(int)>& input) const;

        std::vector<std::string> fixed;
        std::vector<int> inputs;
    };

    /// The features of an example or of a sequence's context, or a sequence's feature lists.
    struct Group {
        Group(const Node& node, const std::string& prefix);

        Keys sparseKeys;
        Keys denseKeys;
        Keys raggedKeys;
        std::vector<Shape> denseShapes;
        int firstDefault;
        // The outputs, one for each key.
        std::vector<int> sparseIndices;
        std::vector<int> sparseValues;
        std::vector<int> sparseShapes;
        std::vector<int> denseValues;
        std::vector<int> denseLengths;
        std::vector<int> raggedValues;
        std::vector<int> outerSplits;
        std::vector<int> innerSplits;
    };

    explicit ExampleLayout(const Node& node);

    bool isSequence;
    std::optional<int> inputRank; ///< Where the op fixes it.
    Group features;
    Group lists;
    Keys optionalLists; ///< Their names, or in the newest version a flag for each dense list.
    std::vector<DType> outputTypes;
};

} // namespace gs
