#include "engine/ops/math/elementwise.h"

#include "engine/ops/math/broadcasting.h"
#include "engine/ops/math/casting.h"

namespace gs {
namespace {

/// Up to here no op is worth a thread.
constexpr int64_t fewElements = 1024;
constexpr int64_t tileBytes = 4096;

template <class Run>
double nanoseconds(const Loop<Run>& loop)
{
    constexpr double tenth = 0.1;
    return tenth * static_cast<double>(loop.cost) * static_cast<double>(elementSize(loop.input)) / sizeof(float);
}

template <class Run>
void expectInput(const Loop<Run>& loop, const Tensor& input)
{
    require(input.dtype() == loop.input, "expected a tensor of {}, but got {}", loop.input, input.dtype());
}

Kernel withQuickerPath(const UnaryLoop&, DType, Kernel kernel)
{
    return kernel;
}

/// Large operands of a narrow dtype are widened a tile at a time, which saves three passes over memory.
Kernel withQuickerPath(const BinaryLoop& loop, DType dtype, Kernel kernel)
{
    const std::optional<UnaryLoop> widen = castLoop(dtype, loop.input);
    const std::optional<UnaryLoop> narrow = castLoop(loop.output, dtype);
    if (dtype == loop.input || loop.output != loop.input || !widen || !narrow)
        return kernel;
    return [=](Call& call) {
        const Tensor& x = call.in(0);
        const Tensor& y = call.in(1);
        if (x.size() <= fewElements || x.shape() != y.shape() || x.dtype() != dtype || y.dtype() != dtype)
            return kernel(call);
        std::byte* result = call.allocate(0, dtype, x.shape()).mutableBytes();
        const size_t width = elementSize(dtype);
        const auto step = static_cast<int64_t>(tileBytes / elementSize(loop.input));
        parallelFor(x.size(), nanoseconds(loop), [&](int64_t begin, int64_t end) {
            alignas(64) std::byte first[tileBytes];
            alignas(64) std::byte second[tileBytes];
            for (int64_t at = begin; at < end; at += step) {
                const int64_t count = std::min(step, end - at);
                widen->run(x.bytes() + at * width, first, count, 0);
                widen->run(y.bytes() + at * width, second, count, 0);
                loop.run(first, second, first, count, Repeated::Neither, loop.parameter);
                narrow->run(first, result + at * width, count, 0);
            }
        });
    };
}

template <class Run, class Make>
KernelFactory factoryOf(std::vector<Loop<Run>> loops, Parameter parameter, Make make)
{
    return [loops = std::move(loops), parameter, make](const Node& node) {
        const auto find = [&](DType dtype) { return std::ranges::find(loops, dtype, &Loop<Run>::input); };
        const DType dtype = node.attrOr("T", loops.front().input);
        Loop<Run> loop = *find(widenUntil(dtype, [&](DType wide) { return find(wide) != loops.end(); }));
        loop.parameter = parameter ? parameter(node) : 0;
        Kernel kernel = widened(node, dtype, loop.input, make(loop));
        return node.outputTypes[0] == dtype ? withQuickerPath(loop, dtype, std::move(kernel)) : kernel;
    };
}

[[gnu::noinline]] void applyUnary(const UnaryLoop& loop, Call& call)
{
    expectInput(loop, call.in(0));
    const std::byte* x = call.in(0).bytes();
    runLoop(loop, x, reuseOrAllocate(call, 1, loop.output, call.in(0).shape()));
}

/// A binary op's loop, with its data.
struct BinaryWork {
    void run(int64_t xAt, int64_t yAt, int64_t resultAt, int64_t count, Repeated repeated) const
    {
        const size_t width = elementSize(loop.input);
        loop.run(x + xAt * width, y + yAt * width, result + resultAt * elementSize(loop.output), count, repeated,
                 loop.parameter);
    }

    const BinaryLoop& loop;
    const std::byte* x;
    const std::byte* y;
    std::byte* result;
};

template <class T>
void repeatEach(const T* values, int64_t count, int64_t copies, T* tile)
{
    for (int64_t copy = 0; copy < copies; ++copy) {
        for (int64_t at = 0; at < count; ++at)
            tile[at * copies + copy] = values[at];
    }
}

/// For short runs, where one operand is whole and the other is one row, such as a bias, or one column. That other is
/// written out for many rows at a time, so that the loop's runs are long.
void applyInTiles(const BinaryWork& work, int operand, bool isRow, int64_t rows, int64_t length)
{
    const size_t width = elementSize(work.loop.input);
    const auto rowsOfTile = static_cast<int64_t>(tileBytes / (length * width));
    const std::byte* small = operand ? work.y : work.x;
    parallelFor(rows, nanoseconds(work.loop) * length, [&](int64_t begin, int64_t end) {
        alignas(64) std::byte tile[tileBytes];
        BinaryWork tiled = work;
        (operand ? tiled.y : tiled.x) = tile;
        for (int64_t row = 0; isRow && row < rowsOfTile; ++row)
            std::memcpy(tile + row * length * width, small, length * width);
        for (int64_t row = begin; row < end; row += rowsOfTile) {
            const int64_t count = std::min(rowsOfTile, end - row);
            if (!isRow)
                repeatEach(reinterpret_cast<const uint32_t*>(small) + row, count, length,
                           reinterpret_cast<uint32_t*>(tile));
            tiled.run(operand ? row * length : 0, operand ? 0 : row * length, row * length, count * length,
                      Repeated::Neither);
        }
    });
}

[[gnu::noinline]] void applyToInputs(const BinaryLoop& loop, Call& call, Pairing pairing)
{
    const Tensor& x = call.in(0);
    const Tensor& y = call.in(1);
    if (x.size() <= fewElements && x.dtype() == loop.input && y.dtype() == loop.input && x.shape() == y.shape()) {
        const std::byte* first = x.bytes();
        const std::byte* second = y.bytes();
        Tensor& output = reuseOrAllocate(call, 2, loop.output, x.shape());
        return loop.run(first, second, output.mutableBytes(), output.size(), Repeated::Neither, loop.parameter);
    }
    require(pairing == Pairing::Broadcast || x.shape() == y.shape(), "shapes {} and {} must be equal", x.shape(),
            y.shape());
    applyBinary(loop, call, Shape(x.shape()), Shape(y.shape()));
}

/// The tensor holds its elements itself, and has that dtype and the shape of `model`, which is a scalar or a vector.
bool isTinyLike(const Tensor& tensor, DType dtype, const Tensor& model)
{
    return !tensor.buffer() && tensor.dtype() == dtype && tensor.size() == model.size() && tensor.rank() == model.rank()
        && model.rank() <= 1;
}

// In a loop, the output is usually left from last time. These paths then need no stack frame.

Kernel makeUnary(const UnaryLoop& loop)
{
    return [loop](Call& call) {
        const Tensor& x = call.in(0);
        Tensor& output = call.out();
        if (isTinyLike(x, loop.input, x) && isTinyLike(output, loop.output, x)) [[likely]]
            loop.run(x.bytes(), output.mutableBytes(), x.size(), loop.parameter);
        else
            applyUnary(loop, call);
    };
}

Kernel makeBinary(const BinaryLoop& loop, Pairing pairing)
{
    return [loop, pairing](Call& call) {
        const Tensor& x = call.in(0);
        const Tensor& y = call.in(1);
        Tensor& output = call.out();
        if (isTinyLike(x, loop.input, x) && isTinyLike(y, loop.input, x) && isTinyLike(output, loop.output, x))
            [[likely]]
            loop.run(x.bytes(), y.bytes(), output.mutableBytes(), x.size(), Repeated::Neither, loop.parameter);
        else
            applyToInputs(loop, call, pairing);
    };
}

} // namespace

Tensor& reuseOrAllocate(Call& call, int candidates, DType dtype, const Shape& shape)
{
    for (int input = 0; input < candidates; ++input) {
        if (call.mayOverwrite(input) && call.in(input).dtype() == dtype && call.in(input).shape() == shape)
            return call.out() = call.take(input);
    }
    return call.allocate(0, dtype, shape);
}

void runLoop(const UnaryLoop& loop, const std::byte* input, Tensor& output)
{
    std::byte* result = output.mutableBytes();
    if (output.size() <= fewElements)
        return loop.run(input, result, output.size(), loop.parameter);
    parallelFor(output.size(), nanoseconds(loop), [&](int64_t begin, int64_t end) {
        loop.run(input + begin * elementSize(loop.input), result + begin * elementSize(loop.output), end - begin,
                 loop.parameter);
    });
}

void applyBinary(const BinaryLoop& loop, Call& call, const Shape& first, const Shape& second)
{
    expectInput(loop, call.in(0));
    expectInput(loop, call.in(1));
    const int64_t firstSize = call.in(0).size();
    const int64_t secondSize = call.in(1).size();
    BinaryWork work{loop, call.in(0).bytes(), call.in(1).bytes(), nullptr};
    Tensor& output =
        reuseOrAllocate(call, 2, loop.output, second.isScalar() || first == second ? first : broadcast(first, second));
    work.result = output.mutableBytes();
    const int64_t size = output.size();
    if (size == 0)
        return;
    if (size <= fewElements && (firstSize == size || firstSize == 1) && (secondSize == size || secondSize == 1))
        return work.run(0, 0, 0, size,
                        firstSize < size        ? Repeated::First
                            : secondSize < size ? Repeated::Second
                                                : Repeated::Neither);

    const Broadcast<2> walk(output.shape(), {&first, &second});
    const Repeated repeated = !walk.step(0) ? Repeated::First : !walk.step(1) ? Repeated::Second : Repeated::Neither;
    const int64_t length = walk.runLength();
    const auto width = static_cast<int64_t>(elementSize(loop.input));
    if (std::max(firstSize, secondSize) == size && size * width >= 4 * tileBytes && isPlain(loop.input)) {
        constexpr int64_t shortRun = 8;
        const int64_t smallSize = std::min(firstSize, secondSize);
        const bool isRow = repeated == Repeated::Neither && smallSize == length && 4 * length * width <= tileBytes;
        const bool isColumn = repeated != Repeated::Neither && smallSize * length == size && length < shortRun;
        if (isRow || (isColumn && width == sizeof(uint32_t)))
            return applyInTiles(work, firstSize == size ? 1 : 0, isRow, size / length, length);
    }
    walk.forEachRun(nanoseconds(loop), [&](const auto& offsets, int64_t at, int64_t count) {
        work.run(offsets[0], offsets[1], at, count, repeated);
    });
}

KernelFactory unaryKernel(std::vector<UnaryLoop> loops, Parameter parameter)
{
    return factoryOf(std::move(loops), parameter, makeUnary);
}

KernelFactory binaryKernel(std::vector<BinaryLoop> loops, Parameter parameter, Pairing pairing)
{
    return factoryOf(std::move(loops), parameter, [=](const BinaryLoop& loop) { return makeBinary(loop, pairing); });
}

void mergedShapes(Inference& inference)
{
    Shape shape = Shape::unknown();
    for (int input = 0; input < inference.inputCount(); ++input)
        shape = merge(shape, inference.shape(input));
    inference.set(0, shape);
}

} // namespace gs
