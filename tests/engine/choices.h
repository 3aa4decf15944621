#pragma once

#include <cstdint>
#include <random>
#include <string>

namespace gs {

/// Decisions read from bytes, which come from a seed or from a fuzzer. Past their end each is 0.
class Choices {
public:
    explicit Choices(std::string bytes)
        : m_bytes(std::move(bytes))
    {
    }
    explicit Choices(std::mt19937& random)
        : m_bytes(96, '\0')
    {
        for (char& byte : m_bytes)
            byte = static_cast<char>(random());
    }

    size_t below(size_t count)
    {
        size_t number = 0;
        for (size_t rest = count - 1; rest > 0 && m_used < m_bytes.size(); rest >>= 8)
            number = number << 8 | static_cast<uint8_t>(m_bytes[m_used++]);
        return number % count;
    }

    auto among(const auto& items) { return items[below(std::size(items))]; }

    /// Of the kind that sizes, indices and axes go wrong at.
    int64_t oddNumber()
    {
        constexpr int64_t small[] = {0, 1, -1, 2, -2, 3, 7, -7, 9, 40, 255, -1000};
        constexpr int64_t large[] = {INT32_MIN,        INT32_MAX, int64_t{1} << 32, int64_t{1} << 40,
                                     int64_t{1} << 62, INT64_MAX, INT64_MIN};
        return below(3) < 2 ? among(small) : among(large);
    }

private:
    std::string m_bytes;
    size_t m_used = 0;
};

} // namespace gs
