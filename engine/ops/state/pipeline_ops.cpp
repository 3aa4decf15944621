// Shapes for the ops that feed a model in training: queues, readers and datasets. They have no kernels;
// the user feeds their outputs. A queue's Fact holds its components.

#include "engine/ops/sparse/sparse_tensor.h"

namespace gs {
namespace {

/// A handle that is a reference to strings holds a container and a name.
void handleShape(Inference& inference)
{
    inference.set(0, inference.out().dtype == DType::String ? Shape{2} : Shape());
}

void queueFacts(Inference& inference)
{
    handleShape(inference);
    const auto dtypes = inference.node().attr<std::vector<DType>>("component_types");
    const auto shapes = inference.node().attr<std::vector<Shape>>("shapes");
    std::vector<Fact>& components = inference.out().contents;
    if (inference.node().op.starts_with("Priority"))
        components.push_back({DType::Int64, {}});
    for (size_t index = 0; index < dtypes.size(); ++index)
        components.push_back({dtypes[index], index < shapes.size() ? shapes[index] : Shape::unknown()});
}

void dequeuedShapes(Inference& inference)
{
    const bool isExact = inference.node().op.starts_with("QueueDequeueMany");
    const Shape batch =
        inference.inputCount() == 1 ? Shape() : Shape{isExact ? Operands(inference).dim(1) : unknownDim};
    const std::vector<Fact>& components = inference.in(0).contents;
    for (int output = 0; std::ssize(components) == inference.outputCount() && output < inference.outputCount();
         ++output)
        inference.set(output, batch + components[output].shape);
}

void anySparseShapes(Inference& inference)
{
    setSparseShapes(inference, unknownDim);
}

bool makesDataset(std::string_view op)
{
    const std::string_view unversioned = op.size() > 2 && op[op.size() - 2] == 'V' ? op.substr(0, op.size() - 2) : op;
    return unversioned.ends_with("Dataset") && op != "ReduceDataset";
}

void addRule(OpRegistry& ops, const ShapeRule& rule, std::initializer_list<std::string_view> names)
{
    for (const std::string_view name : names) {
        for (const std::string_view version : {"", "V2", "V3"}) {
            if (const auto op = knownOpName(std::string(name).append(version)))
                ops.add({*op, {}, rule});
        }
    }
}

} // namespace

void addPipelineOps(OpRegistry& ops)
{
    addRule(ops, queueFacts, {"FIFOQueue", "PaddingFIFOQueue", "RandomShuffleQueue", "PriorityQueue"});
    addRule(ops, dequeuedShapes, {"QueueDequeue", "QueueDequeueMany", "QueueDequeueUpTo"});
    addRule(ops, handleShape,
            {"FakeQueue", "TFRecordReader", "TextLineReader", "WholeFileReader", "FixedLengthRecordReader",
             "IdentityReader", "LMDBReader"});
    addRule(ops, scalarShapes,
            {"AddSparseToTensorsMap",
             "QueueSize",
             "QueueIsClosed",
             "ReaderRead",
             "ReaderNumRecordsProduced",
             "ReaderNumWorkUnitsCompleted",
             "ReaderSerializeState",
             "Iterator",
             "OneShotIterator",
             "AnonymousIterator",
             "IteratorToStringHandle",
             "IteratorFromStringHandle",
             "IteratorGetNextAsOptional",
             "DatasetCardinality",
             "DatasetToGraph",
             "DummySeedGenerator",
             "DummyMemoryCache",
             "DummyIterationCounter",
             "AnonymousSeedGenerator",
             "AnonymousRandomSeedGenerator",
             "AnonymousMemoryCache"});
    addRule(ops, ruleFrom(anyVector),
            {"ReaderReadUpTo", "SerializeIterator", "AddManySparseToTensorsMap", "RecordInput"});
    addRule(ops, shapesFromAttr("output_shapes"),
            {"IteratorGetNext", "IteratorGetNextSync", "DatasetToSingleElement", "ReduceDataset",
             "MultiDeviceIteratorGetNextFromShard"});

    addRule(ops, anySparseShapes, {"TakeManySparseFromTensorsMap"});
    for (const std::string_view op : knownOpNames()) {
        if (makesDataset(op))
            ops.add({op, {}, scalarShapes});
    }
}

} // namespace gs
