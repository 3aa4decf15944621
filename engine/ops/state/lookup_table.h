#pragma once

#include "engine/ops/resources.h"

#include <unordered_map>

namespace gs {

/// A lookup table of any kind. A method that throws has changed nothing.
class LookupTable final : public CopyableResource<LookupTable> {
public:
    struct Options {
        std::string name;
        DType keyType = DType::Invalid;
        DType valueType = DType::Invalid;
        Shape keyShape;
        Shape valueShape;
        bool isMutable = false;
        /// A dense table's marks for empty and deleted buckets, which its checkpoints hold among the keys.
        std::vector<Tensor> reservedKeys;
    };

    explicit LookupTable(Options options);

    const Options& options() const { return m_options; }
    int64_t size() const { return std::ssize(m_rows); }

    /// `fallback` is one value, or one for each key.
    Tensor find(const Tensor& keys, const Tensor& fallback) const;
    void insert(const Tensor& keys, const Tensor& values);
    void remove(const Tensor& keys);
    /// A table that is not mutable can be given its contents once, and after that only the same again.
    void replace(const Tensor& keys, const Tensor& values);
    /// The keys and the values, oldest first.
    std::pair<Tensor, Tensor> contents() const;

    std::string describe() const override;
    void forEachTensor(const std::function<void(const Tensor&)>& visit) const override;

private:
    struct KeyHash : std::hash<std::string_view> {
        using is_transparent = void;
    };

    /// The shape of a batch of keys, without that of one key.
    Shape batchOf(const Tensor& keys) const;
    std::string_view keyAt(const Tensor& keys, int64_t index) const;
    bool isReserved(std::string_view key) const;
    int64_t rowFor(std::string_view key);
    void store(const Tensor& keys, const Tensor& values, int64_t count);

    Options m_options;
    std::unordered_map<std::string, int64_t, KeyHash, std::equal_to<>> m_rows;
    Tensor m_values; ///< A row for each key, and spare ones.
    std::vector<int64_t> m_freeRows;
    bool m_isReady;
};

} // namespace gs
