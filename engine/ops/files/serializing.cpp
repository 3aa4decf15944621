#include "engine/ops/files/serializing.h"

#include "engine/io/models/messages.h"
#include "engine/ops/strings/mapping.h"
#include "proto/example.pb.h"
#include "proto/graph.pb.h"

#include <google/protobuf/io/gzip_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/util/json_util.h>

namespace gs {

std::string serialized(const Tensor& tensor)
{
    tensorflow::TensorProto proto;
    tensorToProto(tensor, proto);
    require(proto.ByteSizeLong() <= INT32_MAX, "a tensor of shape {} is too large to serialize", tensor.shape());
    return proto.SerializeAsString();
}

Tensor deserialized(const std::string& bytes)
{
    tensorflow::TensorProto proto;
    require(parseBinary(bytes, proto), "these {} bytes are not a serialized tensor", bytes.size());
    return tensorFromProto(proto);
}

std::string exampleFromJson(const std::string& json)
{
    tensorflow::Example example;
    const auto status = google::protobuf::util::JsonStringToMessage(json, &example);
    require(status.ok(), "the JSON that starts with {:?} is not a tf.Example: {:?}", json.substr(0, 20),
            status.message().ToString());
    return example.SerializeAsString();
}

std::string inflated(const std::string& bytes, bool isGzip)
{
    using google::protobuf::io::GzipInputStream;
    require(bytes.size() <= INT32_MAX, "{} bytes are too many to decompress", bytes.size());
    google::protobuf::io::ArrayInputStream source(bytes.data(), static_cast<int>(bytes.size()));
    GzipInputStream stream(&source, isGzip ? GzipInputStream::GZIP : GzipInputStream::ZLIB);
    std::string result;
    const void* part = nullptr;
    for (int size = 0; stream.Next(&part, &size); result.append(static_cast<const char*>(part), size))
        requireStringFits(result.size() + size);
    require(!stream.ZlibErrorMessage(), "cannot decompress a string of {} bytes as {}", bytes.size(),
            isGzip ? "GZIP" : "ZLIB");
    return result;
}

} // namespace gs
