#include "engine/run/compiler.h"

#include "engine/ops/registry.h"

namespace gs {
namespace {

Kernel failing(Error error)
{
    return [error = std::move(error)](Call&) { throw Error(error); };
}

Kernel kernelFor(NodeRef node)
{
    const std::string bypass = "Feed its output to bypass it; whatever does not depend on it still runs.";
    if (const std::string problem = node->problem.empty() ? node.calleeProblem() : node->problem; !problem.empty())
        return failing(Error(problem, "The graph is flawed: export it again. " + bypass));
    if (!canRun(*node))
        return failing(
            Error(fmt::format("GraphStep cannot run the {}op {}", node->signature ? "" : "custom ", node->op), bypass));
    try {
        return opRegistry().find(node->op)->kernel(*node);
    } catch (const Error& error) {
        return failing(error);
    }
}

/// In a loop, copying one of these from a slot of its own is quicker than calling its kernel.
Tensor scalarConstantOf(const Node& node)
{
    try {
        return node.op == "Const" && node.tensorAttrShape("value").isScalar() ? node.attr<Tensor>("value") : Tensor();
    } catch (const Error&) {
        return {};
    }
}

bool isForwarding(const Node& node)
{
    return node.op == "Identity" || node.op == "RefIdentity" || node.role == Role::Enter || node.role == Role::Exit
        || node.role == Role::NextIteration || node.role == Role::LoopCond;
}

/// These alias a variable's buffer in TensorFlow, so their consumers see its value as it is when they run.
bool aliasesItsInput(const Node& node)
{
    if (node.role != Role::Enter)
        return node.op == "Identity" || node.role == Role::Switch;
    const std::optional<Attr> isConstant = node.findAttr("is_constant");
    return isConstant && std::holds_alternative<bool>(*isConstant) && std::get<bool>(*isConstant);
}

bool isReference(const ArgSignature* arg)
{
    return arg && arg->isRef;
}

bool hasReferences(const std::vector<ArgSignature>& args)
{
    return std::ranges::any_of(args, &ArgSignature::isRef);
}

/// FNV-1a: unlike std::hash, the same on every machine, as seeded results must be.
uint64_t keyOf(std::string_view path)
{
    uint64_t key = 0xcbf29ce484222325;
    for (const unsigned char byte : path)
        key = (key ^ byte) * 0x100000001b3;
    return key;
}

} // namespace

Compiler::Compiler(const Request& request)
    : m_request(request)
{
}

std::shared_ptr<Plan> Compiler::compile(const Graph& graph)
{
    for (const auto& feed : m_request.feeds)
        m_plan->feedSlots[feed.first] = newSlots();
    for (const Fetch& fetch : m_request.fetches) {
        m_fetchFlags[fetch.tensor] = alwaysLive;
        if (!m_request.feeds.contains(fetch.tensor))
            addRoot(fetch.tensor.node);
    }
    for (const NodeRef target : m_request.targets)
        addRoot(target);

    m_plan->blocks.emplace_back();
    compileSite(graph.root(), {});
    m_plan->blocks.front().end = emit(Action::End, {}) + 1;
    for (const Fetch& fetch : m_request.fetches)
        m_plan->results.push_back({fetch, m_plan->slotOf(fetch.tensor), m_fetchFlags.at(fetch.tensor)});
    return m_plan;
}

void Compiler::addRoot(NodeRef node)
{
    for (; node; node = node.site->caller)
        m_roots[node.site].push_back(node.index);
}

Compiler::Scope Compiler::openScope(const Site& site, std::span<const int> arguments)
{
    const size_t count = site.body.nodes.size();
    Scope scope{.site = site,
                .needed = neededNodes(site, m_roots[&site], m_request.feeds),
                .layout = m_plan->sites[&site] = {std::vector(count, -1), std::vector(count, -1)},
                .flags = std::vector(count, alwaysLive),
                .forwardsReference = std::vector(count, false),
                .arguments = arguments};
    scope.units = scheduleNodes(site.body, scope.needed);
    for (const int index : site.body.order) {
        if (!scope.needed[index])
            continue;
        const Node& node = site.body.nodes[index];
        scope.layout.firstSlots[index] = newSlots(node.outputCount());
        // Its Merge needs the flag before it is compiled.
        if (node.role == Role::NextIteration)
            scope.flags[index] = newFlags();
    }
    return scope;
}

std::vector<int> Compiler::compileSite(const Site& site, std::span<const int> arguments)
{
    Scope scope = openScope(site, arguments);
    compileUnits(scope, -1);
    for (auto& [tensor, flag] : m_fetchFlags) {
        if (tensor.node.site == &site)
            flag = operandOf(scope, {tensor.node.index, tensor.output}).flag;
    }

    std::vector<int> results;
    for (const Port result : site.body.results) {
        const Operand operand = operandOf(scope, result);
        if (operand.flag != alwaysLive)
            emit({.action = Action::ExpectLive, .guards = {operand.flag, alwaysLive}, .node = site.caller});
        results.push_back(valueSlot(operand, {.node = site.caller}));
    }
    return results;
}

void Compiler::compileUnits(Scope& scope, int frame)
{
    for (const Unit unit : scope.units[frame + 1]) {
        if (unit.node >= 0)
            compileNode(scope, unit.node);
        else
            compileFrame(scope, unit.frame);
    }
}

void Compiler::compileNode(Scope& scope, int index)
{
    const NodeRef node = scope.site.node(index);
    if (node->op.starts_with("Placeholder") && m_request.feeds.contains({node, 0})) {
        Step step{.isCounted = true, .node = node};
        scope.layout.steps[index] = emit(std::move(step));
    } else if (!node->problem.empty() || !node.calleeProblem().empty()) {
        Step step = guardedStep(scope, index);
        step.action = Action::Compute;
        step.kernel = kernelFor(node);
        scope.layout.steps[index] = emit(std::move(step));
    } else if (node->role == Role::Merge) {
        compileMerge(scope, index);
    } else if (node->hasCallees()) {
        compileCaller(scope, index, guardedStep(scope, index));
    } else {
        compileOp(scope, index, guardedStep(scope, index));
    }
}

void Compiler::compileOp(Scope& scope, int index, Step step)
{
    const Node& node = *step.node;
    const bool takesReferences = node.signature && hasReferences(node.signature->inputs);
    std::vector<int> inputs;
    for (int input = 0; input < node.inputCount(); ++input) {
        const Operand operand = operandOf(scope, node.inputs[input]);
        const bool aliases = input == 0 && operand.mayBeReference && aliasesItsInput(node);
        const bool keepsReference = aliases || (takesReferences && isReference(node.inputArg(input)));
        inputs.push_back(keepsReference ? operand.slot : valueSlot(operand, step));
        if (aliases)
            scope.forwardsReference[index] = true;
    }
    if (node.role == Role::Argument)
        inputs.push_back(scope.arguments[index]);

    if (node.role == Role::Argument || isForwarding(node)) {
        step.action = Action::Forward;
    } else if (node.role == Role::Switch) {
        step.action = Action::Switch;
    } else {
        step.action = Action::Compute;
        step.kernel = kernelFor(step.node);
        step.wiring.nodeKey = node.isStateful() ? keyOf(step.node.path()) : 0;
    }
    if (const Tensor value = m_plan->blocks[m_block].loop > 0 ? scalarConstantOf(node) : Tensor(); value.hasValue()) {
        step.action = Action::Forward;
        inputs.push_back(m_plan->constants.emplace_back(newSlots(), value).first);
    }
    wire(step, inputs, scope.layout.firstSlots[index], node.outputCount());
    scope.layout.steps[index] = emit(std::move(step));
}

void Compiler::compileMerge(Scope& scope, int index)
{
    const NodeRef node = scope.site.node(index);
    const auto isBackEdge = [&](Port port) { return scope.site.body.nodes[port.node].role == Role::NextIteration; };
    const bool closesLoop = node->inputCount() == 2 && isBackEdge(node->inputs[0]) != isBackEdge(node->inputs[1]);
    Step step{
        .action = closesLoop ? Action::LoopMerge : Action::Merge, .isCounted = true, .flag = newFlags(), .node = node};
    std::vector<int> inputs;
    std::vector<int> flags;
    for (const Port port : node->inputs) {
        const Operand operand = operandOf(scope, port);
        const Step reader{.guards = {operand.flag, alwaysLive}, .node = node};
        inputs.push_back(node->op == "RefMerge" ? operand.slot : valueSlot(operand, reader));
        flags.push_back(operand.flag);
    }
    if (closesLoop)
        flags.push_back(isBackEdge(node->inputs[0]) ? 1 : 0);
    step.operands = m_plan->keep(flags);
    scope.flags[index] = step.flag;
    wire(step, inputs, scope.layout.firstSlots[index], node->outputCount());
    scope.layout.steps[index] = emit(std::move(step));
}

Compiler::Operand Compiler::operandOf(const Scope& scope, Port port) const
{
    if (const auto fed = m_plan->feedSlots.find(scope.site.tensor(port)); fed != m_plan->feedSlots.end())
        return {fed->second};
    const Node& source = scope.site.body.nodes[port.node];
    const bool hasOwnFlags = source.role == Role::Switch && scope.flags[port.node] != alwaysLive;
    return {.slot = scope.layout.firstSlots[port.node] + port.output,
            .flag = scope.flags[port.node] + (hasOwnFlags ? 1 + port.output : 0),
            .mayBeReference = scope.forwardsReference[port.node]
                || (source.signature && hasReferences(source.signature->outputs)
                    && isReference(source.outputArg(port.output)))};
}

Step Compiler::guardedStep(Scope& scope, int index)
{
    const NodeRef node = scope.site.node(index);
    std::vector<int> guards;
    for (const Port port : node->inputs)
        guards.push_back(port.isValid() ? operandOf(scope, port).flag : alwaysLive);
    for (const int control : node->controls)
        guards.push_back(scope.flags[control]);
    std::erase_if(guards, [&](int flag) { return flag == alwaysLive || node->op == "ControlTrigger"; });
    std::ranges::sort(guards);
    guards.erase(std::unique(guards.begin(), guards.end()), guards.end());
    while (guards.size() > 2) {
        const Step join{.guards = {guards.back(), guards.end()[-2]}, .flag = newFlags(), .node = node};
        guards.pop_back();
        guards.back() = join.flag;
        emit(join);
    }

    Step step{.isCounted = true, .node = node};
    std::ranges::copy(guards, step.guards);
    if (node->role == Role::Switch)
        step.flag = newFlags(1 + node->outputCount());
    else if (node->role == Role::NextIteration)
        step.flag = scope.flags[index];
    else if (guards.size() == 2)
        step.flag = newFlags();
    // A node with one guard is dead exactly when that is set, and needs no flag of its own.
    scope.flags[index] = step.flag == unusedFlag ? step.guards[0] : step.flag;
    return step;
}

int Compiler::valueSlot(const Operand& operand, const Step& consumer)
{
    if (!operand.mayBeReference)
        return operand.slot;
    Step read{.action = Action::Read, .guards = {consumer.guards[0], consumer.guards[1]}, .node = consumer.node};
    const int slot = newSlots();
    wire(read, {&operand.slot, 1}, slot, 1);
    emit(std::move(read));
    return slot;
}

void Compiler::wire(Step& step, std::span<const int> inputs, int firstOutput, int outputCount)
{
    step.wiring.inputs = m_plan->keep(inputs).data();
    step.wiring.inputCount = static_cast<int>(inputs.size());
    step.wiring.firstOutput = firstOutput;
    step.wiring.outputCount = outputCount;
}

int Compiler::emit(Step step)
{
    step.block = m_block;
    m_plan->steps.push_back(std::move(step));
    return position() - 1;
}

int Compiler::emit(Action action, NodeRef node, std::span<const int> inputs, int output)
{
    Step step{.action = action, .node = node};
    wire(step, inputs, std::max(output, 0), output >= 0 ? 1 : 0);
    return emit(std::move(step));
}

PlanPtr compilePlan(const Graph& graph, const Request& request, Values values)
{
    std::shared_ptr<Plan> plan = Compiler(request).compile(graph);
    if (values == Values::Release)
        planReleases(*plan);
    return plan;
}

} // namespace gs
