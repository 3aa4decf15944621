#pragma once

#include <numeric>
#include <vector>

namespace gs::picture {

class DisjointSets {
public:
    explicit DisjointSets(size_t count)
        : m_leaders(count)
    {
        std::iota(m_leaders.begin(), m_leaders.end(), 0);
    }

    int leaderOf(int member)
    {
        while (m_leaders[member] != member)
            member = m_leaders[member] = m_leaders[m_leaders[member]];
        return member;
    }
    void join(int a, int b) { m_leaders[leaderOf(b)] = leaderOf(a); }

private:
    std::vector<int> m_leaders;
};

} // namespace gs::picture
