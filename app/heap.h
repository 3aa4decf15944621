#pragma once

namespace gs {

/// Sets up malloc for tensors and large graphs. Call it first.
void tuneHeap();

/// Makes allocation fail before the memory is full, where Linux would kill the process instead.
/// This catches what the tensors' own limit does not count: strings, lists, tables and the graph itself.
void capHeap();

/// For the window, whose thread would otherwise wait for the one heap while others fill or empty it.
/// Call it before there is a second thread.
void giveThreadsTheirOwnHeaps();

} // namespace gs
