#pragma once

#include "ui/view/forms.h"

namespace gs::picture {

enum class LinkKind : uint8_t {
    Data,
    Control,
    Implied, ///< From a loop's end or condition to its variables. Never drawn, but tracing follows it.
};

/// An edge between two cards, which may pass through hidden nodes and in and out of functions.
struct Link {
    int from;
    int output; ///< -1 where it carries no tensor.
    int to;
    LinkKind kind;
    TensorRef read; ///< The tensor as its consumer names it.
};

/// A constant or variable, shown inside a card.
struct Row {
    int input; ///< Among Forms::inputsOf().
    int node;
    TensorRef read;
};

/// The graph that is drawn: cards, their rows, and the links between them. Nodes are numbered as in the index.
class Flow {
public:
    Flow(NodeIndexPtr index, const Simplifications& simplifications);

    const NodeIndex& index() const { return *m_index; }
    const Forms& forms() const { return m_forms; }
    const std::vector<Link>& links() const { return m_links; }
    /// Every card after those that feed it, as far as cycles allow.
    const std::vector<int>& order() const { return m_order; }
    int position(int card) const { return m_positions[card]; }

    /// Positions in links().
    const std::vector<int>& linksInto(int card) const { return m_into[card]; }
    const std::vector<int>& linksOutOf(int card) const { return m_outOf[card]; }
    const std::vector<Row>& rows(int card) const { return m_rows[card]; }
    /// The card that stands for a node: its own, or a neighbour's. -1 if none does.
    int host(int node) const { return m_hosts[node]; }

    /// It runs against order(), as from a NextIteration.
    bool isBackward(const Link& link) const { return position(link.from) >= position(link.to); }

private:
    void addLink(const Link& link);
    void linkInputs(int card);
    void linkControls(NodeRef node, int card);
    void linkLoopVariable(int card);
    void sortCards();
    void hostInputs(int card);
    void hostLeftovers();

    NodeIndexPtr m_index;
    Forms m_forms;
    std::vector<Link> m_links;
    std::vector<std::vector<int>> m_into;
    std::vector<std::vector<int>> m_outOf;
    std::vector<std::vector<Row>> m_rows;
    std::vector<int> m_order;
    std::vector<int> m_positions;
    std::vector<int> m_hosts;
};

} // namespace gs::picture
