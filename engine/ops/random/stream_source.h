#pragma once

#include "engine/ops/random/philox.h"
#include "engine/ops/registry.h"

namespace gs {

/// Where a node's stream comes from: a seed, a key and counter, a generator, or the run itself.
class StreamSource {
public:
    explicit StreamSource(const Node& node);

    /// Sets output 0 to what `make` draws from this execution's stream. A generator then moves on by room for
    /// `reserved` values, or else for those of the output. With `reserved`, so does an op with seeds of its own.
    void draw(const Call& call, const std::function<Tensor(const Philox&)>& make,
              std::optional<int64_t> reserved = {}) const;

private:
    Philox streamIn(const Call& call, std::optional<int64_t> reserved) const;

    int m_seedInput;
    int m_keyInput;
    int m_algorithmInput;
    bool m_usesGenerator;
    uint64_t m_seed;
    uint64_t m_seed2;
};

} // namespace gs
