#pragma once

#include "engine/tensor/tensor.h"

// What ops need of the protobuf library, whose headers are slow to compile. Each throws on bytes that are wrong.
namespace gs {

/// To and from the bytes of a TensorProto.
std::string serialized(const Tensor& tensor);
Tensor deserialized(const std::string& bytes);

/// The bytes of a tf.Example.
std::string exampleFromJson(const std::string& json);

/// From gzip's format, or else zlib's.
std::string inflated(const std::string& bytes, bool isGzip);

} // namespace gs
