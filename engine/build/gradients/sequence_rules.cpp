// TensorLists, whose gradient is a list, and TensorArrays, whose gradient is a second array reached by the flow value.

#include "engine/build/gradients/rules.h"

namespace gs::build {
namespace {

Value listOp(In g, std::string_view op, std::vector<Operand> inputs)
{
    return make(op, std::move(inputs), {{"element_dtype", g.node().attr<DType>("element_dtype")}});
}

Value lengthOf(Value list)
{
    return make("TensorListLength", {list});
}

Value asLongAsInput(In g, Value list)
{
    return make("TensorListResize", {list, lengthOf(g.x())});
}

Value gatherRows(In g, Value rows, Value indices)
{
    return listOp(g, "TensorListGather", {g.dy(), indices, rowShapeOf(rows)});
}

Value getItem(In g)
{
    return listOp(g, "TensorListSetItem",
                  {listOp(g, "TensorListReserve", {anyShape, lengthOf(g.x())}), g.x(1), g.dy()});
}

Value withItemZeroed(In g)
{
    const Value list = listOp(g, "TensorListSetItem", {g.dy(), g.x(1), zerosLike(g.x(2))});
    return g.node().attr<bool>("resize_if_index_out_of_bounds") ? asLongAsInput(g, list) : list;
}

Value withRowsZeroed(In g)
{
    return asLongAsInput(g, listOp(g, "TensorListScatterIntoExistingList", {g.dy(), zerosLike(g.x(1)), g.x(2)}));
}

Value gather(In g)
{
    return listOp(g, "TensorListFromTensor", {make("UnsortedSegmentSum", {g.dy(), g.x(1), lengthOf(g.x())}), anyShape});
}

Value anyRowsOf(Value tensor)
{
    return make("ConcatV2", {Ints{-1}, rowShapeOf(tensor), 0});
}

void addLists(Rules& rules)
{
    rules.add({"TensorListPushBack"}, [](Grad& g) {
        g.setFrom(listOp(g, "TensorListPopBack",
                         {g.dy(), g.x(1).dtype() == DType::Variant ? Operand(anyShape) : shapeOf(g.x(1))}),
                  2);
    });
    rules.each({"TensorListPopBack"}, {[](In g) { return listOp(g, "TensorListPushBack", g.allDy()); }});
    rules.each({"TensorListStack"}, {[](In g) { return listOp(g, "TensorListFromTensor", {g.dy(), anyShape}); }});
    rules.each({"TensorListFromTensor"}, {[](In g) {
                   return listOp(g, "TensorListStack", {g.dy(), rowShapeOf(g.x())});
               }});
    rules.each({"TensorListGetItem"}, {getItem});
    rules.each({"TensorListSetItem"}, {withItemZeroed, nullptr, [](In g) {
                                           return listOp(g, "TensorListGetItem", {g.dy(), g.x(1), shapeOf(g.x(2))});
                                       }});
    rules.each({"TensorListGather"}, {gather});
    rules.each({"TensorListScatter", "TensorListScatterV2"}, {[](In g) { return gatherRows(g, g.x(), g.x(1)); }});
    rules.each({"TensorListScatterIntoExistingList"},
               {withRowsZeroed, [](In g) { return gatherRows(g, g.x(1), g.x(2)); }});
    rules.each({"TensorListResize"}, {[](In g) { return asLongAsInput(g, g.dy()); }});
    rules.each({"TensorListConcatV2"}, {[](In g) {
                   return listOp(g, "TensorListSplit", {g.dy(), anyRowsOf(g.y()), g.y(1)});
               }});
    rules.each({"TensorListSplit"}, {[](In g) {
                   return listOp(g, "TensorListConcatV2", {g.dy(), anyRowsOf(g.x()), g.x(2)});
               }});
}

Operation& gradientArray(In g, Value flow)
{
    return *make("TensorArrayGradV3", {g.x(), flow}, {{"source", g.source()}}).op;
}

/// The gradient of reading is a write.
void writeBack(Grad& g, std::string_view op, const Values& operands)
{
    const int flow = g.inputCount() - 1;
    Operation& array = gradientArray(g, g.x(flow));
    std::vector<Operand> inputs{array.output(0)};
    inputs.insert(inputs.end(), operands.begin(), operands.end());
    inputs.emplace_back(array.output(1));
    g.set(flow, make(op, inputs));
}

/// The gradient of writing is a read. It waits for the write, which may have made the array longer.
void readBack(Grad& g, std::string_view op, int written)
{
    g.set(g.inputCount() - 1, g.dy());
    if (!g.wants(written))
        return;
    Operation& array = gradientArray(g, g.dy() + g.y());
    std::vector<Operand> inputs{array.output(0), array.output(1)};
    if (written > 1)
        inputs.insert(inputs.begin() + 1, g.x(1));
    g.set(written, make(op, inputs, {{"dtype", g.x(written).dtype()}}));
}

void addArrays(Rules& rules)
{
    rules.add({"TensorArrayReadV3"}, [](Grad& g) { writeBack(g, "TensorArrayWriteV3", {g.x(1), g.dy()}); });
    rules.add({"TensorArrayGatherV3"}, [](Grad& g) { writeBack(g, "TensorArrayScatterV3", {g.x(1), g.dy()}); });
    rules.add({"TensorArrayConcatV3"}, [](Grad& g) { writeBack(g, "TensorArraySplitV3", {g.dy(), g.y(1)}); });
    rules.add({"TensorArrayWriteV3"}, [](Grad& g) { readBack(g, "TensorArrayReadV3", 2); });
    rules.add({"TensorArrayScatterV3"}, [](Grad& g) { readBack(g, "TensorArrayGatherV3", 2); });
    rules.add({"TensorArraySplitV3"}, [](Grad& g) { readBack(g, "TensorArrayConcatV3", 1); });
}

} // namespace

void addSequenceRules(Rules& rules)
{
    addLists(rules);
    addArrays(rules);
}

} // namespace gs::build
