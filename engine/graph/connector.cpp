#include "engine/graph/connector.h"

#include "engine/graph/graph.h"
#include "engine/tensor/strings.h"
#include "proto/graph.pb.h"

namespace gs {
namespace {

constexpr int maxGuessedOutputs = 1 << 14;
constexpr size_t maxPorts = 2 * Graph::maxNodes;

std::optional<int> parseIndex(std::string_view text)
{
    const std::optional<int> index = parseNumber<int>(text);
    return index >= 0 ? index : std::nullopt;
}

void checkInputCount(Node& node)
{
    if (!node.signature || !node.problem.empty())
        return;
    try {
        size_t expected = 0;
        for (const ArgSignature& arg : node.signature->inputs)
            expected += arg.numberAttr.empty() && arg.typeListAttr.empty() ? 1 : node.typesOf(arg).size();
        require(expected == node.inputs.size(), "{} takes {} inputs, but has {}", node.op, expected,
                node.inputs.size());
    } catch (const Error& error) {
        node.problem = error.cause;
    }
}

/// A custom op does not say what it gives, but the ops that take it do.
void deduceInputTypes(Body& body, const Node& node)
{
    const auto isUntyped = [&](Port port) { return body.nodes[port.node].outputTypes[port.output] == DType::Invalid; };
    if (!node.signature || !node.problem.empty() || std::ranges::none_of(node.inputs, isUntyped))
        return;
    auto port = node.inputs.begin();
    for (const ArgSignature& arg : node.signature->inputs) {
        for (const DType dtype : node.typesOf(arg)) {
            if (isUntyped(*port))
                body.nodes[port->node].outputTypes[port->output] = dtype;
            ++port;
        }
    }
}

} // namespace

void PortBudget::spend(size_t ports)
{
    m_spent += ports;
    require(m_spent <= maxPorts, "the graph's nodes have more outputs than the limit of {}", maxPorts);
}

/// A custom op has as many outputs as the graph uses.
Port Connector::portOf(int index, int output)
{
    if (index < 0)
        return {};
    Node& node = m_body.nodes[index];
    if (output >= node.outputCount() && (!node.signature || !node.problem.empty()) && output < maxGuessedOutputs) {
        m_budget.spend(output + 1 - node.outputCount());
        node.outputTypes.resize(output + 1, DType::Invalid);
    }
    return output >= 0 && output < node.outputCount() ? Port{index, output} : Port{};
}

Port Connector::resolveInGraph(std::string_view text)
{
    if (const size_t colon = text.rfind(':'); colon != std::string_view::npos) {
        const int index = m_body.find(text.substr(0, colon));
        if (const auto output = parseIndex(text.substr(colon + 1)); output && index >= 0)
            return portOf(index, *output);
    }
    return portOf(m_body.find(text), 0);
}

std::vector<Port> Connector::resolveInFunction(std::string_view text)
{
    if (const int index = m_body.find(text); index >= 0)
        return {portOf(index, 0)};
    size_t colon = text.rfind(':');
    const std::optional<int> position = parseIndex(text.substr(colon + 1));
    if (position) {
        text = text.substr(0, colon);
        colon = text.rfind(':');
    }
    const int index = m_body.find(text.substr(0, colon));
    if (index < 0)
        return {Port{}};
    const Node& node = m_body.nodes[index];
    if (colon == std::string_view::npos || !node.signature || !node.problem.empty())
        return {portOf(index, position.value_or(0))};
    int first = 0;
    for (const ArgSignature& arg : node.signature->outputs) {
        const int length = static_cast<int>(node.typesOf(arg).size());
        if (arg.name == text.substr(colon + 1)) {
            if (position)
                return {*position < length ? Port{index, first + *position} : Port{}};
            m_budget.spend(std::max(length - 1, 0));
            std::vector<Port> ports;
            for (int output = first; output < first + length; ++output)
                ports.push_back({index, output});
            return ports;
        }
        first += length;
    }
    return {Port{}};
}

void Connector::connect(bool inFunction)
{
    for (Node& node : m_body.nodes) {
        node.inputs.reserve(node.def->input_size());
        for (const std::string& text : node.def->input()) {
            bool found = true;
            if (text.starts_with('^')) {
                const int control = m_body.find(std::string_view(text).substr(1));
                found = control >= 0;
                if (found)
                    node.controls.push_back(control);
            } else if (inFunction) {
                for (const Port port : resolveInFunction(text))
                    found = node.inputs.emplace_back(port).isValid() && found;
            } else {
                found = node.inputs.emplace_back(resolveInGraph(text)).isValid();
            }
            if (!found)
                node.problem =
                    text.empty() ? "an input is not connected" : fmt::format("its input {} is not in the graph", text);
        }
        checkInputCount(node);
        deduceInputTypes(m_body, node);
    }
}

} // namespace gs
