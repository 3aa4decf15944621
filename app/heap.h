#pragma once

namespace gs {

/// Sets up malloc for tensors and large graphs. Call it first.
void tuneHeap();

/// Makes allocation fail before the memory is full, where Linux would kill the process instead.
/// This catches what the tensors' own limit does not count: strings, lists, tables and the graph itself.
void capHeap();

} // namespace gs
