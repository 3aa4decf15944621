// Ops that move data, and reading variables.

#include "engine/build/gradients/rules.h"

namespace gs::build {
namespace {

Value indexTypedShape(Value x, Value indices)
{
    return castTo(shapeOf(x), indices.dtype());
}

Value gather(In g)
{
    const Operand axis = g.inputCount() > 2 ? Operand(g.x(2)) : Operand(int(g.node().attrOr<int64_t>("batch_dims", 0)));
    const Tensor* known = axis.value ? axis.value.constant() : &axis.literal;
    if (known && known->toInt() == 0 && g.node().attrOr<int64_t>("batch_dims", 0) == 0)
        return make("UnsortedSegmentSum", {g.dy(), g.x(1), dimOf(g.x(), 0)});
    return sendBack(g.dy(), g.sibling("GatherV2", {positionsOf(g.x()), g.x(1), axis}), g.x());
}

/// ScatterNd reads indices of rank 1 in another way than GatherNd, so they get an axis more.
Value gatherPoints(In g)
{
    return make("ScatterNd",
                {make("ExpandDims", {g.x(1), 0}), make("ExpandDims", {g.dy(), 0}), indexTypedShape(g.x(), g.x(1))});
}

Value topK(In g)
{
    const Value starts = make("Min", {positionsOf(g.x()), -1}, {{"keep_dims", true}});
    return sendBack(g.dy(), starts + castTo(g.y(1), DType::Int32), g.x());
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

Value updates(In g)
{
    return make("GatherNd", {g.dy(), g.x(1)});
}

/// Applies the inverse op to the gradient, with the same further inputs and attributes.
Rules::Rule inverse(std::string_view op)
{
    return [op](Grad& g) { g.set(0, g.sibling(op, g.inputsWith(0, g.dy()))); };
}

/// An element and the updates that equal the result share its gradient.
void scatterExtreme(Grad& g)
{
    const DType dtype = g.x().dtype();
    const Value kept = castTo(make("Equal", {g.x(), g.y()}), dtype);
    const Value taken = castTo(make("Equal", {g.x(2), make("GatherNd", {g.y(), g.x(1)})}), dtype);
    const Value share = g.dy() / make("TensorScatterAdd", {kept, g.x(1), taken});
    g.set(0, share * kept);
    g.set(2, make("GatherNd", {share, g.x(1)}) * taken);
}

void sliceUpdate(Grad& g)
{
    const Value part = g.sibling("StridedSlice", {g.dy(), g.x(1), g.x(2), g.x(3)});
    g.set(0, g.sibling("TensorStridedSliceUpdate", {g.dy(), g.x(1), g.x(2), g.x(3), zerosLike(part)}));
    g.set(4, sumTo(part, g.x(4)));
}

/// The diagonals that the op replaces: its third input, or the main one.
Operand diagonalsOf(In g)
{
    return g.inputCount() > 2 ? Operand(g.x(2)) : Operand(0);
}

/// The ops before V3 have no attribute for this.
Attrs alignment(In g)
{
    return {{"align", g.node().attrOr<std::string>("align", "LEFT_LEFT")}};
}

void setDiagonals(Grad& g)
{
    g.set(0, make("MatrixSetDiagV3", {g.dy(), zerosLike(g.x(1)), diagonalsOf(g)}, alignment(g)));
    g.set(1, make("MatrixDiagPartV3", {g.dy(), diagonalsOf(g), 0}, alignment(g)));
}

Value nthElement(In g)
{
    const Value chosen = castTo(make("Equal", {make("ExpandDims", {g.y(), -1}), g.x()}), g.x().dtype());
    return chosen * make("ExpandDims", {g.dy() / sum(chosen, -1), -1});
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
    const Value rows = positionsOf(g.x(1));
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
    rules.each({"Identity", "RefIdentity", "Snapshot", "DeepCopy", "DebugGradientIdentity", "EnsureShape",
                "PlaceholderWithDefault", "Print", "ReadVariableOp"},
               {same});
    rules.add({"IdentityN"}, [](Grad& g) {
        for (int input = 0; input < g.inputCount(); ++input)
            g.set(input, g.has(input) ? g.dy(input) : Value{});
    });
    rules.add({"CheckNumerics", "CheckNumericsV2"}, inverse("CheckNumerics"));
    rules.add({"PreventGradient"},
              [](Grad& g) { fail("its gradient is prevented: {}", g.node().attr<std::string>("message")); });
    rules.flat({"StopGradient", "ZerosLike", "OnesLike", "OneHot", "Assign", "AssignAdd", "AssignSub", "PyFunc",
                "PyFuncStateless", "ScatterAdd", "ScatterSub", "ScatterMul", "ScatterDiv", "ScatterNdAdd",
                "ScatterNdSub", "ScatterNdUpdate", "LookupTableFindV2"});
}

void addRearrangements(Rules& rules)
{
    rules.each({"Reshape", "ExpandDims", "Squeeze"}, {[](In g) { return reshapeLike(g.dy(), g.x()); }});
    rules.each({"Transpose", "ConjugateTranspose"}, {[](In g) {
                   const Value order = make("FloorMod", {g.x(1), castTo(rankOf(g.x()), g.x(1).dtype())});
                   return make(g.node().op, {g.dy(), make("InvertPermutation", {order})});
               }});
    rules.each({"Roll"}, {[](In g) { return make("Roll", {g.dy(), -g.x(1), g.x(2)}); }});
    for (const std::string_view op : {"Reverse", "ReverseV2", "ReverseSequence", "MatrixBandPart"})
        rules.add({op}, inverse(op));
    using Pair = std::pair<std::string_view, std::string_view>;
    for (const auto& [one, other] :
         {Pair{"DepthToSpace", "SpaceToDepth"}, Pair{"BatchToSpaceND", "SpaceToBatchND"},
          Pair{"BatchToSpace", "SpaceToBatch"}, Pair{"Diag", "DiagPart"}, Pair{"MirrorPad", "MirrorPadGrad"}}) {
        rules.add({one}, inverse(other));
        rules.add({other}, inverse(one));
    }
    rules.add({"MatrixDiag"}, inverse("MatrixDiagPart"));
    rules.each({"MatrixDiagPart"}, {[](In g) { return make("MatrixSetDiag", {zerosLike(g.x()), g.dy()}); }});
    rules.each({"MatrixDiagV2", "MatrixDiagV3"}, {[](In g) {
                   return make("MatrixDiagPartV3", {g.dy(), g.x(1), 0}, alignment(g));
               }});
    rules.each({"MatrixDiagPartV2", "MatrixDiagPartV3"}, {[](In g) {
                   return make("MatrixSetDiagV3", {zerosLike(g.x()), g.dy(), g.x(1)}, alignment(g));
               }});
    rules.add({"MatrixSetDiag", "MatrixSetDiagV2", "MatrixSetDiagV3"}, setDiagonals);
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
    rules.each({"TensorScatterAdd", "ScatterNdNonAliasingAdd"}, {same, nullptr, updates});
    rules.each({"TensorScatterSub"}, {same, nullptr, [](In g) { return -updates(g); }});
    rules.each({"TensorScatterUpdate"},
               {[](In g) {
                    return make("TensorScatterUpdate", {g.dy(), g.x(1), zerosLike(g.x(2))});
                },
                nullptr, updates});
    rules.add({"TensorScatterMax", "TensorScatterMin"}, scatterExtreme);
    rules.add({"TensorStridedSliceUpdate"}, sliceUpdate);
    rules.each({"TopK", "TopKV2"}, {topK});
    rules.each({"NthElement"}, {nthElement});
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
