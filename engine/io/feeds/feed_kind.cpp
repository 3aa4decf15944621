// Tells what a feed's text asks for, and which options go with that.

#include "engine/io/arrays/npy_format.h"
#include "engine/io/feeds/sources.h"
#include "engine/io/media/image.h"
#include "engine/io/media/wav.h"
#include "engine/io/models/messages.h"
#include "engine/io/records.h"
#include "engine/tensor/strings.h"

namespace gs {
namespace {

FeedKind kindForString(const FeedText& feed)
{
    const std::string as =
        feed.choice("as", {feed.has("columns") ? "table" : "bytes", "lines", feed.has("columns") ? "bytes" : "table"});
    return as == "bytes" ? FeedKind::Bytes : as == "lines" ? FeedKind::Lines : FeedKind::Table;
}

FeedKind kindOfFile(const std::filesystem::path& file, const FeedText& feed, const FeedTarget& target)
{
    const std::string head = InputFile(file).head();
    if (feed.has("as") && target.dtype == DType::String)
        return kindForString(feed);
    if (head.starts_with(npyMagic))
        return FeedKind::Array;
    if (head.starts_with("PK\3\4") && (target.dtype != DType::String || head.find(".npy") != std::string::npos))
        return FeedKind::Archive;
    if (RecordReader::recognises(head))
        return FeedKind::Records;
    if (target.dtype == DType::String)
        return kindForString(feed);
    if (imageFormatOf(head) != ImageFormat::Unknown)
        return FeedKind::Picture;
    if (isWav(head))
        return FeedKind::Sound;
    if (!looksLikeText(head))
        throw Error(fmt::format("{} is in a format that cannot be fed to {}", file.string(), target.name),
                    "Save it as .npy, .npz, CSV, PNG, JPEG, BMP or WAV.");
    const std::string text = startOfText(head);
    const bool isList =
        text.starts_with('[') && trimmed(std::string_view(text).substr(1)).find_first_of("[]0123456789+-.") == 0;
    return isList ? FeedKind::ListFile : FeedKind::Table;
}

} // namespace

FeedKind feedKindOf(const FeedText& feed, const FeedTarget& target, const std::filesystem::path& folder)
{
    const std::string_view function = feed.function();
    if (feed.source().starts_with('@'))
        return kindOfFile(feed.file(folder), feed, target);
    if (isMadeUp(feed.source()))
        return function == "random" ? FeedKind::Uniform : FeedKind::MadeUp;
    if (function == "example" && !feed.arguments().empty())
        return FeedKind::Example;
    if (function == "cells" && !feed.arguments().empty())
        return FeedKind::Cells;
    if (target.dtype == DType::String)
        return FeedKind::Literal;
    if (function == "range" || function == "arange" || function == "linspace")
        return FeedKind::Range;
    return looksLikeCells(feed.source()) ? FeedKind::Cells : FeedKind::Literal;
}

std::vector<std::string_view> optionsOf(FeedKind kind, const FeedTarget& target)
{
    static const std::map<FeedKind, std::vector<std::string_view>> options{
        {FeedKind::MadeUp, {"shape"}},
        {FeedKind::Uniform, {"shape", "scale"}},
        {FeedKind::Range, {"shape"}},
        {FeedKind::Cells, {"columns", "rows", "header", "delimiter", "decimal"}},
        {FeedKind::Table, {"columns", "rows", "header", "delimiter", "decimal"}},
        {FeedKind::Array, {"rows"}},
        {FeedKind::Archive, {"key", "rows"}},
        {FeedKind::Records, {"rows"}},
        {FeedKind::ListFile, {"rows"}},
        {FeedKind::Lines, {"rows"}},
        {FeedKind::Picture, {"resize", "fit", "method", "order", "scale", "mean", "std"}},
        {FeedKind::Sound, {"channel", "length"}},
    };
    std::vector<std::string_view> keys = options.contains(kind) ? options.at(kind) : std::vector<std::string_view>{};
    if (target.dtype == DType::String
        && (kind == FeedKind::Bytes || kind == FeedKind::Lines || kind == FeedKind::Table))
        keys.emplace_back("as");
    return keys;
}

bool looksLikeCells(std::string_view text)
{
    text = trimmed(text);
    return text.find_first_of("[(") != 0 && text.find_first_of("\t\r\n") != std::string_view::npos;
}

std::string_view cellsOf(const FeedText& feed)
{
    return feed.function() == "cells" ? feed.arguments() : feed.source();
}

bool isMadeUp(std::string_view text)
{
    const FeedText feed(text);
    const std::string_view function = feed.function();
    return function == "zeros" || function == "ones" || function == "random" || function == "normal";
}

} // namespace gs
