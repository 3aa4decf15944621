#include "ui/view/flow.h"

#include "engine/analysis/endpoints.h"
#include "engine/graph/callers.h"
#include "ui/view/category.h"

#include <ranges>

namespace gs::picture {
namespace {

bool isOfOtherSignature(const NodeIndex& index, int card)
{
    const Summary& summary = index.model().summary();
    return isServedByCall(summary) && outermost(index[card]) != summary.outputs.front().tensor.node;
}

} // namespace

Flow::Flow(NodeIndexPtr index, const Simplifications& simplifications)
    : m_index(std::move(index))
    , m_forms(m_index, simplifications)
    , m_into(m_index->size())
    , m_outOf(m_index->size())
    , m_rows(m_index->size())
    , m_positions(m_index->size(), -1)
    , m_hosts(m_index->size(), -1)
{
    for (const int card : m_forms.cards()) {
        m_hosts[card] = card;
        linkInputs(card);
        linkControls((*m_index)[card], card);
        if (m_forms[card] == Form::Variable)
            linkLoopVariable(card);
    }
    for (int id = 0; id < m_index->size(); ++id) {
        if (m_forms[id] == Form::Caller)
            linkControls((*m_index)[id], m_forms.cardsWithin(id).first);
    }
    sortCards();
    // A weight belongs with the layer that uses it, and not with its regularizer, its initializer or another
    // signature's copy of the layer.
    std::array<std::vector<int>, 3> claimants;
    for (const int card : m_order) {
        const bool isOfModel = m_index->purpose(card) == Purpose::Model && !isOfOtherSignature(*m_index, card);
        claimants[!isOfModel ? 2 : categoryOf((*m_index)[card]->op) == Category::Layer ? 0 : 1].push_back(card);
    }
    for (const int card : claimants | std::views::join)
        hostInputs(card);
    hostLeftovers();
}

void Flow::addLink(const Link& link)
{
    m_into[link.to].push_back(static_cast<int>(m_links.size()));
    m_outOf[link.from].push_back(static_cast<int>(m_links.size()));
    m_links.push_back(link);
}

void Flow::linkInputs(int card)
{
    const std::vector<TensorRef> inputs = m_forms.inputsOf((*m_index)[card]);
    for (int input = 0; input < std::ssize(inputs); ++input) {
        const Source source = m_forms.sourceOf(inputs[input]);
        if (m_forms.isCard(source.node)) {
            const bool closesLoop = m_forms[card] == Form::Variable && inputs[input].node->role == Role::NextIteration;
            addLink({source.node, source.output, card, closesLoop ? LinkKind::Implied : LinkKind::Data, inputs[input]});
        } else if (source.node >= 0 && m_forms[source.node] == Form::Embedded) {
            m_rows[card].push_back({input, source.node, inputs[input]});
        }
    }
}

void Flow::linkControls(NodeRef node, int card)
{
    std::unordered_set<int> linked;
    if (!node->controls.empty()) {
        for (const int link : m_into[card])
            linked.insert(m_links[link].from);
    }
    for (const int index : node->controls) {
        const NodeRef control = node.site->node(index);
        int from = m_index->idOf(control);
        if (m_forms[from] == Form::Bypassed && control->op == "Identity")
            from = m_index->idOf(node.site->node(control->inputs[0].node));
        if (m_forms[from] == Form::Caller)
            from = m_forms.cardsWithin(from).second;
        // Waiting for a loop variable only says that the node is in the loop.
        if (m_forms.isCard(from) && m_forms[from] != Form::Variable && linked.insert(from).second)
            addLink({from, -1, card, LinkKind::Control});
    }
}

void Flow::linkLoopVariable(int card)
{
    const NodeRef node = (*m_index)[card];
    const Site& site = *node.site;
    std::vector<TensorRef> causes;
    if (node->role == Role::Argument) {
        const Site& condition = *site.caller.callees().front();
        causes.push_back(site.tensor(site.body.results[node.index]));
        if (!condition.body.results.empty())
            causes.push_back(condition.tensor(condition.body.results.front()));
    } else {
        causes.push_back(site.tensor({site.body.frames[node->frame].condition, 0}));
    }
    for (const TensorRef cause : causes) {
        if (const Source source = m_forms.sourceOf(cause); m_forms.isCard(source.node))
            addLink({source.node, source.output, card, LinkKind::Implied, cause});
    }
}

void Flow::sortCards()
{
    std::vector<bool> isSeen(m_index->size());
    std::vector<std::pair<int, size_t>> path;
    const auto enter = [&](int card) {
        if (!isSeen[card])
            path.emplace_back(card, 0);
        isSeen[card] = true;
    };
    for (const int root : m_forms.cards()) {
        for (enter(root); !path.empty();) {
            const auto [card, next] = path.back();
            ++path.back().second;
            if (next == m_into[card].size()) {
                m_positions[card] = static_cast<int>(m_order.size());
                m_order.push_back(card);
                path.pop_back();
                continue;
            }
            const Link& link = m_links[m_into[card][next]];
            const bool closesLoop = link.read && link.read.node->role == Role::NextIteration;
            if (link.kind != LinkKind::Implied && !closesLoop)
                enter(link.from);
        }
    }
}

/// Gives the card the hidden nodes that its inputs pass through, but for those that belong with their source.
void Flow::hostInputs(int card)
{
    for (TensorRef tensor : m_forms.inputsOf((*m_index)[card])) {
        while (tensor) {
            const int id = m_index->idOf(tensor.node);
            if (m_hosts[id] >= 0 || m_forms[id] == Form::Caller)
                break;
            const int source = m_forms.sourceOf(tensor).node;
            const bool isFromOutside = tensor.node->role == Role::Enter || tensor.node->role == Role::Argument;
            m_hosts[id] = m_forms.isCard(source) && !isFromOutside ? source : card;
            const std::vector<TensorRef> inputs = m_forms.inputsOf(tensor.node);
            tensor = inputs.empty() ? TensorRef{} : inputs.front();
        }
    }
}

/// Hidden nodes that feed no card go with the card that they come from, else with any neighbour.
void Flow::hostLeftovers()
{
    for (const Site* site : m_index->sites()) {
        const auto hostOf = [&](int index) -> int& { return m_hosts[m_index->idOf(site->node(index))]; };
        const auto isLeft = [&](int index) {
            return hostOf(index) < 0 && m_forms[m_index->idOf(site->node(index))] != Form::Caller;
        };
        for (const int index : site->body.order) {
            const int source = isLeft(index) ? m_forms.sourceOf({site->node(index), 0}).node : -1;
            if (source >= 0 && (!site->caller || (*m_index)[source].site == site))
                hostOf(index) = m_hosts[source];
        }
        for (const int index : site->body.order | std::views::reverse) {
            for (const Use& use : site->body.uses[index]) {
                if (isLeft(index))
                    hostOf(index) = hostOf(use.node);
            }
        }
    }
}

} // namespace gs::picture
