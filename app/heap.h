#pragma once

namespace gs {

/// Sets up malloc for tensors and large graphs. Call it first.
void tuneHeap();

} // namespace gs
