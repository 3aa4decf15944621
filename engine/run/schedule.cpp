#include "engine/run/schedule.h"

#include <queue>

namespace gs {
namespace {

/// Sorts each frame's units by their dependencies, and otherwise by Body::order. Units are numbered nodes first.
class Scheduler {
public:
    Scheduler(const Body& body, const std::vector<bool>& needed)
        : m_body(body)
        , m_needed(needed)
        , m_nodeCount(static_cast<int>(body.nodes.size()))
        , m_ranks(body.nodes.size() + body.frames.size(), -1)
        , m_waiting(m_ranks.size())
        , m_followers(m_ranks.size())
    {
    }

    std::vector<std::vector<Unit>> schedule()
    {
        rankUnits();
        for (const int index : m_body.order) {
            for (const Use& use : m_body.uses[index]) {
                if (m_needed[index] && m_needed[use.node] && m_ranks[index] < m_ranks[use.node])
                    addEdge(index, use.node);
            }
        }
        return sortUnits();
    }

private:
    /// The frame whose list holds the unit.
    int homeOf(int unit) const
    {
        if (unit >= m_nodeCount)
            return m_body.frames[unit - m_nodeCount].parent;
        const Node& node = m_body.nodes[unit];
        return node.role == Role::Exit && node.frame >= 0 ? m_body.frames[node.frame].parent : node.frame;
    }

    void rankUnits()
    {
        int rank = 0;
        for (const int index : m_body.order) {
            if (!m_needed[index])
                continue;
            // Going last keeps a NextIteration from replacing a value that its Merge has yet to read.
            m_ranks[index] = rank++ + (m_body.nodes[index].role == Role::NextIteration ? m_nodeCount : 0);
            for (int frame = homeOf(index); frame >= 0 && m_ranks[m_nodeCount + frame] < 0;
                 frame = m_body.frames[frame].parent)
                m_ranks[m_nodeCount + frame] = rank - 1;
        }
    }

    /// Lifts both ends to units of one list. A frame's number is higher than its parent's.
    void addEdge(int from, int to)
    {
        while (homeOf(from) != homeOf(to)) {
            int& deeper = homeOf(from) > homeOf(to) ? from : to;
            deeper = m_nodeCount + homeOf(deeper);
        }
        if (from != to) {
            m_followers[from].push_back(to);
            ++m_waiting[to];
        }
    }

    std::vector<std::vector<Unit>> sortUnits()
    {
        std::priority_queue<std::pair<int, int>, std::vector<std::pair<int, int>>, std::greater<>> ready;
        for (int unit = 0; unit < std::ssize(m_ranks); ++unit) {
            if (m_ranks[unit] >= 0 && m_waiting[unit] == 0)
                ready.emplace(m_ranks[unit], unit);
        }
        std::vector<std::vector<Unit>> lists(m_body.frames.size() + 1);
        while (!ready.empty()) {
            const int unit = ready.top().second;
            ready.pop();
            lists[homeOf(unit) + 1].push_back(unit < m_nodeCount ? Unit{.node = unit}
                                                                 : Unit{.frame = unit - m_nodeCount});
            for (const int follower : m_followers[unit]) {
                if (--m_waiting[follower] == 0)
                    ready.emplace(m_ranks[follower], follower);
            }
        }
        for (int frame = 0; frame < std::ssize(m_body.frames); ++frame) {
            if (m_waiting[m_nodeCount + frame] > 0)
                throw Error("this loop waits for one of its own results", "Break that cycle in the graph.",
                            m_body.frames[frame].name);
        }
        return lists;
    }

    const Body& m_body;
    const std::vector<bool>& m_needed;
    int m_nodeCount;
    std::vector<int> m_ranks;
    std::vector<int> m_waiting;
    std::vector<std::vector<int>> m_followers;
};

} // namespace

std::vector<bool> neededNodes(const Site& site, std::vector<int> roots, const std::map<TensorRef, Tensor>& feeds)
{
    const Body& body = site.body;
    const auto follow = [&](Port port) {
        // A fed placeholder stays, as a step to stop at.
        if (port.isValid()
            && (!feeds.contains(site.tensor(port)) || body.nodes[port.node].op.starts_with("Placeholder")))
            roots.push_back(port.node);
    };
    std::ranges::for_each(body.results, follow);
    roots.insert(roots.end(), body.controlResults.begin(), body.controlResults.end());
    if (site.caller && !site.caller->op.ends_with("PartitionedCall")) {
        for (int index = body.argumentCount; index < std::ssize(body.nodes); ++index) {
            if (body.nodes[index].isStateful())
                roots.push_back(index);
        }
    }

    std::vector<bool> needed(body.nodes.size());
    while (!roots.empty()) {
        const int index = roots.back();
        roots.pop_back();
        if (needed[index])
            continue;
        needed[index] = true;
        const Node& node = body.nodes[index];
        if (node.op.starts_with("Placeholder") && feeds.contains({site.node(index), 0}))
            continue;
        std::ranges::for_each(node.inputs, follow);
        roots.insert(roots.end(), node.controls.begin(), node.controls.end());
    }
    return needed;
}

std::vector<std::vector<Unit>> scheduleNodes(const Body& body, const std::vector<bool>& needed)
{
    if (!body.frames.empty())
        return Scheduler(body, needed).schedule();
    std::vector<std::vector<Unit>> lists(1);
    for (const int index : body.order) {
        if (needed[index])
            lists.front().push_back({.node = index});
    }
    return lists;
}

} // namespace gs
