#include "engine/io/models/messages.h"

#include "engine/graph/cancellation.h"
#include "engine/tensor/error.h"
#include "proto/graph.pb.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/text_format.h>
#include <unistd.h>

namespace gs {
namespace {

namespace pb = google::protobuf;

constexpr int64_t maxMessageBytes = std::numeric_limits<int32_t>::max();
constexpr int blockSize = 1 << 16;

class FirstError : public pb::io::ErrorCollector {
public:
    void AddError(int line, pb::io::ColumnNumber column, const std::string& message) override
    {
        if (text.empty())
            text = fmt::format("line {}, column {}: {}", line + 1, column + 1,
                               message.substr(0, message.find_last_not_of('.') + 1));
    }

    std::string text;
};

/// Gives a cancelled load a way out between two blocks.
class CancellableStream : public pb::io::ZeroCopyInputStream {
public:
    explicit CancellableStream(ZeroCopyInputStream& source)
        : m_source(source)
    {
    }

    bool Next(const void** data, int* size) override
    {
        CancellableLoad::check();
        return m_source.Next(data, size);
    }
    void BackUp(int count) override { m_source.BackUp(count); }
    bool Skip(int count) override { return m_source.Skip(count); }
    int64_t ByteCount() const override { return m_source.ByteCount(); }

private:
    ZeroCopyInputStream& m_source;
};

void checkSize(int64_t bytes)
{
    if (bytes > maxMessageBytes)
        throw Error("the file is larger than 2 GiB, which is the most that a graph's file can hold",
                    "Export a SavedModel, which keeps its weights in separate files.");
}

} // namespace

std::shared_ptr<pb::Arena> newArena()
{
    pb::ArenaOptions options;
    options.start_block_size = size_t{16} << 10;
    options.max_block_size = size_t{4} << 20;
    return std::make_shared<pb::Arena>(options);
}

bool parseBinary(const InputFile& file, pb::Message& message)
{

    checkSize(file.size());
    ::lseek(file.descriptor(), 0, SEEK_SET);
    pb::io::FileInputStream blocks(file.descriptor(), blockSize);
    CancellableStream stream(blocks);
    const pb::LogSilencer silencer;
    return message.ParseFromBoundedZeroCopyStream(&stream, static_cast<int>(file.size()));
}

bool parseBinary(std::string_view bytes, pb::Message& message)
{
    const pb::LogSilencer silencer;
    return std::ssize(bytes) <= maxMessageBytes && message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

void parseText(std::string_view text, pb::Message& message)
{
    constexpr int maxNesting = 100;
    checkSize(std::ssize(text));
    FirstError error;
    pb::TextFormat::Parser parser;
    parser.RecordErrorsTo(&error);
    parser.SetRecursionLimit(maxNesting);
    pb::io::ArrayInputStream blocks(text.data(), static_cast<int>(text.size()), blockSize);
    CancellableStream stream(blocks);
    if (!parser.Parse(&stream, &message))
        throw Error(error.text, "Mend that line, or copy the file again if it is cut short there.");
}

bool looksLikeText(std::string_view head)
{
    const auto isControl = [](unsigned char byte) { return byte < ' ' && !std::isspace(byte); };
    return head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff") || std::ranges::none_of(head, isControl);
}

std::string firstFieldName(std::string_view text)
{
    FirstError ignored;
    pb::io::ArrayInputStream stream(text.data(), static_cast<int>(std::min(std::ssize(text), maxMessageBytes)));
    pb::io::Tokenizer tokenizer(&stream, &ignored);
    tokenizer.set_comment_style(pb::io::Tokenizer::SH_COMMENT_STYLE);
    tokenizer.Next();
    return tokenizer.current().text;
}

bool looksLikeGraph(const tensorflow::GraphDef& graph)
{
    if (graph.node().empty())
        return false;
    const tensorflow::NodeDef& first = graph.node(0);
    const auto isPrintable = [](unsigned char byte) { return byte > ' '; };
    return !first.name().empty() && !first.op().empty() && std::ranges::all_of(first.op(), isPrintable);
}

} // namespace gs
