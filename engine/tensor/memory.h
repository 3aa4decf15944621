#pragma once

#include <cstdint>

namespace gs {

/// The bytes that this process can count on: the computer's, or fewer in a container or under `ulimit`.
int64_t availableMemory();

/// The most that all tensors together may take. It starts at four fifths of availableMemory().
int64_t tensorMemoryLimit();
void setTensorMemoryLimit(int64_t bytes);

} // namespace gs
