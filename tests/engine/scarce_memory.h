#pragma once

namespace gs {

/// From now on large allocations fail, as they do in the program past its limits, but long before they take time.
void makeMemoryScarce();

} // namespace gs
