#include "engine/ops/state/lookup_table.h"

#include "engine/ops/array/rows.h"
#include "engine/tensor/text.h"
#include "engine/tensor/view.h"

#include <cstring>

namespace gs {

LookupTable::LookupTable(Options options)
    : m_options(std::move(options))
    , m_values(Tensor::zeros(m_options.valueType, Shape{1} + m_options.valueShape))
    , m_isReady(m_options.isMutable)
{
    const bool hasTextKeys = m_options.keyType == DType::String && m_options.keyShape.size() == 1;
    require(hasTextKeys || (isNumeric(m_options.keyType) && m_options.keyShape.size() > 0),
            "a table cannot have keys of {} {}", m_options.keyType, m_options.keyShape);
    for (const Tensor& key : m_options.reservedKeys)
        merge(batchOf(key), {});
}

Shape LookupTable::batchOf(const Tensor& keys) const
{
    const int batchRank = keys.rank() - m_options.keyShape.rank();
    require(keys.dtype() == m_options.keyType && batchRank >= 0 && keys.shape().slice(batchRank) == m_options.keyShape,
            "the table's keys are {} {}, but got {} {}", m_options.keyType, m_options.keyShape, keys.dtype(),
            keys.shape());
    return keys.shape().slice(0, batchRank);
}

std::string_view LookupTable::keyAt(const Tensor& keys, int64_t index) const
{
    if (keys.dtype() == DType::String)
        return keys.data<std::string>()[index];
    const size_t bytes = m_options.keyShape.size() * elementSize(keys.dtype());
    return {keys.elements<char>() + index * bytes, bytes};
}

bool LookupTable::isReserved(std::string_view key) const
{
    return std::ranges::any_of(m_options.reservedKeys, [&](const Tensor& mark) { return keyAt(mark, 0) == key; });
}

Tensor LookupTable::find(const Tensor& keys, const Tensor& fallback) const
{
    if (!m_isReady)
        throw Error(fmt::format("the table {} has not been initialised", m_options.name),
                    "Run its initializer first (--init OP), which is often called init_all_tables.");
    const Shape batch = batchOf(keys);
    const int64_t width = m_options.valueShape.size();
    Tensor result = repeated(fallback, batch + m_options.valueShape);
    for (int64_t index = 0, count = batch.size(); index < count; ++index) {
        if (const auto found = m_rows.find(keyAt(keys, index)); found != m_rows.end())
            copyElements(result, index * width, m_values, found->second * width, width);
    }
    return result;
}

int64_t LookupTable::rowFor(std::string_view key)
{
    const auto [entry, isNew] = m_rows.try_emplace(std::string(key), size());
    if (isNew && !m_freeRows.empty()) {
        entry->second = m_freeRows.back();
        m_freeRows.pop_back();
    }
    if (entry->second == m_values.dim(0))
        m_values = joined(m_values, m_values);
    return entry->second;
}

void LookupTable::store(const Tensor& keys, const Tensor& values, int64_t count)
{
    const int64_t width = m_options.valueShape.size();
    require(values.dtype() == m_options.valueType && values.size() == count * width,
            "{} keys need values of {} {}, but got {} {}", count, m_options.valueType,
            Shape{count} + m_options.valueShape, values.dtype(), values.shape());
    for (int64_t index = 0; index < count; ++index) {
        if (isReserved(keyAt(keys, index)))
            continue;
        const int64_t known = size();
        const int64_t row = rowFor(keyAt(keys, index));
        if (!m_options.isMutable && size() == known && !m_values.row(row).isIdenticalTo(values.window(index, {})))
            fail("the key {} has two values, {} and {}", elementText(keys, index), elementText(m_values, row),
                 elementText(values, index));
        copyElements(m_values, row * width, values, index * width, width);
    }
}

void LookupTable::insert(const Tensor& keys, const Tensor& values)
{
    require(m_options.isMutable, "the table {} cannot be changed", m_options.name);
    const int64_t count = batchOf(keys).size();
    for (int64_t index = 0; index < count; ++index)
        require(!isReserved(keyAt(keys, index)), "key number {} is the table's empty_key or deleted_key", index);
    store(keys, values, count);
}

void LookupTable::remove(const Tensor& keys)
{
    require(m_options.isMutable, "the table {} cannot be changed", m_options.name);
    for (int64_t index = 0, count = batchOf(keys).size(); index < count; ++index) {
        if (const auto found = m_rows.find(keyAt(keys, index)); found != m_rows.end()) {
            m_freeRows.push_back(found->second);
            m_rows.erase(found);
        }
    }
}

void LookupTable::replace(const Tensor& keys, const Tensor& values)
{
    LookupTable fresh(m_options);
    fresh.store(keys, values, batchOf(keys).size());
    fresh.m_isReady = true;
    if (m_isReady && !m_options.isMutable)
        require(fresh.m_rows == m_rows && fresh.contents().second.isIdenticalTo(contents().second),
                "the table {} has already been initialised, with other contents", m_options.name);
    *this = std::move(fresh);
}

std::pair<Tensor, Tensor> LookupTable::contents() const
{
    std::map<int64_t, std::string_view> byRow;
    for (const auto& [key, row] : m_rows)
        byRow[row] = key;
    Tensor keys(m_options.keyType, Shape{size()} + m_options.keyShape);
    std::vector<int64_t> rows;
    for (const auto& [row, key] : byRow) {
        if (keys.dtype() == DType::String)
            keys.mutableData<std::string>()[rows.size()] = key;
        else
            std::memcpy(keys.mutableBytes() + rows.size() * key.size(), key.data(), key.size());
        rows.push_back(row);
    }
    return {keys, slicesAt(m_values, 0, rows)};
}

std::string LookupTable::describe() const
{
    return fmt::format("table {} of {} entries, {} to {}", m_options.name, size(), m_options.keyType,
                       m_options.valueType);
}

void LookupTable::forEachTensor(const std::function<void(const Tensor&)>& visit) const
{
    visit(m_values);
}

} // namespace gs
