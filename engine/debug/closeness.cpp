#include "engine/debug/closeness.h"

#include "engine/tensor/cast.h"
#include "engine/tensor/text.h"

namespace gs {
namespace {

struct Gaps {
    int64_t count = 0;
    int64_t worst = -1;
    double largest = 0;

    void add(int64_t index, double gap)
    {
        gap = std::isnan(gap) ? std::numeric_limits<double>::infinity() : gap;
        if (count++ == 0 || gap > largest) {
            worst = index;
            largest = gap;
        }
    }
};

template <class T>
Gaps gapsAs(const Tensor& ours, const Tensor& theirs, double rtol, double atol)
{
    const Tensor left = cast(ours, dtypeOf<T>);
    const Tensor right = cast(theirs, dtypeOf<T>);
    Gaps gaps;
    for (int64_t index = 0; index < left.size(); ++index) {
        const T a = left.elements<T>()[index];
        const T b = right.elements<T>()[index];
        if (a == b || (a != a && b != b))
            continue;
        if constexpr (std::is_same_v<T, std::string>) {
            gaps.add(index, 1);
        } else if constexpr (std::is_integral_v<T>) {
            gaps.add(index, std::abs(static_cast<double>(a) - static_cast<double>(b)));
        } else if (const double gap = std::abs(a - b); !std::isfinite(gap) || gap > atol + rtol * std::abs(b)) {
            gaps.add(index, gap);
        }
    }
    return gaps;
}

Gaps gapsOf(const Tensor& ours, const Tensor& theirs, double rtol, double atol)
{
    if (ours.dtype() == DType::String)
        return gapsAs<std::string>(ours, theirs, rtol, atol);
    if (isComplex(ours.dtype()) || isComplex(theirs.dtype()))
        return gapsAs<Complex128>(ours, theirs, rtol, atol);
    if (isFloat(ours.dtype()) || isFloat(theirs.dtype()))
        return gapsAs<double>(ours, theirs, rtol, atol);
    return gapsAs<int64_t>(ours, theirs, rtol, atol);
}

} // namespace

std::optional<Difference> differenceOf(const Tensor& ours, const Tensor& theirs, double rtol, double atol)
{
    if (ours.isIdenticalTo(theirs))
        return std::nullopt;
    Difference difference{.largestGap = std::numeric_limits<double>::infinity(), .ours = ours, .theirs = theirs};
    if (ours.shape() != theirs.shape() || isNumeric(ours.dtype()) != isNumeric(theirs.dtype())) {
        difference.detail =
            fmt::format("{} {} against {} {}", ours.dtype(), ours.shape(), theirs.dtype(), theirs.shape());
        return difference;
    }
    const Gaps gaps = gapsOf(ours, theirs, rtol, atol);
    if (gaps.count == 0)
        return std::nullopt;
    difference.largestGap = gaps.largest;
    difference.detail = fmt::format("{} against {}", elementText(ours, gaps.worst), elementText(theirs, gaps.worst));
    if (ours.rank() > 0)
        difference.detail = fmt::format("{} of {} differ; most at {}, {}", gaps.count, ours.size(),
                                        indexText(ours.shape(), gaps.worst), difference.detail);
    return difference;
}

} // namespace gs
