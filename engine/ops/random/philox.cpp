#include "engine/ops/random/philox.h"

#include "engine/tensor/cast.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/parallel.h"

#include <Random123/philox.h>

#include <bit>
#include <numbers>

namespace gs {
namespace {

template <class T>
constexpr int wordsIn = sizeof(T) / sizeof(uint32_t);

uint64_t joinWords(uint32_t low, uint32_t high)
{
    return uint64_t{high} << 32 | low;
}

/// Random bits become the fraction of a number in [1, 2).
template <class T>
T uniformFrom(const uint32_t* words)
{
    if constexpr (std::is_same_v<T, float>)
        return std::bit_cast<float>(0x3f800000 | (words[0] & 0x7fffff)) - 1;
    else
        return std::bit_cast<double>(joinWords(words[1], 0x3ff00000 | (words[0] & 0xfffff))) - 1;
}

template <class T>
std::array<T, 2> boxMuller(const uint32_t* words)
{
    const T radius = std::sqrt(-2 * std::log(std::max(uniformFrom<T>(words), T(1e-7))));
    const auto angle = static_cast<T>(2 * std::numbers::pi * uniformFrom<T>(words + wordsIn<T>));
    return {std::sin(angle) * radius, std::cos(angle) * radius};
}

/// Fills a tensor from groups of values, each of which depends only on its number.
template <class T, class MakeGroup>
Tensor fromGroups(DType dtype, const Shape& shape, double cost, MakeGroup makeGroup)
{
    constexpr int64_t width = Group<T>().size();
    Tensor result(dtype, shape);
    T* values = result.mutableElements<T>();
    const int64_t whole = result.size() / width;
    parallelFor(whole, cost, [&](int64_t first, int64_t last) {
        for (int64_t group = first; group < last; ++group)
            std::ranges::copy(makeGroup(group), values + group * width);
    });
    if (const int64_t rest = result.size() % width)
        std::copy_n(makeGroup(whole).begin(), rest, values + whole * width);
    return result;
}

/// Halves are drawn as float32 and rounded.
template <class Draw>
Tensor floatsOf(DType dtype, Draw draw)
{
    if (!isFloat(dtype))
        failOnDType(dtype);
    return cast(dispatch<Floats>(dtype == DType::Float64 ? dtype : DType::Float32, draw), dtype);
}

} // namespace

Philox Philox::fromSeeds(uint64_t first, uint64_t second)
{
    const Block mixed = Philox{joinWords(0x3ec8f720, 0x02461e29), first, second}.block(0);
    return {joinWords(mixed[0], mixed[1]), 0, joinWords(mixed[2], mixed[3])};
}

Philox::Block Philox::block(uint64_t index) const
{
    const auto low = [](uint64_t pair) { return static_cast<uint32_t>(pair); };
    const auto high = [](uint64_t pair) { return static_cast<uint32_t>(pair >> 32); };
    const Philox at = skipped(index);
    const auto words =
        r123::Philox4x32()({{low(at.counterLow), high(at.counterLow), low(at.counterHigh), high(at.counterHigh)}},
                           {{low(key), high(key)}});
    return {words[0], words[1], words[2], words[3]};
}

Philox Philox::skipped(uint64_t blocks) const
{
    const uint64_t low = counterLow + blocks;
    return {key, low, counterHigh + (low < blocks)};
}

double RandomWords::uniform()
{
    const uint32_t words[] = {(*this)(), (*this)()};
    return uniformFrom<double>(words);
}

float RandomWords::uniformFloat()
{
    const uint32_t word = (*this)();
    return uniformFrom<float>(&word);
}

void RandomWords::shuffle(std::span<int64_t> values)
{
    for (size_t at = 0; at + 1 < values.size(); ++at)
        std::swap(values[at], values[at + (*this)() % (values.size() - at)]);
}

template <class T>
Group<T> uniformGroup(const Philox::Block& words)
{
    Group<T> values;
    for (size_t at = 0; at < values.size(); ++at)
        values[at] = uniformFrom<T>(&words[at * wordsIn<T>]);
    return values;
}

template <class T>
Group<T> normalGroup(const Philox::Block& words)
{
    Group<T> values;
    for (size_t at = 0; at < values.size(); at += 2)
        std::ranges::copy(boxMuller<T>(&words[at * wordsIn<T>]), &values[at]);
    return values;
}

template Group<float> uniformGroup(const Philox::Block&);
template Group<double> uniformGroup(const Philox::Block&);
template Group<float> normalGroup(const Philox::Block&);
template Group<double> normalGroup(const Philox::Block&);

Tensor uniformFloats(const Philox& stream, DType dtype, const Shape& shape)
{
    // A half's shorter fraction takes the lowest bits.
    const int shift = dtype == DType::Half ? 13 : dtype == DType::BFloat16 ? 16 : 0;
    return floatsOf(dtype, [&]<class T>() {
        return fromGroups<T>(dtypeOf<T>, shape, 12, [&](int64_t group) {
            Philox::Block words = stream.block(group);
            for (uint32_t& word : words)
                word <<= shift;
            return uniformGroup<T>(words);
        });
    });
}

Tensor normalFloats(const Philox& stream, DType dtype, const Shape& shape)
{
    return floatsOf(dtype, [&]<class T>() {
        return fromGroups<T>(dtypeOf<T>, shape, 60, [&](int64_t group) { return normalGroup<T>(stream.block(group)); });
    });
}

Tensor truncatedNormalFloats(const Philox& stream, DType dtype, const Shape& shape)
{
    constexpr int blocksPerValue = 64;
    return floatsOf(dtype, [&]<class T>() {
        return fromGroups<T>(dtypeOf<T>, shape, 80, [&](int64_t group) {
            Group<T> values;
            RandomWords source(stream.skipped(group * values.size() * blocksPerValue));
            for (size_t found = 0; found < values.size();) {
                std::array<uint32_t, 2 * wordsIn<T>> words;
                std::ranges::generate(words, std::ref(source));
                for (const T value : boxMuller<T>(words.data())) {
                    if (std::abs(value) < 2 && found < values.size())
                        values[found++] = value;
                }
            }
            return values;
        });
    });
}

Tensor uniformBits(const Philox& stream, DType dtype, const Shape& shape)
{
    return dispatch<Join<Indices, Types<uint32_t, uint64_t>>>(dtype, [&]<class T>() {
        return fromGroups<T>(dtype, shape, 12,
                             [&](int64_t group) { return std::bit_cast<Group<T>>(stream.block(group)); });
    });
}

} // namespace gs
