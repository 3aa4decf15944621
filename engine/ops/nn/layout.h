#pragma once

#include "engine/ops/registry.h"

// Kernels work with the channels last. A node that has them first moves its tensors there and back.

namespace gs {

/// From the attribute data_format. Throws on a format that is neither.
bool hasChannelsFirst(const Node& node);

Shape toChannelsLast(const Shape& shape, bool channelsFirst);
Shape fromChannelsLast(const Shape& shape, bool channelsFirst);

/// `kernel`, with those inputs and its first output moved between the node's layout and channels last.
Kernel withChannelsLast(const Node& node, std::vector<int> inputs, Kernel kernel, bool movesOutput = true);

} // namespace gs
