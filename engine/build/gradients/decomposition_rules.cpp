// Decompositions of matrices, and the solvers that rest on them.
#include "engine/build/gradients/rules.h"

namespace gs::build {
namespace {

Value transposed(Value x)
{
    return make("Einsum", {x}, {{"equation", std::string("...ij->...ji")}});
}

Value band(Value x, int below, int above)
{
    return make("MatrixBandPart", {x, below, above});
}

/// The lower triangle, with half of the diagonal.
Value lowerHalf(Value x)
{
    return band(x, -1, 0) - band(x, 0, 0) * 0.5;
}

Value asRow(Value x)
{
    return make("ExpandDims", {x, -2});
}

Value asColumn(Value x)
{
    return make("ExpandDims", {x, -1});
}

/// Divides element (i, j) by values[j] - values[i], and leaves zeros where those are equal.
Value overGaps(Value x, Value values)
{
    return make("DivNoNan", {x, asRow(values) - asColumn(values)});
}

Value solved(Value triangle, Value side, bool isLower, bool isFlipped)
{
    return make("MatrixTriangularSolve", {triangle, side}, {{"lower", isLower}, {"adjoint", isFlipped}});
}

/// The rows and columns of the first input, which decide between formulas.
std::pair<int64_t, int64_t> sizesOf(In g)
{
    const Shape& shape = g.x().shape();
    if (shape[-2] == unknownDim || shape[-1] == unknownDim)
        throw Error(fmt::format("its gradient needs the matrix's sizes, but the shape is {}", shape),
                    "Give them with set_shape.", std::string(g.node().name));
    return {shape[-2], shape[-1]};
}

[[noreturn]] void refuseFullMatrices(In g)
{
    throw Error("its further vectors are arbitrary, and have no gradient", "Set full_matrices to False.",
                std::string(g.node().name));
}

Value cholesky(In g)
{
    const Value left = solved(g.y(), lowerHalf(batchProduct(g.y(), g.dy(), true)), true, true);
    const Value both = solved(g.y(), transposed(left), true, true);
    return (both + transposed(both)) * 0.5;
}

void triangularSolve(Grad& g)
{
    const bool isLower = g.node().attr<bool>("lower");
    const bool isFlipped = g.node().attr<bool>("adjoint");
    const Value bySide = solved(g.x(), g.dy(), isLower, !isFlipped);
    g.set(1, sumTo(bySide, g.x(1)));
    if (!g.wants(0))
        return;
    const Value full = isFlipped ? batchProduct(g.y(), bySide, false, true) : batchProduct(bySide, g.y(), false, true);
    g.set(0, sumTo(-band(full, isLower ? -1 : 0, isLower ? 0 : -1), g.x()));
}

void leastSquares(Grad& g)
{
    const auto [rows, columns] = sizesOf(g);
    const bool isTall = rows >= columns;
    const Value a = g.x();
    const Value gram = batchProduct(a, a, isTall, !isTall);
    const Value ridged = make("MatrixSetDiag", {gram, make("MatrixDiagPart", {gram}) + castTo(g.x(2), a.dtype())});
    const auto overGram = [&](Value side) { return make("MatrixSolve", {ridged, side}); };
    const Value pulled = overGram(isTall ? g.dy() : batchProduct(a, g.dy()));
    const Value bySide = isTall ? batchProduct(a, pulled) : pulled;
    const Value rest = isTall ? batchProduct(g.x(1) - batchProduct(a, g.y()), pulled, false, true)
                              : batchProduct(overGram(g.x(1)), g.dy() - batchProduct(a, bySide, true), false, true);
    g.set(0, rest - batchProduct(bySide, g.y(), false, true));
    g.set(1, bySide);
}

/// For a square `r`.
Value throughQr(Value q, Value r, Value dq, Value dr)
{
    const Value half = lowerHalf(batchProduct(r, dr, false, true) - batchProduct(dq, q, true));
    return transposed(solved(r, transposed(dq + batchProduct(q, half + transposed(half))), false, false));
}

Value qr(In g)
{
    const auto [rows, columns] = sizesOf(g);
    if (rows > columns && g.node().attr<bool>("full_matrices"))
        refuseFullMatrices(g);
    if (rows >= columns)
        return throughQr(g.y(0), g.y(1), g.dy(0), g.dy(1));
    const auto cut = [sizes = Ints{rows, -1}](Value x) {
        return make("SplitV", {x, sizes, -1}, {{"num_split", int64_t{2}}}).op->outputs();
    };
    const Values dr = cut(g.dy(1));
    const Value dq = g.dy(0) + batchProduct(cut(g.x())[1], dr[1], false, true);
    return make("ConcatV2", {throughQr(g.y(0), cut(g.y(1))[0], dq, dr[0]), batchProduct(g.y(0), dr[1]), -1});
}

/// The op reads only the lower triangle.
Value eigen(In g)
{
    const bool hasVectors = g.node().attr<bool>("compute_v");
    const Value vectors = hasVectors ? g.y(1) : make("SelfAdjointEigV2", {g.x()}).op->output(1);
    Value middle = make("MatrixDiag", {g.dy(0)});
    if (hasVectors && g.has(1))
        middle = middle + overGaps(batchProduct(vectors, g.dy(1), true), g.y(0));
    const Value full = batchProduct(vectors, batchProduct(middle, vectors, false, true));
    return lowerHalf(full + transposed(full));
}

/// The share of one side's singular vectors, as if they were the left ones.
Value bySingularVectors(Value own, Value other, Value values, Value gradient)
{
    const Value within = batchProduct(own, gradient, true);
    const Value turned = overGaps(within - transposed(within), square(values)) * asRow(values);
    const Value outside = make("DivNoNan", {gradient - batchProduct(own, within), asRow(values)});
    return batchProduct(batchProduct(own, turned) + outside, other, false, true);
}

Value svd(In g)
{
    const bool hasVectors = g.node().attr<bool>("compute_uv");
    const bool isFull = g.node().attr<bool>("full_matrices");
    if (hasVectors && isFull && (g.has(1) || g.has(2)) && sizesOf(g).first != sizesOf(g).second)
        refuseFullMatrices(g);
    const Values parts = (hasVectors && !isFull ? g.y() : make("Svd", {g.x()})).op->outputs();
    Value total = batchProduct(parts[1] * asRow(g.dy(0)), parts[2], false, true);
    if (hasVectors && g.has(1))
        total = total + bySingularVectors(g.y(1), g.y(2), g.y(0), g.dy(1));
    if (hasVectors && g.has(2))
        total = total + transposed(bySingularVectors(g.y(2), g.y(1), g.y(0), g.dy(2)));
    return total;
}

} // namespace

void addDecompositionRules(Rules& rules)
{
    rules.each({"Cholesky"}, {cholesky});
    rules.add({"MatrixTriangularSolve"}, triangularSolve);
    rules.add({"MatrixSolveLs"}, leastSquares);
    rules.each({"Qr"}, {qr});
    rules.each({"SelfAdjointEigV2"}, {eigen});
    rules.each({"Svd"}, {svd});
}

} // namespace gs::build
