// Products of matrices, and solving.

#include "engine/build/gradients/rules.h"

namespace gs::build {
namespace {

Value plainProduct(Value a, Value b, bool flipA, bool flipB)
{
    return make("MatMul", {a, b}, {{"transpose_a", flipA}, {"transpose_b", flipB}});
}

void multiply(Grad& g)
{
    const bool isBatched = g.node().op.starts_with("Batch");
    const auto product = isBatched ? batchProduct : plainProduct;
    const bool flipA = g.node().attr<bool>(isBatched ? "adj_x" : "transpose_a");
    const bool flipB = g.node().attr<bool>(isBatched ? "adj_y" : "transpose_b");
    const auto set = [&](int input, Value full) { g.set(input, isBatched ? sumTo(full, g.x(input)) : full); };
    if (g.wants(0))
        set(0, flipA ? product(g.x(1), g.dy(), flipB, true) : product(g.dy(), g.x(1), false, !flipB));
    if (g.wants(1))
        set(1, flipB ? product(g.dy(), g.x(0), true, flipA) : product(g.x(0), g.dy(), !flipA, false));
}

Value einsum(std::vector<Operand> operands, const std::string& from, const std::string& to)
{
    return from == to ? operands.front().value : make("Einsum", std::move(operands), {{"equation", from + "->" + to}});
}

std::string ellipsisOf(const std::string& subscripts)
{
    return subscripts.find('.') == std::string::npos ? "" : "...";
}

/// `others` are the subscripts of `operands`: the output's gradient, and the other input if there is one.
Value einsumPartial(Value x, const std::string& own, std::vector<Operand> operands, const std::string& others)
{
    std::string labels;
    std::string shared;
    for (const char label : own) {
        if (label == '.' || labels.find(label) != std::string::npos)
            continue;
        labels += label;
        shared += others.find(label) == std::string::npos ? "" : std::string(1, label);
    }
    // With any ellipsis first and each label once, broadcasting lines up from the right.
    const std::string plain = ellipsisOf(own) + labels;
    const Value like = einsum({x}, own, plain);
    Value partial = einsum(std::move(operands), others, ellipsisOf(others) + shared);
    for (int fromEnd = 1; fromEnd <= std::ssize(labels); ++fromEnd) {
        if (shared.find(labels[labels.size() - fromEnd]) == std::string::npos)
            partial = make("ExpandDims", {partial, -fromEnd});
    }
    if (shared != labels)
        partial = partial + zerosLike(like);
    return einsum({ellipsisOf(others).empty() ? partial : sumTo(partial, like)}, plain, own);
}

void einsumGradient(Grad& g)
{
    const std::string equation = g.node().attr<std::string>("equation");
    const size_t arrow = equation.find("->");
    const size_t comma = std::min(equation.find(','), arrow);
    require(arrow != std::string::npos && g.inputCount() == (comma < arrow ? 2 : 1), "the equation {} does not fit",
            equation);
    const std::string output = equation.substr(arrow + 2);
    if (g.inputCount() == 1)
        return g.set(0, einsumPartial(g.x(), equation.substr(0, arrow), {g.dy()}, output));
    const std::array inputs{equation.substr(0, comma), equation.substr(comma + 1, arrow - comma - 1)};
    for (const int input : {0, 1}) {
        if (g.wants(input))
            g.set(input,
                  einsumPartial(g.x(input), inputs[input], {g.dy(), g.x(1 - input)}, output + ',' + inputs[1 - input]));
    }
}

Value inverse(In g)
{
    const bool isFlipped = g.node().attr<bool>("adjoint");
    return -batchProduct(g.y(), batchProduct(g.dy(), g.y(), isFlipped, !isFlipped), !isFlipped, false);
}

Value timesInverseTransposed(In g, Value factors)
{
    return make("ExpandDims", {make("ExpandDims", {factors, -1}), -1})
        * make("MatrixInverse", {g.x()}, {{"adjoint", true}});
}

void solve(Grad& g)
{
    const bool isFlipped = g.node().attr<bool>("adjoint");
    const Value bySide = make("MatrixSolve", {g.x(), g.dy()}, {{"adjoint", !isFlipped}});
    g.set(1, bySide);
    if (g.wants(0))
        g.set(0, -(isFlipped ? batchProduct(g.y(), bySide, false, true) : batchProduct(bySide, g.y(), false, true)));
}

} // namespace

void addLinalgRules(Rules& rules)
{
    rules.add({"MatMul", "SparseMatMul", "BatchMatMul", "BatchMatMulV2", "BatchMatMulV3"}, multiply);
    rules.add({"Einsum"}, einsumGradient);
    rules.each({"MatrixInverse"}, {inverse});
    rules.each({"MatrixDeterminant"}, {[](In g) { return timesInverseTransposed(g, g.dy() * g.y()); }});
    rules.each({"LogMatrixDeterminant"}, {[](In g) { return timesInverseTransposed(g, g.dy(1)); }});
    rules.add({"MatrixSolve"}, solve);
    rules.each({"Cross"},
               {[](In g) {
                    return make("Cross", {g.x(1), g.dy()});
                },
                [](In g) {
                    return make("Cross", {g.dy(), g.x()});
                }});
}

} // namespace gs::build
