#pragma once

#include "ui/view/constructs.h"
#include "ui/view/node_index.h"
#include "ui/view/view_state.h"

namespace gs::picture {

/// How a node appears. The first four are cards.
enum class Form : uint8_t {
    Op,
    Variable, ///< A loop variable as an iteration begins.
    NextValue, ///< The same as it ends. The loop's results leave from here.
    Choice, ///< Where the branches of a cond meet.
    Embedded, ///< A constant, a variable or a read of one: a row in each consumer.
    Bypassed, ///< Edges pass straight through it.
    Caller, ///< Its functions' nodes stand for it.
};

/// An output of a node of the NodeIndex. `node` is -1 for none.
struct Source {
    int node = -1;
    int output = 0;
};

/// Decides which nodes get a card, and what each tensor comes from once the others are gone.
class Forms {
public:
    Forms(NodeIndexPtr index, const Simplifications& simplifications);

    Form operator[](int id) const { return m_forms[id]; }
    bool isCard(int id) const { return id >= 0 && m_forms[id] < Form::Embedded; }
    /// A card's output, or an embedded constant or variable.
    Source sourceOf(TensorRef tensor) const;
    /// Its data inputs across calls: an argument has its caller's input, and a Choice its predicate and results.
    std::vector<TensorRef> inputsOf(NodeRef node) const;
    /// The first and last cards inside a Caller.
    std::pair<int, int> cardsWithin(int caller) const { return m_cardsWithin.at(caller); }
    /// Each after its inputs, but for edges that leave or close a loop.
    const std::vector<int>& cards() const { return m_cards; }
    const Constructs& constructs(const Site& site) const { return m_constructs.at(&site.body); }

private:
    void visitSite(const Site& site);
    void visitCaller(NodeRef node);
    Form chooseForm(NodeRef node, size_t firstCardOfSite) const;
    Form formOfArgument(NodeRef node) const;
    Form formOfRead(NodeRef node, size_t firstCardOfSite) const;
    Form passedForm(NodeRef node) const;
    bool waitsForCard(NodeRef node) const;
    Source passedSource(NodeRef node, int output) const;
    void settle(NodeRef node, Form form);

    NodeIndexPtr m_index;
    bool m_embedsConstants;
    bool m_hidesPlumbing;
    std::vector<bool> m_isShown;
    std::vector<Form> m_forms;
    std::vector<int> m_firstOutput; ///< For each node, into m_sources.
    std::vector<Source> m_sources;
    std::vector<int> m_cards;
    std::vector<int> m_cardPosition;
    std::unordered_map<int, std::pair<int, int>> m_cardsWithin;
    std::unordered_map<const Body*, Constructs> m_constructs;
};

/// The body of a While, and not its condition.
bool isLoopBody(const Site& site);

} // namespace gs::picture
