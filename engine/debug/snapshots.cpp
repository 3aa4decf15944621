#include "engine/debug/snapshots.h"

#include "engine/ops/state/chunked.h"

namespace gs {
namespace {

constexpr size_t mostPoints = 8192;

size_t bytesOf(const Tensor& tensor)
{
    size_t bytes = tensor.buffer()->bytes() + sizeof(Buffer);
    if (tensor.dtype() == DType::String) {
        for (const std::string& text : tensor.values<std::string>())
            bytes += text.size();
    }
    return bytes;
}

} // namespace

Snapshots::Snapshots(Point first, size_t budget)
    : m_budget(budget)
{
    account(m_points[0] = std::move(first), 1);
    m_bytes = 0;
}

const Point& Snapshots::nearest(int64_t step) const
{
    return std::prev(m_points.upper_bound(std::max<int64_t>(step, 0)))->second;
}

void Snapshots::account(const Point& point, int change)
{
    const auto adjust = [&](size_t bytes) {
        m_bytes = change > 0 ? m_bytes + bytes : m_bytes - std::min(bytes, m_bytes);
    };
    // What a part holds is counted only with its first holder, so a point costs what changed since the one before.
    const ChunkFilter isFirstOrLastHolder = [&](const void* part, size_t bytes) {
        const int holders = m_holders[part] += change;
        if (holders == 0)
            m_holders.erase(part);
        const bool counts = holders == (change > 0 ? 1 : 0);
        adjust(counts ? bytes : 0);
        return counts;
    };
    std::function<void(const Tensor&)> visit;
    const auto visitObject = [&](const Object& object) {
        if (!isFirstOrLastHolder(&object, 0))
            return;
        if (const auto* chunked = dynamic_cast<const Chunked*>(&object))
            chunked->forEachTensorIn(isFirstOrLastHolder, visit);
        else
            object.forEachTensor(visit);
    };
    visit = [&](const Tensor& tensor) {
        if (!tensor.hasValue() || !tensor.buffer() || tensor.buffer()->isBorrowed())
            return;
        for (const Variant& object :
             tensor.dtype() == DType::Variant ? tensor.values<Variant>() : std::span<const Variant>{}) {
            if (object)
                visitObject(*object);
        }
        if (isFirstOrLastHolder(tensor.buffer(), 0))
            adjust(bytesOf(tensor));
    };
    const State& state = point.state;
    std::ranges::for_each(state.values, visit);
    for (const Resources* resources : {&state.resources, point.resourcesBeforeRun.get()})
        resources->forEach(visitObject);
    adjust(state.values.size() * sizeof(Tensor) + state.flags.size()
           + (state.ranAt.size() + state.iterations.size()) * sizeof(int64_t));
}

Snapshots::Points::iterator Snapshots::drop(Points::iterator point)
{
    account(point->second, -1);
    return m_points.erase(point);
}

bool Snapshots::add(const Point& point)
{
    if (const auto [entry, isNew] = m_points.try_emplace(point.state.steps, point); isNew)
        account(entry->second, 1);
    const auto isFull = [&] { return m_points.size() > 1 && (m_bytes > m_budget || m_points.size() > mostPoints); };
    const bool hadRoom = !isFull();
    while (isFull()) {
        for (auto other = std::next(m_points.begin()); other != m_points.end();) {
            other = drop(other);
            if (other != m_points.end())
                ++other;
        }
    }
    return hadRoom;
}

void Snapshots::dropFrom(int64_t step)
{
    for (auto point = m_points.lower_bound(std::max<int64_t>(step, 1)); point != m_points.end();)
        point = drop(point);
}

} // namespace gs
