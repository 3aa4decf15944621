// Comparisons, logic and bits.

#include "engine/ops/math/elementwise.h"

namespace gs {
namespace {

using Comparable = Join<WideReals, Types<Complex128, bool, std::string>>;
using Bools = Types<bool>;

bool canBroadcast(const Shape& a, const Shape& b)
{
    for (int axis = -std::min(a.rank(), b.rank()); axis < 0; ++axis) {
        if (a[axis] != b[axis] && a[axis] != 1 && b[axis] != 1)
            return false;
    }
    return true;
}

/// Without incompatible_shape_error, operands that cannot be broadcast give the scalar `whenIncompatible`.
Op equality(Op op, bool whenIncompatible)
{
    const auto isStrict = [](const Node& node) { return node.attr<bool>("incompatible_shape_error"); };
    op.kernel = [=, strict = op.kernel](const Node& node) -> Kernel {
        if (isStrict(node))
            return strict(node);
        return [=, compare = strict(node)](Call& call) {
            if (canBroadcast(call.in(0).shape(), call.in(1).shape()))
                compare(call);
            else
                call.out() = Tensor::scalar(whenIncompatible);
        };
    };
    op.shape = [=](Inference& inference) {
        const Shape& a = inference.shape(0);
        const Shape& b = inference.shape(1);
        if (isStrict(inference.node()) || a.isScalar() || b.isScalar())
            broadcastShapes(inference);
        else if (a.isKnown() && b.isKnown())
            inference.set(0, canBroadcast(a, b) ? broadcast(a, b) : Shape());
    };
    return op;
}

double tolerance(const Node& node)
{
    return node.attr<float>("tolerance");
}

/// Of the node's own dtype, which may be narrower than the one it is computed in.
double bitCount(const Node& node)
{
    return 8.0 * static_cast<double>(elementSize(node.attr<DType>("T")));
}

template <class T>
T shiftWithin(T shift, double bits)
{
    return std::clamp(shift, T(0), static_cast<T>(bits) - 1);
}

constexpr auto populationCount = [](auto x, double bits) {
    return static_cast<uint8_t>(std::popcount(static_cast<uint64_t>(x) << (64 - static_cast<int>(bits))));
};

void addBitwise(OpRegistry& ops)
{
    using Longs = Types<int64_t, uint64_t>;
    ops.add({
        unary<WideIntegers>("Invert", [](auto x) { return ~x; }),
        unary<Longs, Cost::Library>("PopulationCount", populationCount, bitCount),
        binary<WideIntegers>("BitwiseAnd", [](auto x, auto y) { return x & y; }),
        binary<WideIntegers>("BitwiseOr", [](auto x, auto y) { return x | y; }),
        binary<WideIntegers>("BitwiseXor", [](auto x, auto y) { return x ^ y; }),
        binary<WideIntegers, Cost::Library>(
            "LeftShift", [](auto x, auto y, double bits) { return x << shiftWithin(y, bits); }, bitCount),
        binary<WideIntegers, Cost::Library>(
            "RightShift", [](auto x, auto y, double bits) { return x >> shiftWithin(y, bits); }, bitCount),
    });
}

} // namespace

void addComparisonOps(OpRegistry& ops)
{
    ops.add({
        equality(binary<Comparable>("Equal", [](const auto& x, const auto& y) { return x == y; }), false),
        equality(binary<Comparable>("NotEqual", [](const auto& x, const auto& y) { return x != y; }), true),
        binary<WideReals>("Less", [](auto x, auto y) { return x < y; }),
        binary<WideReals>("LessEqual", [](auto x, auto y) { return x <= y; }),
        binary<WideReals>("Greater", [](auto x, auto y) { return x > y; }),
        binary<WideReals>("GreaterEqual", [](auto x, auto y) { return x >= y; }),
        pairwise<Floats, Cost::Library>(
            "ApproximateEqual", [](auto x, auto y, double within) { return std::abs(x - y) < within; }, tolerance),
        unary<Bools>("LogicalNot", [](bool x) { return !x; }),
        binary<Bools>("LogicalAnd", [](bool x, bool y) -> bool { return x & y; }),
        binary<Bools>("LogicalOr", [](bool x, bool y) -> bool { return x | y; }),
    });
    addBitwise(ops);
}

} // namespace gs
