#pragma once

#include "engine/tensor/tensor.h"

namespace tensorflow {
class Summary;
}

// The values that TensorBoard shows. Each function adds to a summary, and throws on a tensor that does not suit.

namespace gs {

void addScalar(tensorflow::Summary& summary, const std::string& tag, double value);
void addHistogram(tensorflow::Summary& summary, const std::string& tag, const Tensor& values);
/// Up to `limit` of [batch, height, width, channels]. Pixels that are not finite get `badColour`.
void addImages(tensorflow::Summary& summary, const std::string& tag, const Tensor& images, int64_t limit,
               const Tensor& badColour);
/// Up to `limit` of [batch, frames] or [batch, frames, channels].
void addSounds(tensorflow::Summary& summary, const std::string& tag, const Tensor& sounds, int64_t limit, float rate);
void addTensor(tensorflow::Summary& summary, const std::string& tag, const Tensor& tensor, const std::string& metadata);

} // namespace gs
