#pragma once

#include "engine/tensor/tensor.h"

#include <array>

namespace gs {

/// TensorFlow's stream of random words: Philox4x32-10, four words to each value of the counter.
struct Philox {
    using Block = std::array<uint32_t, 4>;

    /// The stream of a stateless op with these two seeds.
    static Philox fromSeeds(uint64_t first, uint64_t second);

    Block block(uint64_t index) const;
    Philox skipped(uint64_t blocks) const;

    uint64_t key = 0;
    uint64_t counterLow = 0;
    uint64_t counterHigh = 0;
};

/// The floats, or the doubles, that one block gives.
template <class T>
using Group = std::array<T, sizeof(Philox::Block) / sizeof(T)>;

template <class T>
Group<T> uniformGroup(const Philox::Block& words);
template <class T>
Group<T> normalGroup(const Philox::Block& words);

/// A stream's words one at a time.
class RandomWords {
public:
    explicit RandomWords(const Philox& stream)
        : m_stream(stream)
    {
    }

    uint32_t operator()()
    {
        if (m_taken % 4 == 0)
            m_block = m_stream.block(m_taken / 4);
        return m_block[m_taken++ % 4];
    }
    /// In [0, 1).
    double uniform();
    float uniformFloat();

    /// The next four words.
    Philox::Block block() { return {(*this)(), (*this)(), (*this)(), (*this)()}; }

    void shuffle(std::span<int64_t> values);

private:
    Philox m_stream;
    Philox::Block m_block{};
    uint64_t m_taken = 0;
};

// Each gives TensorFlow's own numbers for the stream, on any number of threads.
Tensor uniformFloats(const Philox& stream, DType dtype, const Shape& shape);
Tensor normalFloats(const Philox& stream, DType dtype, const Shape& shape);
/// Normal, within two deviations.
Tensor truncatedNormalFloats(const Philox& stream, DType dtype, const Shape& shape);
/// Over the whole range of a 32-bit or 64-bit integer dtype.
Tensor uniformBits(const Philox& stream, DType dtype, const Shape& shape);

} // namespace gs
