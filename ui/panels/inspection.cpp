#include "ui/panels/inspection.h"

#include "engine/analysis/purposes.h"
#include "ui/panels/values.h"
#include "ui/session/text.h"

namespace gs {
namespace {

void addTensor(Inspection& inspection, const Moment& moment, TensorRef tensor, const QString& role)
{
    if (!tensor) {
        inspection.entries.push_back({.hint = "The file names an input that does not exist."});
        inspection.tensorRows.push_back({{.text = "missing", .detail = role, .tint = &Theme::error}});
        return;
    }
    const Observation observation = observeOrWeight(moment, tensor);
    const Tensor& value = observation.value;
    const Cell brief = valueCell(observation);
    const bool isArray = isNumeric(value.dtype()) || value.dtype() == DType::String;
    QString hint = sentence(brief.text);
    if (observation.status == NodeState::Failed)
        hint = "This op failed. Click one of its inputs above to see that one's values.";
    if (!moment.hasRun() && !value.hasValue())
        hint = "No value yet. Press F5 to run, or Ctrl+F10 to run to here.";
    inspection.entries.push_back({tensor, isArray ? value : Tensor(), hint});

    const Fact& fact = moment.model->shapes().fact(tensor);
    const bool isHandle = isArray && tensor.dtype() == DType::Resource && !fact.contents.empty();
    const Fact& shown = isHandle ? fact.contents.front() : fact;
    const bool isSaid = value.hasValue() || moment.hasRun();
    inspection.tensorRows.push_back({
        {.text = shortName(tensor),
         .detail = role
             + (!isSaid ? ""
                        : (isStale(moment, observation) ? " was "
                               : value.hasValue()       ? " = "
                                                        : " · ")
                        + brief.text),
         .tint = brief.tint == &Theme::mutedText ? &Theme::text : brief.tint},
        {.text = qt(shown.shape.toString()), .detail = qt(nameOf(isHandle ? shown.dtype : tensor.dtype()))},
        {.text = isArray ? qt(value.shape().toString()) : "–",
         .detail = " ",
         .tint = isArray && value.shape() != shown.shape ? &Theme::accent : &Theme::text},
    });
}

void addAttribute(Inspection& inspection, const QString& name, const QString& value)
{
    inspection.attributeRows.push_back({{.text = name, .tint = &Theme::mutedText}, {value.left(2000)}});
}

void addAttributes(Inspection& inspection, NodeRef node)
{
    for (const std::string_view name : node->attrNames()) {
        try {
            addAttribute(inspection, qt(name), qt(attrText(node->findAttr(name).value_or(Attr{}))));
        } catch (const Error& error) {
            addAttribute(inspection, qt(name), qt(error.cause));
        }
    }
    for (const int control : node->controls)
        addAttribute(inspection, "runs after", qt(node.site->node(control).path()));
}

QString statusText(const Moment& moment, NodeRef node)
{
    switch (moment.status(node)) {
    case NodeState::Unneeded:
        return "not needed by the fetches";
    case NodeState::Pending:
        return "has not run yet";
    case NodeState::Ran:
        return moment.stop.node == node ? "has just run" : "has run";
    case NodeState::RanEarlier:
        return "ran in an earlier iteration";
    case NodeState::Dead:
        return "on a branch not taken";
    case NodeState::Failed:
        return "failed";
    }
    return {};
}

QString problemText(const Moment& moment, NodeRef node)
{
    if (moment.stop.error && moment.stop.node == node)
        return sentence(qt(moment.stop.error->cause));
    for (const std::string& problem : {node->problem, node.calleeProblem(), moment.model->shapes().conflict(node)}) {
        if (!problem.empty())
            return sentence(qt(problem));
    }
    if (moment.model->summary().unsupported.contains(std::string(node->op)))
        return "GraphStep cannot run this op. Feed its output to bypass it.";
    return {};
}

} // namespace

Inspection inspectNode(const Moment& moment, NodeRef node)
{
    constexpr int mostTensors = 1000;
    Inspection inspection{qt(node.path()), qt(node->op), problemText(moment, node)};
    if (!node->device.empty())
        inspection.subtitle += " on " + qt(node->device);
    if (moment.hasRun())
        inspection.subtitle += " · " + statusText(moment, node);
    for (int output = 0; output < std::min(node->outputCount(), mostTensors); ++output)
        addTensor(inspection, moment, {node, output}, "output");
    for (int input = 0; input < std::min(node->inputCount(), mostTensors); ++input) {
        const ArgSignature* argument = node->inputArg(input);
        const bool hasName = argument && !argument->name.starts_with("input");
        addTensor(inspection, moment, node.site->tensor(node->inputs[input]),
                  hasName ? "input " + qt(argument->name) : "input");
    }
    addAttributes(inspection, node);
    return inspection;
}

Inspection inspectScope(const Moment& moment, const Selection& scope, const std::vector<NodeRef>& nodes)
{
    constexpr size_t mostTensors = 50;
    Inspection inspection{scope.name.isEmpty() ? scope.title : scope.name,
                          counted(scope.nodeCount, "node") + " · " + counted(scope.parameters, "parameter")};
    const Summary& summary = moment.model->summary();
    const std::unordered_set<NodeRef> inside(nodes.begin(), nodes.end());
    std::set<TensorRef> outputs;
    std::map<std::string_view, int> opCounts;
    for (const NodeRef node : nodes) {
        ++opCounts[node->op];
        if (node->role == Role::Argument || isVariableOp(*node))
            continue; // They only bring the weights in.
        for (const Use& use : node.site->body.uses[node.index]) {
            const bool servesModel = node.site->caller || summary.purposes[use.node] == summary.purposes[node.index];
            if (use.output >= 0 && servesModel && !inside.contains(node.site->node(use.node))
                && outputs.size() < mostTensors)
                outputs.insert({node, use.output});
        }
    }
    for (const TensorRef tensor : outputs)
        addTensor(inspection, moment, tensor, "output");
    for (const NodeRef weight : summary.weights) {
        if (inside.contains(weight) && inspection.entries.size() < 2 * mostTensors)
            addTensor(inspection, moment, {weight, 0}, "weight");
    }
    if (scope.flops > 0)
        addAttribute(inspection, "FLOPs", grouped(std::llround(scope.flops)));
    for (const auto& [op, count] : opCounts)
        addAttribute(inspection, qt(op), counted(count, "node"));
    return inspection;
}

} // namespace gs
