#include "engine/io/feed.h"

#include "engine/io/arrays/npy_format.h"
#include "engine/io/feeds/literal.h"
#include "engine/io/files.h"
#include "engine/io/npy.h"

namespace gs {
namespace {

Tensor readFileFeed(const std::filesystem::path& file, const FeedTarget& target)
{
    if (target.dtype == DType::String && !InputFile(file).head().starts_with(npyMagic))
        return Tensor::scalar(readFile(file));
    return readNpy(file);
}

} // namespace

Tensor readFeed(std::string_view text, const FeedTarget& target, const std::filesystem::path& folder)
{
    return fitFeed(text.starts_with('@') ? readFileFeed(folder / text.substr(1), target) : parseLiteral(text), target);
}

bool isMadeUp(std::string_view text)
{
    return text.starts_with("zeros") || text.starts_with("ones") || text.starts_with("random");
}

} // namespace gs
