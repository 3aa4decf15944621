#include "engine/analysis/static_shapes.h"

#include "engine/analysis/facts.h"
#include "engine/analysis/purposes.h"
#include "engine/graph/cancellation.h"

namespace gs {
namespace {

using SiteFacts = StaticShapes::SiteFacts;

const Fact nothingKnown;

bool areSame(const Fact& a, const Fact& b)
{
    return a.dtype == b.dtype && a.shape == b.shape && a.value.isIdenticalTo(b.value)
        && std::ranges::equal(a.contents, b.contents, areSame);
}

/// The file's own claims about shapes are used where they are well formed and contradict nothing.
void applyHint(const Node& node, std::string_view attr, std::span<Fact> outputs)
{
    try {
        const std::optional<Attr> hint = node.findAttr(attr);
        const auto* shapes = hint ? std::get_if<std::vector<Shape>>(&*hint) : nullptr;
        for (size_t output = 0; shapes && shapes->size() == outputs.size() && output < outputs.size(); ++output) {
            if (outputs[output].shape.isCompatibleWith((*shapes)[output]))
                outputs[output].shape = merge(outputs[output].shape, (*shapes)[output]);
        }
    } catch (const Error&) {
        // A malformed hint is no hint.
    }
}

/// Loops start from what enters them and give up knowledge until nothing changes. Facts only ever get weaker,
/// across the passes of outer loops too, which bounds the work.
class Inferrer {
public:
    explicit Inferrer(std::unordered_map<const Site*, SiteFacts>& sites)
        : m_sites(sites)
    {
    }

    std::vector<Fact> inferSite(const Site& site, const std::vector<Fact>& arguments)
    {
        const Body& body = site.body;
        const bool isFirstVisit = !m_sites.contains(&site);
        SiteFacts& facts = m_sites[&site];
        if (isFirstVisit) {
            facts.firstOutput.push_back(0);
            for (const Node& node : body.nodes)
                facts.firstOutput.push_back(facts.firstOutput.back() + node.outputCount());
            facts.facts.resize(facts.firstOutput.back());
        }

        Pass pass{site, facts, arguments, std::vector(body.nodes.size(), !isFirstVisit)};
        std::vector<bool> stale(body.nodes.size(), isFirstVisit);
        std::fill_n(stale.begin(), body.argumentCount, true);
        for (bool again = true; again;) {
            again = false;
            for (const int index : body.order) {
                if (!stale[index])
                    continue;
                stale[index] = false;
                CancellableLoad::check();
                if (!update(pass, index))
                    continue;
                for (const Use& use : body.uses[index]) {
                    stale[use.node] = true;
                    again = again
                        || (body.nodes[index].role == Role::NextIteration && body.nodes[use.node].role == Role::Merge);
                }
            }
        }

        std::vector<Fact> results;
        for (const Port result : body.results)
            results.push_back(pass.at(result));
        return results;
    }

private:
    struct Pass {
        const Site& site;
        SiteFacts& facts;
        const std::vector<Fact>& arguments;
        std::vector<bool> seen;

        const Fact& at(Port port) const
        {
            return port.isValid() ? facts.facts[facts.firstOutput[port.node] + port.output] : nothingKnown;
        }
    };

    /// True if the node's facts have changed.
    bool update(Pass& pass, int index)
    {
        const NodeRef node = pass.site.node(index);
        std::vector<Fact> outputs(node->outputCount());
        for (int output = 0; output < node->outputCount(); ++output)
            outputs[output].dtype = node->outputTypes[output];
        pass.facts.conflicts.erase(index);
        try {
            inferNode(pass, node, outputs);
        } catch (const Error& error) {
            pass.facts.conflicts[index] = error.cause;
        }
        applyHint(*node, "_output_shapes", outputs);

        const bool wasSeen = pass.seen[index];
        pass.seen[index] = true;
        bool changed = !wasSeen;
        Fact* stored = pass.facts.facts.data() + pass.facts.firstOutput[index];
        for (Fact& output : outputs) {
            if (wasSeen && node->role == Role::Merge)
                output = either(output, *stored);
            changed = changed || !areSame(output, *stored);
            *stored++ = std::move(output);
        }
        return changed;
    }

    void inferNode(const Pass& pass, NodeRef node, std::span<Fact> outputs)
    {
        std::vector<const Fact*> inputs;
        for (const Port port : node->inputs)
            inputs.push_back(&pass.at(port));
        if (node->hasCallees())
            return inferCaller(node, inputs, outputs);
        if (!node->problem.empty())
            return;
        switch (node->role) {
        case Role::Plain:
            return inferOp(*node, inputs, outputs);
        case Role::Argument:
            if (node.index < std::ssize(pass.arguments) && pass.arguments[node.index].dtype != DType::Invalid)
                outputs[0] = pass.arguments[node.index];
            return;
        case Role::Merge:
            return inferMerge(pass, *node, outputs);
        default:
            std::ranges::fill(outputs, *inputs[0]);
            if (node->role == Role::LoopCond)
                outputs[0].shape = {};
        }
    }

    static void inferMerge(const Pass& pass, const Node& node, std::span<Fact> outputs)
    {
        std::optional<Fact> merged;
        for (const Port port : node.inputs) {
            if (pass.seen[port.node])
                merged = merged ? either(*merged, pass.at(port)) : withoutValue(pass.at(port));
        }
        outputs[0] = merged.value_or(outputs[0]);
        outputs[1].shape = {};
    }

    void inferCaller(NodeRef node, std::span<const Fact* const> inputs, std::span<Fact> outputs)
    {
        const size_t skipped = std::min<size_t>(node->role == Role::If || node->role == Role::Case, inputs.size());
        std::vector<Fact> arguments;
        for (const Fact* input : inputs.subspan(skipped))
            arguments.push_back(*input);

        std::optional<std::vector<Fact>> results;
        if (node->role == Role::While && !node.callees().empty()) {
            results = inferWhile(node, std::move(arguments));
        } else {
            for (const Site* callee : node.callees()) {
                std::vector<Fact> branch = inferSite(*callee, arguments);
                for (size_t output = 0; results && output < std::min(results->size(), branch.size()); ++output)
                    branch[output] = either(branch[output], (*results)[output]);
                results = std::move(branch);
            }
        }
        if (results && results->size() == outputs.size())
            std::ranges::move(*results, outputs.begin());
        applyHint(*node, "output_shapes", outputs);
    }

    std::vector<Fact> inferWhile(NodeRef node, std::vector<Fact> carried)
    {
        const Site& body = *node.callees()[1];
        const size_t count = std::min(carried.size(), body.body.results.size());
        const auto earlier = m_carried.find(node);
        for (size_t variable = 0; variable < count; ++variable) {
            if (!isInvariant(body.body, static_cast<int>(variable)))
                carried[variable] = withoutValue(carried[variable]);
            if (earlier != m_carried.end())
                carried[variable] = either(carried[variable], earlier->second[variable]);
        }
        for (bool changed = true; changed;) {
            changed = false;
            std::vector<Fact> results = inferSite(body, carried);
            applyHint(*node, "output_shapes", results);
            for (size_t variable = 0; variable < count; ++variable) {
                Fact weaker = either(carried[variable], results[variable]);
                changed = changed || !areSame(weaker, carried[variable]);
                carried[variable] = std::move(weaker);
            }
        }
        inferSite(*node.callees()[0], carried);
        return m_carried[node] = carried;
    }

    std::unordered_map<const Site*, SiteFacts>& m_sites;
    std::unordered_map<NodeRef, std::vector<Fact>> m_carried;
};

} // namespace

StaticShapes::StaticShapes(const Graph& graph)
{
    Inferrer(m_sites).inferSite(graph.root(), {});
}

const Fact& StaticShapes::fact(TensorRef tensor) const
{
    const auto site = m_sites.find(tensor.node.site);
    return site == m_sites.end() ? nothingKnown
                                 : site->second.facts[site->second.firstOutput[tensor.node.index] + tensor.output];
}

std::string StaticShapes::conflict(NodeRef node) const
{
    const auto site = m_sites.find(node.site);
    return site != m_sites.end() && site->second.conflicts.contains(node.index) ? site->second.conflicts.at(node.index)
                                                                                : "";
}

} // namespace gs
