// Translating sizes and axes between two data formats, as graphs do once their layout is optimised.

#include "engine/ops/array/rows.h"

namespace gs {
namespace {

struct Formats {
    explicit Formats(const Node& node)
        : source(node.attr<std::string>("src_format"))
        , target(node.attr<std::string>("dst_format"))
    {
        require((source.size() == 4 || source.size() == 5) && std::ranges::is_permutation(source, target)
                    && std::set(source.begin(), source.end()).size() == source.size(),
                "the formats {:?} and {:?} must be two orders of the same 4 or 5 letters", source, target);
    }

    static Shape shape(const Operands& in) { return in.shape(0); }

    std::string source;
    std::string target;
};

struct VectorPermutation : Formats {
    using Formats::Formats;

    void run(Call& call, const Shape& shape) const
    {
        std::string from = source;
        std::string to = target;
        if (shape[0] + 2 == std::ssize(source)) {
            const auto isOther = [&](char axis) {
                return axis != 'H' && axis != 'W' && (axis != 'D' || source.size() == 4);
            };
            std::erase_if(from, isOther);
            std::erase_if(to, isOther);
        }
        require(shape == Shape{std::ssize(from)} || shape == Shape{std::ssize(from), 2},
                "shape {} has no number or pair for each axis of {}, nor for each spatial one", shape, source);
        std::vector<int64_t> order;
        for (const char axis : to)
            order.push_back(static_cast<int64_t>(from.find(axis)));
        call.out() = slicesAt(call.in(0), 0, order);
    }
};

struct AxisMap : Formats {
    using Formats::Formats;

    void run(Call& call, const Shape& shape) const
    {
        const Shape axes = Shape::ofRank(std::ssize(source));
        std::vector<int64_t> mapped = call.in(0).toInts();
        for (int64_t& axis : mapped)
            axis = static_cast<int64_t>(target.find(source[axes.axis(axis)]));
        storeInts(call.out(), call.in(0).dtype(), mapped, shape);
    }
};

} // namespace

void addFormatOps(OpRegistry& ops)
{
    ops.add({opFrom<VectorPermutation>("DataFormatVecPermute"), opFrom<AxisMap>("DataFormatDimMap")});
}

} // namespace gs
