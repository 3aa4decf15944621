#include "ui/layout/arrangement.h"

namespace gs::picture {
namespace {

constexpr double blockMargin = 18;
constexpr double laneWidth = 10;
constexpr double inletSpacing = 14;
constexpr double arrowRoom = 7;

/// What dot tries hardest to keep straight: the longest path, then a lane, then any edge from box to box.
constexpr int trunkWeight = 16;
constexpr int laneWeight = 8;
constexpr int stepWeight = 3;
constexpr int turnWeight = 1;

/// As early as can be; but a chain that only prepares an input sits just above its consumer.
std::vector<int> rankBlocks(const std::vector<Block>& blocks, const std::vector<Strand>& strands)
{
    const int count = static_cast<int>(blocks.size());
    std::vector<std::set<int>> consumers(count);
    for (const Strand& strand : strands) {
        for (const Terminal& end : strand.ends)
            consumers[strand.start.block].insert(end.block);
    }
    const bool hasEntries = std::ranges::count(blocks, Block::Entry, &Block::role) > 0;
    std::vector<int> ranks(count);
    std::vector<bool> isFeeder(count, true);
    int last = 0;
    for (int block = 0; block < count; ++block) {
        const Block::Role role = blocks[block].role;
        ranks[block] = std::max(ranks[block], hasEntries && role != Block::Entry ? 1 : 0);
        isFeeder[block] = isFeeder[block] && role != Block::Entry;
        last = std::max(last, role == Block::Exit ? 0 : ranks[block]);
        for (const int consumer : consumers[block]) {
            ranks[consumer] = std::max(ranks[consumer], ranks[block] + 1);
            isFeeder[consumer] = isFeeder[consumer] && isFeeder[block] && consumers[block].size() == 1;
        }
    }
    for (int block = count - 1; block >= 0; --block) {
        if (blocks[block].role == Block::Exit) {
            ranks[block] = last + 1;
        } else if (isFeeder[block] && !consumers[block].empty()) {
            ranks[block] = ranks[std::ranges::min(consumers[block], {}, [&](int other) { return ranks[other]; })] - 1;
        }
    }
    return ranks;
}

/// For each block on the longest path, the one before it; -1 for the others.
std::vector<int> findTrunk(size_t blockCount, std::vector<Strand> strands)
{
    std::ranges::stable_sort(strands, {}, [](const Strand& strand) { return strand.start.block; });
    std::vector<int> lengths(blockCount);
    std::vector<int> previous(blockCount, -1);
    for (const Strand& strand : strands) {
        for (const Terminal& end : strand.ends) {
            if (lengths[end.block] <= lengths[strand.start.block]) {
                lengths[end.block] = lengths[strand.start.block] + 1;
                previous[end.block] = strand.start.block;
            }
        }
    }
    std::vector<int> trunk(blockCount, -1);
    for (auto block = std::ranges::max_element(lengths) - lengths.begin(); block >= 0; block = previous[block])
        trunk[block] = previous[block];
    return trunk;
}

/// Ranks the blocks, has dot place them and the lanes between them, and joins those places up.
class RankedLayout {
public:
    RankedLayout(const std::vector<Block>& blocks, const std::vector<Strand>& strands)
        : m_blocks(blocks)
        , m_strands(strands)
        , m_ranks(rankBlocks(blocks, strands))
        , m_trunk(findTrunk(blocks.size(), strands))
        , m_rows(std::ranges::max(m_ranks) + 1)
    {
        for (const Block& block : blocks) {
            const double width = std::max(block.size.width() + blockMargin, block.labelWidth);
            m_graph.widths.push_back(block.isPort() ? laneWidth : 2 * std::ceil(width / 2));
        }
        for (const Strand& strand : strands)
            addEdges(strand);
    }

    Arrangement place(Graphviz& graphviz, const std::stop_token& stop)
    {
        m_centres = graphviz.place(m_graph, stop);
        const double width = normalise();
        spreadInlets();
        Arrangement result{.size = {width, stackRows()}};
        for (size_t block = 0; block < m_blocks.size(); ++block)
            result.positions.emplace_back(m_centres[block] - m_blocks[block].size.width() / 2, rowOf(block).top);
        for (size_t strand = 0; strand < m_strands.size(); ++strand) {
            std::vector<Route>& routes = result.routes.emplace_back();
            for (const int edge : m_lastEdges[strand])
                routes.push_back(route(strand, edge));
        }
        return result;
    }

private:
    struct Row {
        double top = 0;
        double height = 0;
        double labelHeight = 0;
        double widestTurn = 0;
        bool hasArrows = false;
        double turnTop = 0;
        double turnBottom = 0;
    };

    Row& rowOf(size_t box) { return m_rows[m_ranks[box]]; }
    bool isLane(int box) const { return box >= std::ssize(m_blocks) || m_blocks[box].isPort(); }
    double startOf(const RankedGraph::Edge& edge) const { return m_centres[edge.from] + edge.fromOffset; }
    double endOf(const RankedGraph::Edge& edge) const { return m_centres[edge.to] + edge.toOffset; }

    int addEdge(Terminal from, Terminal to)
    {
        const auto isAdded = [&](int box) { return box >= std::ssize(m_blocks); };
        const int weight = isLane(from.block) && isLane(to.block) ? laneWeight
            : isAdded(from.block) || isAdded(to.block)            ? turnWeight
            : m_trunk[to.block] == from.block                     ? trunkWeight
                                                                  : stepWeight;
        m_graph.edges.push_back({from.block, from.offset, to.block, to.offset, weight});
        return static_cast<int>(m_graph.edges.size()) - 1;
    }

    void addEdges(const Strand& strand)
    {
        const int top = m_ranks[strand.start.block];
        std::vector<Terminal> lane = {strand.start};
        std::vector<int>& laneEdges = m_laneEdges.emplace_back();
        std::vector<int>& lastEdges = m_lastEdges.emplace_back();
        for (const Terminal& end : strand.ends) {
            while (top + std::ssize(lane) < m_ranks[end.block]) {
                m_ranks.push_back(top + static_cast<int>(lane.size()));
                m_graph.widths.push_back(laneWidth);
                const Terminal next{static_cast<int>(m_ranks.size()) - 1};
                laneEdges.push_back(addEdge(lane.back(), next));
                lane.push_back(next);
            }
            lastEdges.push_back(addEdge(lane[m_ranks[end.block] - top - 1], end));
        }
    }

    /// Moves the left edge to 0, and returns the width.
    double normalise()
    {
        double left = std::numeric_limits<double>::max();
        double right = std::numeric_limits<double>::lowest();
        for (size_t box = 0; box < m_centres.size(); ++box) {
            const double half = isLane(box) ? 1 : m_blocks[box].size.width() / 2;
            const double labelHalf = isLane(box) ? 0 : m_blocks[box].labelWidth / 2;
            m_centres[box] = std::round(m_centres[box]);
            left = std::min(left, m_centres[box] - half);
            right = std::max(right, m_centres[box] + std::max(half, labelHalf));
        }
        for (double& centre : m_centres)
            centre -= left;
        return right - left;
    }

    /// Gives each edge into a closed block a point of its own, in the order they come from.
    void spreadInlets()
    {
        std::vector<std::vector<RankedGraph::Edge*>> inlets(m_blocks.size());
        for (RankedGraph::Edge& edge : m_graph.edges) {
            if (!isLane(edge.to) && m_blocks[edge.to].role == Block::Closed)
                inlets[edge.to].push_back(&edge);
        }
        for (size_t block = 0; block < m_blocks.size(); ++block) {
            std::vector<RankedGraph::Edge*>& edges = inlets[block];
            const auto offsetOf = [&](const RankedGraph::Edge* edge) { return startOf(*edge) - m_centres[block]; };
            std::ranges::stable_sort(edges, {}, offsetOf);
            const double reach = std::max(m_blocks[block].size.width() / 2 - 6, 0.0);
            const double gaps = std::max<double>(std::ssize(edges) - 1, 1);
            const double step = std::min(inletSpacing, 2 * reach / gaps);
            // One that comes from straight above stays straight.
            const auto straight = std::ranges::min_element(edges, {}, [&](auto* e) { return std::abs(offsetOf(e)); });
            const double span = step * static_cast<double>(std::ssize(edges) - 1);
            double next = -span / 2;
            if (straight != edges.end() && std::abs(offsetOf(*straight)) <= std::min(reach, 2 * inletSpacing))
                next = offsetOf(*straight) - step * static_cast<double>(straight - edges.begin());
            next = std::max(-reach, std::min(next, reach - span));
            for (RankedGraph::Edge* edge : edges)
                edge->toOffset = std::exchange(next, next + step);
        }
    }

    /// Returns the height. A gap is deeper where edges travel far sideways.
    double stackRows()
    {
        for (size_t block = 0; block < m_blocks.size(); ++block) {
            Row& row = rowOf(block);
            row.height = std::max(row.height, m_blocks[block].size.height());
            row.labelHeight = std::max(row.labelHeight, m_blocks[block].size.height() + m_blocks[block].labelHeight);
        }
        for (const RankedGraph::Edge& edge : m_graph.edges) {
            Row& row = rowOf(edge.from);
            row.widestTurn = std::max(row.widestTurn, std::abs(endOf(edge) - startOf(edge)));
            row.hasArrows |= !isLane(edge.to);
        }
        double top = 0;
        for (Row& row : m_rows) {
            row.top = top;
            row.turnTop = top + row.labelHeight;
            const double turn = row.widestTurn < 1 ? 0 : std::min(12 + 2.2 * std::sqrt(row.widestTurn), 90.0);
            const bool isBetweenBlocks = row.hasArrows && row.height > 0;
            const double least = isBetweenBlocks ? std::max(row.height + 14 - row.labelHeight, 2.0) : 0;
            row.turnBottom = row.turnTop + std::round(std::max(turn, least));
            top = row.turnBottom + (row.hasArrows ? arrowRoom : 0);
        }
        return top;
    }

    Route route(size_t strand, int lastEdge)
    {
        const Terminal start = m_strands[strand].start;
        const RankedGraph::Edge& last = m_graph.edges[lastEdge];
        Route points = {
            {m_centres[start.block] + start.offset, rowOf(start.block).top + m_blocks[start.block].size.height()}};
        const auto follow = [&](const RankedGraph::Edge& edge) {
            if (std::abs(endOf(edge) - points.back().x()) > 0.01) {
                points.emplace_back(points.back().x(), rowOf(edge.from).turnTop);
                points.emplace_back(endOf(edge), rowOf(edge.from).turnBottom);
            }
        };
        for (int step = 0; step < m_ranks[last.from] - m_ranks[start.block]; ++step)
            follow(m_graph.edges[m_laneEdges[strand][step]]);
        follow(last);
        points.emplace_back(points.back().x(), rowOf(last.to).top);
        return points;
    }

    const std::vector<Block>& m_blocks;
    const std::vector<Strand>& m_strands;
    std::vector<int> m_ranks; ///< Of the graph's boxes: the blocks, then the points of lanes.
    std::vector<int> m_trunk;
    std::vector<Row> m_rows;
    RankedGraph m_graph;
    std::vector<std::vector<int>> m_laneEdges; ///< For each strand, from its start down.
    std::vector<std::vector<int>> m_lastEdges; ///< For each end of each strand.
    std::vector<double> m_centres;
};

} // namespace

Arrangement arrangeConnected(const std::vector<Block>& blocks, const std::vector<Strand>& strands, Graphviz& graphviz,
                             const std::stop_token& stop)
{
    return RankedLayout(blocks, strands).place(graphviz, stop);
}

} // namespace gs::picture
