#pragma once

#include "engine/run/executor.h"

namespace gs {

/// A place on a timeline, with all that is needed to go on from it.
struct Point {
    State state;
    int run = 0;
    bool isFinished = false;
    std::shared_ptr<const Resources> resourcesBeforeRun;
};

/// Saved points, within a memory budget. The first is always kept, and what it holds is not counted.
class Snapshots {
public:
    Snapshots(Point first, size_t budget);

    /// The latest at or before that step.
    const Point& nearest(int64_t step) const;
    /// False if others had to go to make room, so that saving should become less frequent.
    bool add(const Point& point);
    /// Drops those at or after that step.
    void dropFrom(int64_t step);
    size_t bytes() const { return m_bytes; }

private:
    using Points = std::map<int64_t, Point>;

    /// Counts a point's memory in or out. Buffers that several points share count once.
    void account(const Point& point, int change);
    Points::iterator drop(Points::iterator point);

    Points m_points;
    std::unordered_map<const void*, int> m_holders;
    size_t m_budget;
    size_t m_bytes = 0;
};

} // namespace gs
