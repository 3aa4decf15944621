#include "engine/io/feed.h"

#include "engine/io/feeds/literal.h"
#include "engine/io/feeds/sources.h"
#include "engine/io/npy.h"
#include "engine/io/records.h"
#include "engine/tensor/slicing.h"
#include "engine/tensor/strings.h"

#include <fmt/ranges.h>

#include <ranges>

namespace gs {
namespace {

namespace fs = std::filesystem;

/// Where the graph does not give a dtype, the one that TensorFlow would choose for a Python value.
Tensor withUsualDType(const Tensor& value, const FeedTarget& target)
{
    if (target.dtype != DType::Invalid || (value.dtype() != DType::Float64 && value.dtype() != DType::Int64))
        return value;
    if (value.dtype() == DType::Float64)
        return fitFeed(value, {target.name, DType::Float32});
    const bool isSmall =
        std::ranges::all_of(value.values<int64_t>(), [](int64_t number) { return std::in_range<int32_t>(number); });
    return isSmall ? fitFeed(value, {target.name, DType::Int32}) : value;
}

Tensor literalFeed(std::string_view text, const FeedTarget& target)
{
    // A shell takes the quotes off --feed name="two words".
    const bool isBareText =
        trimmed(text).find_first_of("[\"'") != 0 && !text.starts_with("b'") && !text.starts_with("b\"");
    if (target.dtype == DType::String && isBareText)
        return Tensor::scalar(std::string(text));
    try {
        return withUsualDType(parseLiteral(text), target);
    } catch (Error& error) {
        error.cause = fmt::format("the value for {} cannot be read: {}", target.name, error.cause);
        error.remedy = "Write a number, a list such as [[1, 2], [3, 4]], zeros, ones, random, range(10) or @FILE.";
        throw;
    }
}

Tensor archiveFeed(const fs::path& file, const FeedText& feed, const FeedTarget& target)
{
    const NamedTensors arrays = readNpz(file);
    const std::string key = feed.has("key") ? feed.option("key") : target.name;
    for (const auto& [name, value] : arrays) {
        if (name == key || name + ":0" == key || name == key + ":0" || (arrays.size() == 1 && !feed.has("key")))
            return value;
    }
    throw Error(fmt::format("it has no array named {}, only: {}", key, fmt::join(std::views::keys(arrays), ", ")),
                "Choose one by adding ?key=NAME after the file's name.");
}

Tensor recordsFeed(const fs::path& file, const FeedText& feed, const FeedTarget& target)
{
    RecordReader reader(file);
    std::vector<int64_t> places;
    while (const auto record = reader.next())
        places.insert(places.end(), {record->offset, record->size});
    if (!reader.isAtEnd())
        throw Error(fmt::format("it is damaged or cut short after {} records", places.size() / 2), "Copy it again.");
    const Tensor chosen = chosenRows(Tensor::from(places, {std::ssize(places) / 2, 2}), feed);
    Tensor records(DType::String, {chosen.size() / 2});
    if (records.size() != 1 && target.shape.isKnown() && target.shape.size() == 1)
        throw Error(fmt::format("it has {} records, but {} takes one", records.size(), target.name),
                    "Choose it by adding ?rows=0 after the file's name.");
    for (const int64_t* place = chosen.data<int64_t>(); std::string & record : records.mutableValues<std::string>()) {
        record = reader.read({place[0], place[1]});
        place += 2;
    }
    return arranged(records, target.shape);
}

Tensor linesOf(std::string_view text)
{
    std::vector<std::string> lines;
    for (const std::string_view line : split(text.substr(0, text.size() - text.ends_with('\n')), "\n"))
        lines.emplace_back(line.substr(0, line.size() - line.ends_with('\r')));
    return Tensor::from(lines);
}

Tensor valueOf(const FeedText& feed, const FeedTarget& target, const fs::path& folder, std::string_view text)
{
    const FeedKind kind = feedKindOf(feed, target, folder);
    const fs::path file = feed.file(folder);
    if (kind != FeedKind::Literal)
        feed.allowOnly(optionsOf(kind, target));
    switch (kind) {
    case FeedKind::Literal:
        return literalFeed(text, target);
    case FeedKind::MadeUp:
    case FeedKind::Uniform:
        return madeUpFeed(feed, target);
    case FeedKind::Range:
        return withUsualDType(rangeFeed(feed, target), target);
    case FeedKind::Example:
        return exampleFeed(feed.arguments(), target);
    case FeedKind::Cells:
        return tableFeed(cellsOf(feed), feed, target);
    case FeedKind::Array:
        return chosenRows(readNpy(file), feed);
    case FeedKind::Archive:
        return chosenRows(archiveFeed(file, feed, target), feed);
    case FeedKind::Records:
        return recordsFeed(file, feed, target);
    case FeedKind::Picture:
        return pictureFeed(readFile(file), feed, target);
    case FeedKind::Sound:
        return soundFeed(readFile(file), feed, target);
    case FeedKind::ListFile:
        return chosenRows(literalFeed(readTextFile(file), target), feed);
    case FeedKind::Table:
        return tableFeed(readTextFile(file), feed, target);
    case FeedKind::Lines:
        return arranged(chosenRows(linesOf(readTextFile(file)), feed), target.shape);
    default:
        return arranged(Tensor::scalar(readFile(file)), target.shape);
    }
}

} // namespace

Tensor chosenRows(const Tensor& value, const FeedText& feed)
{
    return feed.has("rows") ? subscript(value, feed.option("rows")) : value;
}

Tensor readFeed(std::string_view text, const FeedTarget& target, const fs::path& folder)
{
    const FeedText feed(text);
    Tensor value;
    namingFile(feed.file(folder), [&] { value = fitFeed(valueOf(feed, target, folder, text), target); });
    return value;
}

} // namespace gs
