// Local response normalisation, across neighbouring channels.

#include "engine/ops/math/functions.h"
#include "engine/ops/math/widening.h"
#include "engine/ops/nn/window.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

constexpr int lanes = 8;
constexpr int vectors = 4;
constexpr int width = vectors * lanes;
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

    /// With zeros at both ends, all channels have as many neighbours, and several are summed at once.
    std::vector<float> paddedTerms(int64_t channels) const
    {
        return std::vector<float>(channels + 2 * std::min(radius, channels) + width);
    }

    /// sums[c] is the sum of term(k) over the channels k near c.
    template <class Term>
    void sumNeighbours(int64_t channels, float* terms, float* sums, Term term) const
    {
        const int64_t reach = std::min(radius, channels);
        GS_INDEPENDENT
        for (int64_t at = 0; at < channels; ++at)
            terms[reach + at] = term(at);
        // The additions of one sum wait for each other, so several sums go side by side.
        for (int64_t first = 0; first < channels; first += width) {
            Lanes totals[vectors] = {};
            for (int64_t shift = 0; shift <= 2 * reach; ++shift) {
#pragma GCC unroll 4
                for (int vector = 0; vector < vectors; ++vector) {
                    Lanes next;
                    std::memcpy(&next, terms + first + shift + vector * lanes, sizeof next);
                    totals[vector] += next;
                }
            }
            if (first + width <= channels)
                std::memcpy(sums + first, totals, sizeof totals);
            else
                std::memcpy(sums + first, totals, (channels - first) * sizeof(float));
        }
    }

    /// Turns sums of squares into the factors that they give. The usual powers need no logarithm.
    void toGains(std::span<float> sums) const
    {
        const auto apply = [&](auto power) {
            for (float& sum : sums)
                sum = power(bias + alpha * sum);
        };
        if (beta == 1)
            apply([](float base) { return 1 / base; });
        else if (beta == 0.5F)
            apply([](float base) { return 1 / std::sqrt(base); });
        else if (beta == 0.75F)
            apply([](float base) { return 1 / (std::sqrt(base) * std::sqrt(std::sqrt(base))); });
        else
            apply([power = -beta](float base) { return math::exp(power * math::log(base)); });
    }

    int64_t radius;
    float bias;
    float alpha;
    float beta;
};

void normalise(Response response, const float* x, int64_t size, int64_t channels, float* terms, float* y)
{
    for (int64_t first = 0; first < size; first += channels)
        response.sumNeighbours(channels, terms, y + first, [=](int64_t at) { return x[first + at] * x[first + at]; });
    response.toGains(std::span(y, size));
    GS_INDEPENDENT
    for (int64_t at = 0; at < size; ++at)
        y[at] *= x[at];
}

void differentiate(Response response, std::array<const float*, 3> inputs, int64_t size, int64_t channels, float* terms,
                   float* squares, float* dx)
{
    const float* dy = inputs[0];
    const float* x = inputs[1];
    const float* y = inputs[2];
    for (int64_t first = 0; first < size; first += channels) {
        response.sumNeighbours(channels, terms, squares + first,
                               [=](int64_t at) { return x[first + at] * x[first + at]; });
        response.sumNeighbours(channels, terms, dx + first, [=](int64_t at) {
            return dy[first + at] * y[first + at] / (response.bias + response.alpha * squares[first + at]);
        });
    }
    response.toGains(std::span(squares, size));
    GS_INDEPENDENT
    for (int64_t at = 0; at < size; ++at)
        dx[at] = dy[at] * squares[at] - 2 * response.alpha * response.beta * x[at] * dx[at];
}

void respond(const Response& response, Call& call)
{
    const Shape shape = call.in(0).shape().withRank(4);
    for (int input = 1; input < call.inputCount(); ++input)
        expectGradientShape(shape, call.in(input).shape());
    const int64_t channels = shape[3];
    float* result = call.allocate(0, DType::Float32, shape).mutableData<float>();
    if (shape.size() == 0)
        return;
    const int64_t block = std::max<int64_t>(2048 / channels, 1) * channels;
    parallelFor(shape.size() / channels, 1.5 * channels, [&](int64_t begin, int64_t end) {
        std::vector<float> terms = response.paddedTerms(channels);
        std::vector<float> squares(call.inputCount() > 1 ? block : 0);
        for (int64_t at = begin * channels; at < end * channels; at += block) {
            const int64_t size = std::min(block, end * channels - at);
            const auto in = [&](int input) { return call.in(input).data<float>() + at; };
            if (call.inputCount() == 1)
                vectorised<normalise>()(response, in(0), size, channels, terms.data(), result + at);
            else
                vectorised<differentiate>()(response, {in(0), in(1), in(2)}, size, channels, terms.data(),
                                            squares.data(), result + at);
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
