#pragma once

#include "engine/build/builder.h"

namespace gs::build {

/// The value as `block` sees it: through an argument, a Switch or an Enter if it comes from outside.
Value captureInto(Block& block, Value value);

/// The operation in `block` to wait for, so as to run after `control`.
Operation* controlInto(Block& block, Operation* control);

/// Until it goes, new operations are put in another block, without the context's control dependencies.
class Inside : SavedContext {
public:
    explicit Inside(Block& block)
        : SavedContext(block.builder)
    {
        block.builder.context().block = &block;
        block.builder.context().controls.clear();
    }
    Inside(Block& block, const std::string& nameScope)
        : Inside(block)
    {
        block.builder.context().nameScope = nameScope;
    }
};

} // namespace gs::build
