// tf.Example records from typed features.

#include "engine/io/feeds/literal.h"
#include "engine/io/feeds/sources.h"
#include "engine/io/files.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/strings.h"
#include "proto/example.pb.h"

#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

namespace gs {
namespace {

/// Splits at the separators that lie outside quotes and brackets, and leaves out empty parts.
std::vector<std::string_view> splitOutside(std::string_view text, std::string_view separators)
{
    std::vector<std::string_view> parts;
    int depth = 0;
    char quote = 0;
    size_t start = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        const char next = text[at];
        if (quote != 0) {
            quote = next == quote ? '\0' : quote;
            at += next == '\\' ? 1 : 0;
        } else if (next == '"' || next == '\'') {
            quote = next;
        } else if (depth == 0 && separators.find(next) != std::string_view::npos) {
            parts.push_back(trimmed(text.substr(start, at - start)));
            start = at + 1;
        } else {
            depth += (next == '[') - (next == ']');
        }
    }
    parts.push_back(trimmed(text.substr(start)));
    std::erase(parts, "");
    return parts;
}

void setFeature(tensorflow::Feature& feature, const Tensor& value)
{
    if (value.size() == 0)
        return;
    if (value.dtype() == DType::String) {
        for (const std::string& text : value.values<std::string>())
            feature.mutable_bytes_list()->add_value(text);
    } else if (value.dtype() == DType::Float64) {
        const Tensor floats = fitFeed(value, {"a float feature", DType::Float32});
        feature.mutable_float_list()->mutable_value()->Add(floats.data<float>(), floats.data<float>() + floats.size());
    } else {
        for (const int64_t number : fitFeed(value, {"an integer feature", DType::Int64}).toInts())
            feature.mutable_int64_list()->add_value(number);
    }
}

std::string serializedExample(std::string_view features)
{
    tensorflow::Example example;
    for (const std::string_view feature : splitOutside(features, ",\n")) {
        const size_t equals = feature.find('=');
        if (equals == std::string_view::npos)
            throw Error(fmt::format("the feature {:?} has no name or no value", feature),
                        "Write features as age=41, weight=72.5, town=\"Oslo\", ids=[1, 2].");
        const std::string name(trimmed(feature.substr(0, equals)));
        auto& map = *example.mutable_features()->mutable_feature();
        require(!map.contains(name), "the feature {} is given twice", name);
        namingFile("the feature " + name, [&] { setFeature(map[name], parseLiteral(feature.substr(equals + 1))); });
    }
    // Without this, a map's order changes from run to run.
    std::string bytes;
    {
        google::protobuf::io::StringOutputStream sink(&bytes);
        google::protobuf::io::CodedOutputStream stream(&sink);
        stream.SetSerializationDeterministic(true);
        example.SerializeToCodedStream(&stream);
    }
    return bytes;
}

} // namespace

Tensor exampleFeed(std::string_view features, const FeedTarget& target)
{
    std::vector<std::string> examples;
    std::ranges::transform(splitOutside(features, ";"), std::back_inserter(examples), serializedExample);
    return arranged(Tensor::from(examples), target.shape);
}

} // namespace gs
