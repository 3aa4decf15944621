// Local response normalisation, across neighbouring channels.

#include "engine/ops/math/functions.h"
#include "engine/ops/math/widening.h"
#include "engine/ops/nn/window.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

constexpr int lanes = 8;
using Lanes [[gnu::vector_size(lanes * sizeof(float))]] = float;

struct Response {
    explicit Response(const Node& node)
        : radius(node.attr<int64_t>("depth_radius"))
        , bias(node.attr<float>("bias"))
        , alpha(node.attr<float>("alpha"))
        , beta(node.attr<float>("beta"))
    {
        require(radius >= 0, "depth_radius {} must not be negative", radius);
    }

    /// sums[c] is the sum of term(k) over the channels k near c.
    template <class Term>
    void sumNeighbours(int64_t channels, float* sums, Term term) const
    {
        const int64_t reach = std::min(radius, channels);
        // With zeros at both ends, all channels have as many neighbours, and several are summed at once.
        thread_local std::vector<float> padded;
        padded.assign(channels + 2 * reach + lanes, 0.0F);
        float* terms = padded.data();
        GS_INDEPENDENT
        for (int64_t at = 0; at < channels; ++at)
            terms[reach + at] = term(at);
        for (int64_t first = 0; first < channels; first += lanes) {
            Lanes sum{};
            for (int64_t shift = 0; shift <= 2 * reach; ++shift) {
                Lanes next;
                std::memcpy(&next, terms + first + shift, sizeof next);
                sum += next;
            }
            if (first + lanes <= channels)
                std::memcpy(sums + first, &sum, sizeof sum);
            else
                std::memcpy(sums + first, &sum, (channels - first) * sizeof(float));
        }
    }

    float gain(float squares) const { return math::exp(-beta * math::log(bias + alpha * squares)); }

    int64_t radius;
    float bias;
    float alpha;
    float beta;
};

void normalise(Response response, const float* x, int64_t channels, float* y)
{
    response.sumNeighbours(channels, y, [=](int64_t at) { return x[at] * x[at]; });
    GS_INDEPENDENT
    for (int64_t at = 0; at < channels; ++at)
        y[at] = x[at] * response.gain(y[at]);
}

void differentiate(Response response, const float* dy, const float* x, const float* y, int64_t channels, float* squares,
                   float* dx)
{
    response.sumNeighbours(channels, squares, [=](int64_t at) { return x[at] * x[at]; });
    response.sumNeighbours(channels, dx,
                           [=](int64_t at) { return dy[at] * y[at] / (response.bias + response.alpha * squares[at]); });
    GS_INDEPENDENT
    for (int64_t at = 0; at < channels; ++at)
        dx[at] = dy[at] * response.gain(squares[at]) - 2 * response.alpha * response.beta * x[at] * dx[at];
}

void respond(const Response& response, Call& call)
{
    const Shape shape = call.in(0).shape().withRank(4);
    for (int input = 1; input < call.inputCount(); ++input)
        expectGradientShape(shape, call.in(input).shape());
    const int64_t channels = shape[3];
    float* result = call.allocate(0, DType::Float32, shape).mutableData<float>();
    parallelFor(channels ? shape.size() / channels : 0, 3.0 * channels, [&](int64_t begin, int64_t end) {
        std::vector<float> squares(begin < end ? channels : 0);
        for (int64_t at = begin * channels; at < end * channels; at += channels) {
            const auto in = [&](int input) { return call.in(input).data<float>() + at; };
            if (call.inputCount() == 1)
                vectorised<normalise>()(response, in(0), channels, result + at);
            else
                vectorised<differentiate>()(response, in(0), in(1), in(2), channels, squares.data(), result + at);
        }
    });
}

Kernel localResponse(const Node& node)
{
    return kernelFor<Types<float>>(node, [&]<class>() { return std::bind_front(respond, Response(node)); });
}

void imagesShape(Inference& inference)
{
    Shape shape = Shape::ofRank(4);
    for (int input = 0; input < inference.inputCount(); ++input)
        shape = merge(shape, inference.shape(input));
    inference.set(0, shape);
}

} // namespace

void addLocalResponseOps(OpRegistry& ops)
{
    ops.add({"LRN", localResponse, imagesShape});
    ops.alias("LRN", {"LRNGrad"});
}

} // namespace gs
