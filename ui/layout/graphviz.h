#pragma once

#include <QByteArray>
#include <QHash>

#include <memory>
#include <stop_token>
#include <vector>

class QProcess;

namespace gs::picture {

/// Thrown out of a layout that is no longer wanted.
struct Cancelled { };

/// A connected graph whose edges each go down one rank. Offsets count from a box's centre.
struct RankedGraph {
    struct Edge {
        int from;
        double fromOffset;
        int to;
        double toOffset;
        int weight;
    };

    std::vector<double> widths; ///< With the room to keep clear.
    std::vector<Edge> edges;
};

/// Graphviz's dot, in the helper program. Answers are remembered, so repeated layers are laid out once.
/// It belongs to the thread that made it.
class Graphviz {
public:
    Graphviz();
    ~Graphviz();

    /// Where each box's centre lies along its rank. A stop kills the helper, and the next call starts another.
    /// Throws Cancelled or Error.
    std::vector<double> place(const RankedGraph& graph, const std::stop_token& stop);

private:
    void start();
    void kill();
    /// Empty if the helper died.
    QByteArray ask(const QByteArray& request, const std::stop_token& stop);

    std::unique_ptr<QProcess> m_helper;
    QHash<QByteArray, std::vector<double>> m_answers;
    qsizetype m_rememberedBytes = 0;
};

} // namespace gs::picture
