#pragma once

#include "engine/tensor/tensor.h"

#include <filesystem>

namespace gs {

/// What a fed value must fit. The dtype is Invalid and the shape unknown where the graph does not say.
struct FeedTarget {
    std::string name; ///< For messages.
    DType dtype = DType::Invalid;
    Shape shape = Shape::unknown();
};

/// The value for what follows "NAME=" in --feed: a literal, a range, a made-up value, or "@FILE".
/// Options follow a question mark: see docs/feeds.md. Relative files start at `folder`. Throws, showing both, if the
/// value does not fit the target.
Tensor readFeed(std::string_view text, const FeedTarget& target, const std::filesystem::path& folder = {});

/// The value in the target's dtype, with a missing batch axis added. Throws if that would change a number.
Tensor fitFeed(const Tensor& value, const FeedTarget& target);

/// The text asks for zeros, ones or random values, which are not the user's data.
bool isMadeUp(std::string_view text);

} // namespace gs
