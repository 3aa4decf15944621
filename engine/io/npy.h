#pragma once

#include "engine/tensor/tensor.h"

#include <filesystem>

namespace gs {

using NamedTensors = std::vector<std::pair<std::string, Tensor>>;

Tensor readNpy(const std::filesystem::path& file);
NamedTensors readNpz(const std::filesystem::path& file);

/// These replace the file atomically.
void writeNpy(const std::filesystem::path& file, const Tensor& tensor);
void writeNpz(const std::filesystem::path& file, const NamedTensors& tensors);

} // namespace gs
