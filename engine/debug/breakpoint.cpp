#include "engine/debug/breakpoint.h"

#include "engine/debug/wording.h"
#include "engine/graph/names.h"
#include "engine/run/plan.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/statistics.h"

#include <re2/re2.h>

#include <iomanip>
#include <sstream>

namespace gs {
namespace {

using Stat = Condition::Stat;
using Comparison = Condition::Comparison;

const std::string usage = "Write: break NODE [iteration I[,J...]] [if value|min|max|mean|absmax|size OP NUMBER].";

bool compare(double value, Comparison comparison, double number)
{
    // Asking whether something is NaN should get the answer that people mean.
    const bool equal = value == number || (std::isnan(value) && std::isnan(number));
    switch (comparison) {
    case Comparison::Less:
        return value < number;
    case Comparison::LessEqual:
        return value <= number;
    case Comparison::Greater:
        return value > number;
    case Comparison::GreaterEqual:
        return value >= number;
    case Comparison::Equal:
        return equal;
    case Comparison::NotEqual:
        break;
    }
    return !equal;
}

double statisticOf(const Tensor& tensor, Stat stat)
{
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const Statistics statistics = statisticsOf(tensor);
    if (statistics.nans > 0)
        return std::nan("");
    const double above = statistics.positiveInfinities > 0 ? infinity : std::nan("");
    const double below = statistics.negativeInfinities > 0 ? -infinity : std::nan("");
    const double min = std::fmin(std::fmin(statistics.min, below), above);
    const double max = std::fmax(std::fmax(statistics.max, below), above);
    if (stat == Stat::Mean)
        return std::isinf(min) || std::isinf(max) ? min + max : statistics.mean;
    return stat == Stat::Min ? min : stat == Stat::Max ? max : std::fmax(std::abs(min), std::abs(max));
}

Condition parseCondition(std::string_view text)
{
    static const std::map<std::string, Stat> stats{{"value", Stat::Value},   {"min", Stat::Min},
                                                   {"max", Stat::Max},       {"mean", Stat::Mean},
                                                   {"absmax", Stat::AbsMax}, {"size", Stat::Size}};
    static const std::map<std::string, Comparison> comparisons{
        {"<", Comparison::Less},          {"<=", Comparison::LessEqual}, {">", Comparison::Greater},
        {">=", Comparison::GreaterEqual}, {"==", Comparison::Equal},     {"=", Comparison::Equal},
        {"!=", Comparison::NotEqual}};
    std::string stat;
    std::string comparison;
    std::string digits;
    RE2::FullMatch(lowerCase(text), R"(\s*(\w+)\s*([<>=!]+)\s*(\S+)\s*)", &stat, &comparison, &digits);
    const std::optional<double> number =
        parseBool(digits) ? std::optional<double>(*parseBool(digits)) : parseNumber<double>(digits);
    if (!stats.contains(stat) || !comparisons.contains(comparison) || !number)
        throw Error(fmt::format("\"{}\" is not a condition", text), usage);
    return {stats.at(stat), comparisons.at(comparison), *number};
}

/// The LoopCond of the v1 loop that has this name, among the nodes of its scope.
NodeRef loopNamed(const std::string& name, const std::vector<NodeRef>& scope)
{
    const auto condition = std::ranges::find_if(scope, [&](NodeRef node) {
        return node->role == Role::LoopCond && node->frame >= 0
            && Block{.kind = Block::Kind::Loop, .node = node}.name() == name;
    });
    return condition != scope.end() ? *condition : NodeRef{};
}

void findPlace(Breakpoint& breakpoint, const Graph& graph, const std::string& name)
{
    if (RE2::PartialMatch(name, R"(:\d+$)")) {
        const TensorRef tensor = findTensor(graph, name);
        breakpoint.nodes = {tensor.node};
        breakpoint.output = tensor.output;
        return;
    }
    breakpoint.nodes = findNodeOrScope(graph, name);
    if (breakpoint.condition || name.ends_with('/'))
        return;
    const bool isWhile = breakpoint.nodes.size() == 1 && breakpoint.nodes.front()->role == Role::While;
    if (const NodeRef loop = isWhile ? breakpoint.nodes.front() : loopNamed(name, breakpoint.nodes)) {
        breakpoint.kind = Breakpoint::Kind::Loop;
        breakpoint.nodes = {loop};
    }
}

std::vector<NodeRef> nodesOfType(const Graph& graph, const std::string& type)
{
    std::vector<NodeRef> nodes;
    const std::string wanted = lowerCase(type);
    graph.forEachNode([&](NodeRef node) {
        if (node->op.size() == wanted.size() && lowerCase(node->op) == wanted)
            nodes.push_back(node);
    });
    if (nodes.empty())
        throw Error(fmt::format("the graph has no op of type {}", type), "`graphstep info` lists its op types.");
    return nodes;
}

int loopDepthOf(NodeRef node)
{
    int depth = 0;
    for (; node; node = node.site->caller) {
        for (int frame = node->frame; frame >= 0; frame = node.site->body.frames[frame].parent)
            ++depth;
        depth -= node->role == Role::Exit && node->frame >= 0 ? 1 : 0;
        depth += node.site->caller && node.site->caller->role == Role::While ? 1 : 0;
    }
    return depth;
}

void checkIterations(const Breakpoint& breakpoint, const std::string& name)
{
    int depth = 0;
    for (const NodeRef node : breakpoint.nodes)
        depth = std::max(depth,
                         loopDepthOf(node)
                             + (breakpoint.kind == Breakpoint::Kind::Loop && node->role == Role::While ? 1 : 0));
    if (std::ssize(breakpoint.iterations) > depth)
        throw Error(depth == 0
                        ? fmt::format("{} is in no loop", name)
                        : fmt::format("{} is at loop depth {}, not {}", name, depth, breakpoint.iterations.size()),
                    depth == 0 ? "Leave out the iteration." : "Give one iteration for each, the outermost first.");
}

} // namespace

bool Condition::holdsFor(const Tensor& tensor) const
{
    if (stat == Stat::Size)
        return tensor.hasValue() && compare(static_cast<double>(tensor.size()), comparison, number);
    if (!isNumeric(tensor.dtype()) || tensor.size() == 0)
        return false;
    // "== 0.1" means the float32 that prints as 0.1.
    const bool isNarrow = isFloat(tensor.dtype()) && tensor.dtype() != DType::Float64;
    const double rounded = isNarrow ? cast(Tensor::scalar(number), tensor.dtype()).toDouble() : number;
    const double wanted = std::isinf(rounded) ? number : rounded;
    if (stat != Stat::Value && (tensor.size() > 1 || isComplex(tensor.dtype())))
        return compare(statisticOf(tensor, stat), comparison, wanted);
    const Tensor values = cast(tensor, DType::Float64);
    return std::ranges::any_of(values.values<double>(), [&](double value) {
        return compare(stat == Stat::AbsMax ? std::abs(value) : value, comparison, wanted);
    });
}

Breakpoint parseBreakpoint(const Graph& graph, std::string_view text)
{
    text = trimmed(text);
    Breakpoint breakpoint{.text = std::string(text)};
    if (const std::string lower = lowerCase(text); lower == "nan" || lower == "inf") {
        breakpoint.kind = lower == "nan" ? Breakpoint::Kind::NaN : Breakpoint::Kind::Inf;
        return breakpoint;
    }
    const bool byType = text.starts_with("op ") && !RE2::PartialMatch(text, R"(^op\s+(iteration|if)\s)");
    if (byType)
        takeWord(text);
    const std::string name = takeWord(text);
    std::string iterations;
    std::string condition;
    if (name.empty()
        || !RE2::FullMatch(text, R"((?i)(?:iteration\s+(.+?))?\s*(?:\bif\s+(.+))?)", &iterations, &condition))
        throw Error(fmt::format("\"{}\" is not a breakpoint", breakpoint.text), usage);
    for (const std::string_view iteration : split(iterations, ","))
        breakpoint.iterations.push_back(parseCount(iteration, "an iteration"));
    if (!condition.empty())
        breakpoint.condition = parseCondition(condition);

    if (byType)
        breakpoint.nodes = nodesOfType(graph, name);
    else
        findPlace(breakpoint, graph, name);
    checkIterations(breakpoint, name);
    return breakpoint;
}

std::string quotedName(std::string_view name)
{
    const std::string lower = lowerCase(name);
    if (name.find_first_of(" \t\"=") == std::string_view::npos && lower != "nan" && lower != "inf" && !name.empty())
        return std::string(name);
    return (std::ostringstream() << std::quoted(name)).str();
}

} // namespace gs
