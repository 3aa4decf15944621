// Arithmetic on two numbers, with broadcasting.

#include "engine/ops/math/elementwise.h"
#include "engine/ops/math/functions.h"

namespace gs {
namespace {

using Analytic = Join<Floats, Types<Complex128>>;

[[noreturn, gnu::noinline]] void failOnZeroDivisor()
{
    throw Error("integer division by zero", "Keep zeros out of the divisor, or cast both operands to a float dtype.");
}

// The processor traps on the lowest integer over -1, which wraps here.
constexpr auto divide = []<class T>(T x, T y) {
    if constexpr (std::is_integral_v<T>) {
        if (y == 0)
            failOnZeroDivisor();
        if (std::is_signed_v<T> && y == T(-1))
            return -x;
    }
    return x / y;
};

/// fmod is slow, and a quotient this small times a float32 is exact in float64.
float quickRemainder(float x, float y)
{
    constexpr double exactBelow = 1 << 24;
    const double quotient = double{x} / y;
    if (!(std::abs(quotient) < exactBelow) || std::isinf(y))
        return std::fmod(x, y);
    return std::copysign(static_cast<float>(x - static_cast<int32_t>(quotient) * double{y}), x);
}

constexpr auto truncatedRemainder = []<class T>(T x, T y) {
    if constexpr (std::is_integral_v<T>)
        return x - divide(x, y) * y;
    else if constexpr (std::is_same_v<T, float>)
        return quickRemainder(x, y);
    else
        return std::fmod(x, y);
};

template <class T>
bool crossesZero(T remainder, T divisor)
{
    return remainder != 0 && (remainder < T(0)) != (divisor < T(0));
}

constexpr auto flooredRemainder = []<class T>(T x, T y) {
    const T remainder = truncatedRemainder(x, y);
    return crossesZero(remainder, y) ? remainder + y : remainder;
};

constexpr auto floorDivide = []<class T>(T x, T y) {
    const T quotient = divide(x, y);
    if constexpr (std::is_integral_v<T>)
        return quotient - T(crossesZero(x - quotient * y, y));
    else
        return math::floor(quotient);
};

constexpr auto truncateDivide = []<class T>(T x, T y) {
    if constexpr (std::is_integral_v<T>)
        return divide(x, y);
    else
        return std::trunc(x / y);
};

constexpr auto power = []<class T>(T x, T y) {
    if constexpr (std::is_integral_v<T>) {
        if (y < T(0))
            throw Error(fmt::format("an integer cannot be raised to the negative power {}", y),
                        "Cast both operands to a float dtype.");
        T result = 1;
        for (; y > 0; y >>= 1, x *= x)
            result *= y & 1 ? x : 1;
        return result;
    } else {
        return y == T(2) ? x * x : y == T(0) ? T(1) : std::pow(x, y);
    }
};

} // namespace

void addArithmeticOps(OpRegistry& ops)
{
    ops.add({
        binary<Join<WideNumbers, Types<std::string>>>("Add", [](const auto& x, const auto& y) { return x + y; }),
        binary<WideNumbers>("Sub", [](auto x, auto y) { return x - y; }),
        binary<WideNumbers>("Mul", [](auto x, auto y) { return times(x, y); }),
        binary<WideNumbers>("Div", divide),
        binary<WideReals>("FloorDiv", floorDivide),
        binary<WideReals, Cost::Library>("TruncateDiv", truncateDivide),
        binary<WideReals, Cost::Library>("Mod", truncatedRemainder),
        binary<WideReals, Cost::Library>("FloorMod", flooredRemainder),
        binary<Join<Analytic, Indices>, Cost::Library>("Pow", power),
        binary<WideReals>("Maximum", [](auto x, auto y) { return larger(x, y); }),
        binary<WideReals>("Minimum", [](auto x, auto y) { return smaller(x, y); }),
        binary<Join<Analytic, Types<int64_t>>>("SquaredDifference",
                                               [](auto x, auto y) { return math::conj(x - y) * (x - y); }),
        binary<Analytic>("DivNoNan", [](auto x, auto y) { return math::zeroWith(y, x / y); }),
        binary<Analytic>("MulNoNan", [](auto x, auto y) { return math::zeroWith(y, x * y); }),
        binary<Analytic>("Xdivy", [](auto x, auto y) { return math::zeroWith(x, x / y); }),
        binary<Analytic, Cost::Polynomial>("Xlogy", [](auto x, auto y) { return math::zeroWith(x, x * math::log(y)); }),
        binary<Analytic, Cost::Polynomial>("Xlog1py",
                                           [](auto x, auto y) { return math::zeroWith(x, x * math::log1p(y)); }),
        binary<Floats, Cost::Polynomial>("Atan2", [](auto y, auto x) { return std::atan2(y, x); }),
        binary<Floats, Cost::Library>("NextAfter", [](auto x, auto y) { return std::nextafter(x, y); }),
    });
    ops.alias("Add", {"AddV2"});
    ops.alias("Div", {"RealDiv"});
    ops.alias("Mod", {"TruncateMod"});
}

} // namespace gs
