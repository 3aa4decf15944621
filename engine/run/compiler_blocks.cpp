#include "engine/run/compiler.h"

namespace gs {
namespace {

constexpr int maxNesting = 500;

void checkFunction(const Site& site, size_t arguments, size_t results)
{
    const Body& body = site.body;
    const auto refuse = [&](const std::string& cause) {
        throw Error(fmt::format("its function {} {}", body.name, cause), "The graph is flawed: export it again.",
                    site.caller.path());
    };
    if (body.argumentCount != static_cast<int64_t>(arguments))
        refuse(fmt::format("takes {} arguments, but is given {}", body.argumentCount, arguments));
    if (body.results.size() != results)
        refuse(fmt::format("has {} results, but {} are expected", body.results.size(), results));
    if (!std::ranges::all_of(body.results, &Port::isValid))
        refuse("returns a tensor that does not exist");
}

/// Any node of the frame will do to name it, but its LoopCond is the natural one.
int representativeOf(const Body& body, int frame)
{
    if (body.frames[frame].condition >= 0)
        return body.frames[frame].condition;
    return static_cast<int>(std::ranges::find(body.nodes, frame, &Node::frame) - body.nodes.begin());
}

} // namespace

void Compiler::openBlock(Block::Kind kind, NodeRef node, std::string role)
{
    const Block& parent = m_plan->blocks[m_block];
    if (parent.depth >= maxNesting)
        throw Error(fmt::format("loops and calls nest deeper than the limit of {}", maxNesting), "", node.path());
    const int index = static_cast<int>(m_plan->blocks.size());
    m_plan->blocks.push_back({.kind = kind,
                              .parent = m_block,
                              .depth = parent.depth + 1,
                              .node = node,
                              .role = std::move(role),
                              .begin = position(),
                              .loop = kind == Block::Kind::Loop ? index : parent.loop});
    m_block = index;
}

void Compiler::closeBlock()
{
    m_plan->blocks[m_block].end = position();
    m_block = m_plan->blocks[m_block].parent;
}

int Compiler::beginLoop(NodeRef node)
{
    // It resets the counter of the block that follows it.
    emit(Action::BeginLoop, node);
    openBlock(Block::Kind::Loop, node);
    return emit({.action = Action::Iterate, .isCounted = true, .node = node});
}

void Compiler::compileFrame(Scope& scope, int frame)
{
    const Body& body = scope.site.body;
    const NodeRef node = scope.site.node(representativeOf(body, frame));

    // A loop on a branch that is not taken is gone through once, all dead, and begins no iteration.
    int entered = alwaysLive;
    std::vector<int> continuing;
    for (const Unit unit : scope.units[frame + 1]) {
        const Node* member = unit.node >= 0 ? &body.nodes[unit.node] : nullptr;
        if (member && member->role == Role::NextIteration)
            continuing.push_back(scope.flags[unit.node]);
        for (const Port input :
             member && member->role == Role::Merge ? std::span(member->inputs) : std::span<const Port>{}) {
            if (input.isValid() && body.nodes[input.node].role == Role::Enter)
                entered = operandOf(scope, input).flag;
        }
    }

    const int iterate = beginLoop(node);
    m_plan->steps[iterate].guards[0] = entered;
    compileUnits(scope, frame);
    emit({.action = Action::RepeatIfLive, .target = iterate, .operands = m_plan->keep(continuing), .node = node});
    closeBlock();
    emit(Action::Mark, node);
}

void Compiler::compileCaller(Scope& scope, int index, Step step)
{
    const NodeRef node = step.node;
    const int firstOutput = scope.layout.firstSlots[index];
    const int opening = emit({.guards = {step.guards[0], step.guards[1]}, .node = node});
    std::vector<int> inputs;
    for (const Port port : node->inputs)
        inputs.push_back(valueSlot(operandOf(scope, port), {.node = node}));

    if (node->role == Role::While) {
        compileWhile(node, inputs, firstOutput);
    } else if (node->role == Role::Call) {
        openBlock(Block::Kind::Call, node);
        compileInto(*node.callees().front(), inputs, firstOutput);
        closeBlock();
    } else {
        compileBranches(node, inputs, firstOutput);
    }
    m_plan->steps[opening].target = position();
    wire(step, {}, firstOutput, node->outputCount());
    scope.layout.steps[index] = emit(std::move(step));
}

void Compiler::compileInto(const Site& site, std::span<const int> arguments, int firstOutput)
{
    checkFunction(site, arguments.size(), site.caller->outputCount());
    const std::vector<int> results = compileSite(site, arguments);
    for (int output = 0; output < std::ssize(results); ++output) {
        const bool isInvariant = site.caller->role == Role::While && site.body.results[output] == Port{output, 0};
        if (!isInvariant)
            emit(Action::Forward, site.caller, {&results[output], 1}, firstOutput + output);
    }
}

void Compiler::compileWhile(NodeRef node, std::span<const int> inputs, int firstOutput)
{
    // The node's own outputs carry the loop's variables from one iteration to the next.
    std::vector<int> carried;
    for (const int& input : inputs)
        emit(Action::Forward, node, {&input, 1}, carried.emplace_back(firstOutput + std::ssize(carried)));

    const int iterate = beginLoop(node);
    const Site& condition = *node.callees()[0];
    checkFunction(condition, carried.size(), 1);
    const int test = emit(Action::LeaveUnless, node, compileSite(condition, carried));
    compileInto(*node.callees()[1], carried, firstOutput);
    emit({.action = Action::Jump, .target = iterate, .node = node});
    closeBlock();
    const int after = emit(Action::Mark, node);
    m_plan->steps[test].target = after;
}

void Compiler::compileBranches(NodeRef node, std::span<const int> inputs, int firstOutput)
{
    const int choice = emit(Action::Branch, node, inputs.first(1));
    std::vector<int> starts;
    std::vector<int> exits;
    for (const Site* branch : node.callees()) {
        starts.push_back(position());
        openBlock(Block::Kind::Branch, node, branch->role);
        compileInto(*branch, inputs.subspan(1), firstOutput);
        exits.push_back(emit(Action::Jump, node));
        closeBlock();
    }
    m_plan->steps[choice].operands = m_plan->keep(starts);
    for (const int exit : exits)
        m_plan->steps[exit].target = position();
}

} // namespace gs
