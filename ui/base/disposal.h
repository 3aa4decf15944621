#pragma once

#include <memory>

namespace gs {

/// Lets go of something that may be slow to free. The window's thread leaves that to another.
void dispose(std::shared_ptr<const void> value);

/// The same value, which is disposed of by whoever holds it last.
template <class Value>
std::shared_ptr<Value> disposable(std::shared_ptr<Value> value)
{
    Value* const address = value.get();
    return {address, [held = std::move(value)](Value*) mutable { dispose(std::move(held)); }};
}

} // namespace gs
