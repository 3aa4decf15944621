// Ops that pass elements on: chosen, clipped or checked.

#include "engine/ops/math/broadcasting.h"
#include "engine/ops/math/elementwise.h"

namespace gs {
namespace {

constexpr double costOfElement = 0.3;

/// Reads an operand along a run, with its step known at compile time.
template <class T, class Use>
void withReader(const T* data, int64_t step, Use use)
{
    if (step)
        use([data](int64_t at) -> const T& { return data[at]; });
    else
        use([value = *data](int64_t) { return value; });
}

template <class T>
void selectRun(const uint8_t* condition, const T* yes, int64_t yesStep, const T* no, int64_t noStep, T* result,
               int64_t count)
{
    withReader(yes, yesStep, [=](auto readYes) {
        withReader(no, noStep, [=](auto readNo) {
            GS_INDEPENDENT
            for (int64_t at = 0; at < count; ++at) {
                const T first = readYes(at);
                const T second = readNo(at);
                result[at] = condition[at] ? first : second;
            }
        });
    });
}

template <class T>
void selectElements(const Broadcast<3>& walk, Call& call)
{
    const auto* condition = reinterpret_cast<const uint8_t*>(call.in(0).data<bool>());
    const std::array sources{call.in(1).elements<T>(), call.in(2).elements<T>()};
    T* result = call.out().mutableElements<T>();
    auto run = selectRun<T>;
    if constexpr (std::is_integral_v<T>)
        run = vectorised<selectRun<T>>();
    walk.forEachRun(costOfElement, [&](const auto& offsets, int64_t at, int64_t count) {
        if (walk.step(0))
            return run(condition + offsets[0], sources[0] + offsets[1], walk.step(1), sources[1] + offsets[2],
                       walk.step(2), result + at, count);
        const int chosen = condition[offsets[0]] ? 1 : 2;
        const T* source = sources[chosen - 1] + offsets[chosen];
        if (walk.step(chosen))
            std::copy_n(source, count, result + at);
        else
            std::fill_n(result + at, count, *source);
    });
}

void select(Call& call, const Shape& condition, const Shape& shape)
{
    const Tensor& yes = call.in(1);
    const Tensor& no = call.in(2);
    require(yes.dtype() == no.dtype(), "cannot select between {} and {}", yes.dtype(), no.dtype());
    if (condition.isScalar() && yes.shape() == no.shape()) {
        call.out() = call.in(0).item<bool>() ? yes : no;
    } else if (call.allocate(0, yes.dtype(), shape).size() > 0) {
        const Broadcast<3> walk(shape, {&condition, &yes.shape(), &no.shape()});
        dispatchBySize(yes.dtype(), [&]<class T>() { selectElements<T>(walk, call); });
    }
}

/// The condition is a scalar, picks rows, or has the operands' shape.
Shape selectShape(const Shape& condition, const Shape& yes, const Shape& no)
{
    const Shape shape = merge(yes, no);
    if (condition.rank() == 1 && !shape.isScalar())
        return shape.with(0, mergeDims(shape[0], condition[0]));
    return condition.rank() > 0 ? merge(shape, condition) : shape;
}

void selectV1(Call& call)
{
    Shape condition = call.in(0).shape();
    const Shape shape = selectShape(condition, call.in(1).shape(), call.in(2).shape());
    while (!condition.isScalar() && condition.rank() < shape.rank())
        condition.append(1);
    select(call, condition, shape);
}

Shape broadcastOfThree(const Shape& a, const Shape& b, const Shape& c)
{
    return broadcast(a, broadcast(b, c));
}

void selectV2(Call& call)
{
    select(call, call.in(0).shape(), broadcastOfThree(call.in(0).shape(), call.in(1).shape(), call.in(2).shape()));
}

template <Shape (*combine)(const Shape&, const Shape&, const Shape&)>
void shapeOfThree(Inference& inference)
{
    inference.set(0, combine(inference.shape(0), inference.shape(1), inference.shape(2)));
}

template <class T>
void clipRun(const T* x, const T* low, int64_t lowStep, const T* high, int64_t highStep, T* result, int64_t count)
{
    withReader(low, lowStep, [=](auto readLow) {
        withReader(high, highStep, [=](auto readHigh) {
            GS_INDEPENDENT
            for (int64_t at = 0; at < count; ++at)
                result[at] = larger(smaller(x[at], readHigh(at)), readLow(at));
        });
    });
}

template <class T>
void clip(Call& call)
{
    const Shape shape = call.in(0).shape();
    const auto stepOf = [&](const Tensor& bound) {
        require(bound.rank() == 0 || bound.shape() == shape, "a bound must be a scalar or have the shape {}, not {}",
                shape, bound.shape());
        return int64_t{bound.rank() > 0};
    };
    const int64_t lowStep = stepOf(call.in(1));
    const int64_t highStep = stepOf(call.in(2));
    const T* x = call.in(0).data<T>();
    const T* low = call.in(1).data<T>();
    const T* high = call.in(2).data<T>();
    T* result = reuseOrAllocate(call, 1, dtypeOf<T>, shape).template mutableData<T>();
    parallelFor(shape.size(), costOfElement, [&](int64_t at, int64_t end) {
        vectorised<clipRun<T>>()(x + at, low + at * lowStep, lowStep, high + at * highStep, highStep, result + at,
                                 end - at);
    });
}

Kernel clipByValue(const Node& node)
{
    return kernelFor<Join<Floats, Indices>>(node, []<class T>() { return clip<T>; });
}

template <class T>
void checkNumerics(const Tensor& tensor, const std::string& message)
{
    const auto values = tensor.values<T>();
    const auto isFinite = [](T x) { return std::isfinite(x); };
    const auto found = std::ranges::find_if_not(values, isFinite);
    if (found == values.end())
        return;
    const bool hasNan = std::ranges::any_of(values, [](T x) { return std::isnan(x); });
    const bool hasInf = std::ranges::any_of(values, [](T x) { return std::isinf(x); });
    const char* kinds = hasNan && hasInf ? "Inf and NaN" : hasNan ? "NaN" : "Inf";
    throw Error(
        fmt::format("{}: the tensor has {} values, the first at flat index {}", message, kinds, found - values.begin()),
        "Break on NaN or Inf to find the op that makes them.");
}

Kernel checkNumericsKernel(const Node& node)
{
    return kernelFor<Floats>(node, [&]<class T>() {
        return [message = node.attr<std::string>("message")](Call& call) {
            checkNumerics<T>(call.in(0), message);
            call.out() = call.in(0);
        };
    });
}

} // namespace

void addSelectionOps(OpRegistry& ops)
{
    ops.add({
        {"Select", always(selectV1), shapeOfThree<selectShape>},
        {"SelectV2", always(selectV2), shapeOfThree<broadcastOfThree>},
        {"ClipByValue", clipByValue, shapeOfInput()},
        {"CheckNumerics", checkNumericsKernel, shapeOfInput()},
    });
    ops.alias("CheckNumerics", {"CheckNumericsV2"});
}

} // namespace gs
