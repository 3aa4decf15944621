// Reductions, running totals and segments.

#include "engine/build/gradients/rules.h"

namespace gs::build {
namespace {

/// A value shaped as the reduction's output, with the reduced axes put back at size 1.
Value withKeptAxes(In g, Value reduced)
{
    if (g.node().attr<bool>("keep_dims") || g.y().shape().isScalar())
        return reduced;
    const Value axes = make("FloorMod", {castTo(g.x(1), DType::Int32), rankOf(g.x())});
    const Value shape = make("DynamicStitch", {allAxes(g.x()), axes, shapeOf(g.x()), make("OnesLike", {axes})});
    return make("Reshape", {reduced, shape});
}

Value spread(In g)
{
    return make("BroadcastTo", {withKeptAxes(g, g.dy()), shapeOf(g.x())});
}

Value mean(In g)
{
    const Value count = make("FloorDiv", {sizeOf(g.x()), make("Maximum", {sizeOf(g.y()), 1})});
    return spread(g) / castTo(count, g.x().dtype());
}

/// Ties share the gradient.
Value extreme(In g)
{
    const Value chosen = castTo(make("Equal", {withKeptAxes(g, g.y()), g.x()}), g.x().dtype());
    return chosen / sum(chosen, g.x(1), true) * withKeptAxes(g, g.dy());
}

/// For each element, the product of the others in its group, without dividing by zero. `overGroup` gives each
/// element its group's "Sum" or "Prod".
Value productOfOthers(Value x, const std::function<Value(std::string_view, Value)>& overGroup)
{
    const Value isZero = make("Equal", {x, 0});
    const Value zeros = castTo(isZero, DType::Int32);
    const Value nonZero = where(isZero, 1, x);
    return where(make("Equal", {overGroup("Sum", zeros), zeros}), overGroup("Prod", nonZero) / nonZero, 0);
}

Value product(In g)
{
    return withKeptAxes(g, g.dy()) * productOfOthers(g.x(), [&](std::string_view op, Value x) {
               return make(op, {x, g.x(1)}, {{"keep_dims", true}});
           });
}

Value sumBackward(In g, Value terms, std::string_view op = "Cumsum")
{
    return g.sibling(op, {terms, g.x(1)}, {{"reverse", !g.node().attr<bool>("reverse")}});
}

/// Sums in logarithms, where nothing overflows, and so takes the gradient's two signs apart.
Value logSumBackward(In g)
{
    const auto positivePart = [&](Value dy) {
        const Value isPositive = make("LogicalAnd", {make("Greater", {dy, 0}), make("IsFinite", {g.y()})});
        const Value logs = make("Log", {where(isPositive, dy, 1)}) - g.y();
        const Value terms = where(isPositive, logs, -std::numeric_limits<double>::infinity());
        return make("Exp", {sumBackward(g, terms, "CumulativeLogsumexp") + g.x()});
    };
    return positivePart(g.dy()) - positivePart(-g.dy());
}

/// Each row's segment of `perSegment`. A negative id is in no segment, and gets zeros.
Value bySegment(In g, Value perSegment)
{
    const Value padded = make(
        "ConcatV2",
        {make("Fill",
              {make("ConcatV2", {Ints{1}, rowShapeOf(perSegment), 0}), Operand(Tensor::zeros(perSegment.dtype(), {}))}),
         perSegment, 0});
    return make("GatherV2", {padded, make("Maximum", {g.x(1) + 1, 0}), 0});
}

Value segmentTotals(In g, Value rows)
{
    return make("UnsortedSegmentSum", {rows, g.x(1), dimOf(g.y(), 0)});
}

Value segmentExtreme(In g)
{
    const Value chosen = castTo(make("Equal", {g.x(), bySegment(g, g.y())}), g.x().dtype());
    return chosen * bySegment(g, make("DivNoNan", {g.dy(), segmentTotals(g, chosen)}));
}

Value segmentProduct(In g)
{
    return bySegment(g, g.dy()) * productOfOthers(g.x(), [&](std::string_view op, Value x) {
               return bySegment(g, make(fmt::format("UnsortedSegment{}", op), {x, g.x(1), dimOf(g.y(), 0)}));
           });
}

Value sparseSegment(In g)
{
    const std::string_view op = g.node().op.substr(0, g.node().op.find("WithNumSegments"));
    return make(fmt::format("{}Grad", op), {g.dy(), g.x(1), g.x(2), dimOf(g.x(), 0)});
}

} // namespace

void addReductionRules(Rules& rules)
{
    rules.each({"Sum"}, {spread});
    rules.each({"Mean"}, {mean});
    rules.each({"Max", "Min"}, {extreme});
    rules.each({"Prod"}, {product});
    rules.each({"EuclideanNorm"}, {[](In g) { return g.x() * withKeptAxes(g, g.dy() / g.y()); }});
    rules.each({"L2Loss"}, {[](In g) { return g.x() * g.dy(); }});
    rules.each({"Cumsum"}, {[](In g) { return sumBackward(g, g.dy()); }});
    rules.each({"Cumprod"}, {[](In g) { return make("DivNoNan", {sumBackward(g, g.dy() * g.y()), g.x()}); }});

    rules.each({"CumulativeLogsumexp"}, {logSumBackward});
    rules.each({"SegmentProd", "UnsortedSegmentProd"}, {segmentProduct});
    rules.each({"SegmentSum", "UnsortedSegmentSum"}, {[](In g) { return bySegment(g, g.dy()); }});
    rules.each({"SegmentMean"}, {[](In g) {
                   return bySegment(g, make("DivNoNan", {g.dy(), segmentTotals(g, filledLike(g.x(), 1))}));
               }});
    rules.each({"SegmentMax", "SegmentMin", "UnsortedSegmentMax", "UnsortedSegmentMin"}, {segmentExtreme});
    rules.each({"SparseSegmentSum", "SparseSegmentMean", "SparseSegmentSqrtN", "SparseSegmentSumWithNumSegments",
                "SparseSegmentMeanWithNumSegments", "SparseSegmentSqrtNWithNumSegments"},
               {sparseSegment});
}

} // namespace gs::build
