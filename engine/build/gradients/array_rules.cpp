// Ops that move data, and reading variables.

#include "engine/build/gradients/rules.h"

namespace gs::build {
namespace {

Value indexTypedShape(Value x, Value indices)
{
    return castTo(shapeOf(x), indices.dtype());
}

/// Numbers the elements of the first input, in its shape.
Value positionsOf(In g)
{
    return reshapeLike(make("Range", {0, sizeOf(g.x()), 1}), g.x());
}

/// Adds each element of the gradient to the position in the first input that it came from.
Value sendBack(In g, Value positions)
{
    return reshapeLike(make("UnsortedSegmentSum", {g.dy(), positions, sizeOf(g.x())}), g.x());
}

Value gather(In g)
{
    const Operand axis = g.inputCount() > 2 ? Operand(g.x(2)) : Operand(int(g.node().attrOr<int64_t>("batch_dims", 0)));
    const Tensor* known = axis.value ? axis.value.constant() : &axis.literal;
    if (known && known->toInt() == 0 && g.node().attrOr<int64_t>("batch_dims", 0) == 0)
        return make("UnsortedSegmentSum", {g.dy(), g.x(1), dimOf(g.x(), 0)});
    return sendBack(g, g.sibling("GatherV2", {positionsOf(g), g.x(1), axis}));
}

/// ScatterNd reads indices of rank 1 in another way than GatherNd, so they get an axis more.
Value gatherPoints(In g)
{
    return make("ScatterNd",
                {make("ExpandDims", {g.x(1), 0}), make("ExpandDims", {g.dy(), 0}), indexTypedShape(g.x(), g.x(1))});
}

Value topK(In g)
{
    const Value starts = make("Min", {positionsOf(g), -1}, {{"keep_dims", true}});
    return sendBack(g, starts + castTo(g.y(1), DType::Int32));
}

Value tile(In g)
{
    const Value pairs = make("Pack", {castTo(g.x(1), DType::Int32), shapeOf(g.x())}, {{"axis", int64_t{1}}});
    const Value split = make("Reshape", {g.dy(), make("Reshape", {pairs, Ints{-1}})});
    return sum(split, allAxes(g.x()) * 2);
}

void concatenate(Grad& g)
{
    const int first = g.node().op == "Concat" ? 1 : 0;
    const int count = g.inputCount() - 1;
    const Value axis = castTo(g.x(first == 0 ? count : 0), DType::Int32);
    std::vector<Operand> sizes;
    for (int part = 0; part < count; ++part)
        sizes.emplace_back(dimOf(g.x(first + part), axis));
    g.setFrom(make("SplitV", {g.dy(), make("Pack", sizes), axis}, {{"num_split", int64_t{count}}}), count, first);
}

Value joined(In g, Value axis)
{
    std::vector<Operand> inputs = g.allDy();
    inputs.emplace_back(axis);
    return inputs.size() == 2 ? g.dy() : make("ConcatV2", inputs);
}

Value slice(In g)
{
    const Value after = indexTypedShape(g.x(), g.x(1)) - g.x(1) - indexTypedShape(g.y(), g.x(1));
    return make("Pad", {g.dy(), make("Pack", {g.x(1), after}, {{"axis", int64_t{1}}})});
}

Value stridedSlice(In g)
{
    return g.sibling("StridedSliceGrad", {indexTypedShape(g.x(), g.x(1)), g.x(1), g.x(2), g.x(3), g.dy()});
}

Value unpadded(In g)
{
    const Value before = make("Unpack", {g.x(1)}, {{"axis", int64_t{1}}, {"num", int64_t{2}}});
    return make("Slice", {g.dy(), before, indexTypedShape(g.x(), before)});
}

Value total(Value x)
{
    return sum(x, allAxes(x));
}

Value updates(In g)
{
    return make("GatherNd", {g.dy(), g.x(1)});
}

/// Applies the inverse op to the gradient, with the same further inputs and attributes.
Rules::Rule inverse(std::string_view op)
{
    return [op](Grad& g) {
        std::vector<Operand> inputs{g.dy()};
        for (int input = 1; input < g.inputCount(); ++input)
            inputs.emplace_back(g.x(input));
        g.set(0, g.sibling(op, inputs));
    };
}

void stitch(Grad& g)
{
    const int count = g.inputCount() / 2;
    for (int part = 0; part < count; ++part) {
        if (g.wants(count + part))
            g.set(count + part, make("GatherV2", {g.dy(), g.x(part), 0}));
    }
}

Value partition(In g)
{
    const Value rows = reshapeLike(make("Range", {0, sizeOf(g.x(1)), 1}), g.x(1));
    const Values parts = g.sibling("DynamicPartition", {rows, g.x(1)}).op->outputs();
    std::vector<Operand> inputs(parts.begin(), parts.end());
    std::ranges::copy(g.allDy(), std::back_inserter(inputs));
    return reshapeLike(make("DynamicStitch", inputs), g.x());
}

/// How far along the line from start to stop each point lies.
Value fractions(In g)
{
    return make("LinSpace", {filledLike(g.x(), 0), 1, g.x(2)});
}

void addCopies(Rules& rules)
{
    rules.each({"Identity", "RefIdentity", "Snapshot", "DeepCopy", "EnsureShape", "PlaceholderWithDefault", "Print",
                "ReadVariableOp"},
               {same});
    rules.add({"IdentityN"}, [](Grad& g) {
        for (int input = 0; input < g.inputCount(); ++input)
            g.set(input, g.has(input) ? g.dy(input) : Value{});
    });
    rules.add({"CheckNumerics", "CheckNumericsV2"}, inverse("CheckNumerics"));
    rules.add({"PreventGradient"},
              [](Grad& g) { fail("its gradient is prevented: {}", g.node().attr<std::string>("message")); });
    rules.flat({"StopGradient", "ZerosLike", "OnesLike", "OneHot", "Assign", "AssignAdd", "AssignSub", "PyFunc",
                "PyFuncStateless"});
}

void addRearrangements(Rules& rules)
{
    rules.each({"Reshape", "ExpandDims", "Squeeze"}, {[](In g) { return reshapeLike(g.dy(), g.x()); }});
    rules.each({"Transpose"}, {[](In g) {
                   const Value order = make("FloorMod", {g.x(1), castTo(rankOf(g.x()), g.x(1).dtype())});
                   return make("Transpose", {g.dy(), make("InvertPermutation", {order})});
               }});
    rules.each({"Roll"}, {[](In g) { return make("Roll", {g.dy(), -g.x(1), g.x(2)}); }});
    for (const std::string_view op : {"ReverseV2", "ReverseSequence", "MatrixBandPart"})
        rules.add({op}, inverse(op));
    using Pair = std::pair<std::string_view, std::string_view>;
    for (const auto& [one, other] : {Pair{"DepthToSpace", "SpaceToDepth"}, Pair{"BatchToSpaceND", "SpaceToBatchND"},
                                     Pair{"Diag", "DiagPart"}, Pair{"MirrorPad", "MirrorPadGrad"}}) {
        rules.add({one}, inverse(other));
        rules.add({other}, inverse(one));
    }
    rules.add({"MatrixDiag"}, inverse("MatrixDiagPart"));
    rules.each({"MatrixDiagPart"}, {[](In g) { return make("MatrixSetDiag", {zerosLike(g.x()), g.dy()}); }});
    rules.each({"MatrixDiagV3"}, {[](In g) { return g.sibling("MatrixDiagPartV3", {g.dy(), g.x(1), 0}); }});
    rules.each({"MatrixDiagPartV3"}, {[](In g) {
                   return g.sibling("MatrixSetDiagV3", {zerosLike(g.x()), g.dy(), g.x(1)});
               }});
}

void addJoinsAndCuts(Rules& rules)
{
    rules.add({"Concat", "ConcatV2"}, concatenate);
    rules.each({"Split"}, {nullptr, [](In g) { return joined(g, g.x(0)); }});
    rules.each({"SplitV"}, {[](In g) { return joined(g, g.x(2)); }});
    rules.add({"Pack"}, [](Grad& g) {
        g.setFrom(g.sibling("Unpack", {g.dy()}, {{"num", int64_t{g.inputCount()}}}), g.inputCount());
    });
    rules.each({"Unpack"}, {[](In g) { return g.sibling("Pack", g.allDy()); }});
    rules.each({"Slice"}, {slice});
    rules.each({"StridedSlice"}, {stridedSlice});
    rules.each({"StridedSliceGrad"}, {nullptr, nullptr, nullptr, nullptr, [](In g) {
                                          return g.sibling("StridedSlice", {g.dy(), g.x(1), g.x(2), g.x(3)});
                                      }});
    rules.each({"Pad", "PadV2"}, {unpadded, nullptr, [](In g) { return total(g.dy()) - total(unpadded(g)); }});
    rules.each({"Tile"}, {tile});
    rules.each({"BroadcastTo"}, {[](In g) { return sumTo(g.dy(), g.x()); }});
    rules.each({"Fill"}, {nullptr, [](In g) { return total(g.dy()); }});
    rules.each(
        {"LinSpace"},
        {[](In g) { return total(g.dy() * (1 - fractions(g))); }, [](In g) { return total(g.dy() * fractions(g)); }});
}

void addIndexing(Rules& rules)
{
    rules.each({"Gather", "GatherV2", "ResourceGather"}, {gather});
    rules.each({"GatherNd", "ResourceGatherNd"}, {gatherPoints});
    rules.each({"ScatterNd"}, {nullptr, [](In g) { return make("GatherNd", {g.dy(), g.x()}); }});
    rules.each({"TensorScatterAdd"}, {same, nullptr, updates});
    rules.each({"TensorScatterSub"}, {same, nullptr, [](In g) { return -updates(g); }});
    rules.each({"TensorScatterUpdate"},
               {[](In g) {
                    return make("TensorScatterUpdate", {g.dy(), g.x(1), zerosLike(g.x(2))});
                },
                nullptr, updates});
    rules.each({"TopKV2"}, {topK});
    rules.add({"DynamicStitch", "ParallelDynamicStitch"}, stitch);
    rules.each({"DynamicPartition"}, {partition});
}

} // namespace

void addArrayRules(Rules& rules)
{
    addCopies(rules);
    addRearrangements(rules);
    addJoinsAndCuts(rules);
    addIndexing(rules);
}

} // namespace gs::build
