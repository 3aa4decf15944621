// TensorArrays, in all three versions. Their last input is a "flow" scalar, which only orders the ops.

#include "engine/ops/state/sequence.h"
#include "engine/ops/state/tensor_array.h"

namespace gs {
namespace {

TensorArray& arrayOf(const Call& call)
{
    return call.resources().edit<TensorArray>(call.in(0));
}

/// Changes a copy, which is cheap, so that a failure halfway leaves the array as it was.
template <class Change>
void changeAtomically(const Call& call, Change change)
{
    TensorArray copy = arrayOf(call);
    change(copy);
    arrayOf(call) = std::move(copy);
}

void passFlow(const Call& call)
{
    call.out() = Tensor::scalar(0.0F);
}

void giveHandle(const Call& call, Resources::Id id)
{
    call.out(0) = Resources::handle(id);
    if (call.outputCount() > 1)
        call.out(1) = Tensor::scalar(0.0F);
}

void describeHandle(const Inference& inference, std::vector<Fact> contents)
{
    inference.set(0, {2});
    inference.out().contents = std::move(contents);
    if (inference.outputCount() > 1)
        inference.set(1, {});
}

void requireDType(const TensorArray& array, DType dtype)
{
    require(array.options().dtype == dtype, "the TensorArray holds {}, but is read as {}", array.options().dtype,
            dtype);
}

struct Create {
    explicit Create(const Node& node)
        : options{node.attr<DType>("dtype"), node.attr<Shape>("element_shape"), node.attr<bool>("dynamic_size"),
                  node.attr<bool>("clear_after_read"), node.attrOr("identical_element_shapes", false)}
    {
    }

    void infer(Inference& inference) const { describeHandle(inference, {{options.dtype, options.elementShape}}); }

    void run(Call& call) const
    {
        giveHandle(call, call.resources().addTemporary(std::make_shared<TensorArray>(options, call.in(0).toInt())));
    }

    TensorArray::Options options;
};

struct Gradient {
    explicit Gradient(const Node& node)
        : source(node.attr<std::string>("source"))
    {
    }

    static Shape prefixIn(const Operands& in) { return in.count() > 2 ? in.asShape(2) : Shape(); }

    void infer(Inference& inference) const
    {
        std::vector<Fact> contents = inference.in(0).contents;
        for (Fact& element : contents)
            element.shape = prefixIn(inference) + element.shape;
        describeHandle(inference, contents);
    }

    void run(Call& call) const
    {
        TensorArray& array = arrayOf(call);
        if (!array.gradients.contains(source)) {
            auto gradient = std::make_shared<TensorArray>(array.makeGradient(prefixIn(call)));
            array.gradients[source] = call.resources().addTemporary(std::move(gradient));
        }
        giveHandle(call, array.gradients[source]);
    }

    std::string source;
};

void write(Call& call)
{
    arrayOf(call).write(call.in(1).toInt(), call.in(2));
    passFlow(call);
}

struct Read {
    explicit Read(const Node& node)
        : dtype(node.attr<DType>("dtype"))
    {
    }

    void infer(Inference& inference) const { inference.set(0, elementShapeOf(inference.in(0))); }

    void run(Call& call) const
    {
        TensorArray& array = arrayOf(call);
        requireDType(array, dtype);
        call.out() = array.read(call.in(1).toInt());
    }

    DType dtype;
};

/// Gather, and Pack, which gathers everything.
struct Gather {
    explicit Gather(const Node& node)
        : dtype(node.attr<DType>("dtype"))
        , element(node.attr<Shape>("element_shape"))
        , hasIndices(node.inputCount() > 2)
    {
    }

    void infer(Inference& inference) const
    {
        const int64_t count = hasIndices ? inference.shape(1).withRank(1)[0] : unknownDim;
        inference.set(0, Shape{count} + merge(element, elementShapeOf(inference.in(0))));
    }

    void run(Call& call) const
    {
        changeAtomically(call, [&](TensorArray& array) {
            requireDType(array, dtype);
            const int64_t count = hasIndices ? call.in(1).size() : array.size();
            requireJoinable(count);
            std::vector<Tensor> parts;
            for (int64_t at = 0; at < count; ++at)
                parts.push_back(array.read(hasIndices ? Ints(call.in(1))[at] : at, element));
            call.out() = stacked(parts, dtype, merge(element, array.options().elementShape));
        });
    }

    DType dtype;
    Shape element;
    bool hasIndices;
};

struct Concat {
    explicit Concat(const Node& node)
        : dtype(node.attr<DType>("dtype"))
        , row(node.attr<Shape>("element_shape_except0"))
    {
    }

    void infer(Inference& inference) const
    {
        inference.set(0, Shape{unknownDim} + row);
        inference.set(1, {unknownDim});
    }

    void run(Call& call) const
    {
        changeAtomically(call, [&](TensorArray& array) {
            requireDType(array, dtype);
            requireJoinable(array.size());
            std::vector<Tensor> parts;
            for (int64_t index = 0; index < array.size(); ++index)
                parts.push_back(array.read(index));
            concatenateWithLengths(call, parts, dtype, row);
        });
    }

    DType dtype;
    Shape row;
};

void scatter(Call& call)
{
    const Ints indices(call.in(1));
    lengthToScatter(call.in(2), indices);
    changeAtomically(call, [&](TensorArray& array) {
        for (int64_t at = 0; at < indices.size(); ++at)
            array.write(indices[at], call.in(2).row(at));
    });
    passFlow(call);
}

void writeAll(const Call& call, int64_t count, const std::function<Tensor(int64_t)>& part)
{
    changeAtomically(call, [&](TensorArray& array) {
        require(count >= array.size(), "{} values do not fill a TensorArray of {} elements", count, array.size());
        for (int64_t index = 0; index < count; ++index)
            array.write(index, part(index));
    });
    passFlow(call);
}

void unpack(Call& call)
{
    writeAll(call, call.in(1).dim(0), [&](int64_t index) { return call.in(1).row(index); });
}

void split(Call& call)
{
    const std::vector<Tensor> parts = cutByLengths(call.in(1), call.in(2));
    writeAll(call, std::ssize(parts), [&](int64_t index) { return parts[index]; });
}

void size(Call& call)
{
    storeInt(call.out(), DType::Int32, call.resources().get<TensorArray>(call.in(0)).size());
}

void close(Call& call)
{
    arrayOf(call).close();
}

} // namespace

void addTensorArrayOps(OpRegistry& ops)
{
    ops.add({
        opFrom<Create>("TensorArrayV3"),
        opFrom<Gradient>("TensorArrayGradV3"),
        opFrom<Read>("TensorArrayReadV3"),
        opFrom<Gather>("TensorArrayGatherV3"),
        opFrom<Concat>("TensorArrayConcatV3"),
        {"TensorArrayWriteV3", always(write), scalarShapes},
        {"TensorArrayScatterV3", always(scatter), scalarShapes},
        {"TensorArrayUnpack", always(unpack), scalarShapes},
        {"TensorArraySplitV3", always(split), scalarShapes},
        {"TensorArraySizeV3", always(size), scalarShapes},
        {"TensorArrayCloseV3", always(close), scalarShapes},
    });
    ops.alias("TensorArrayV3", {"TensorArray", "TensorArrayV2"});
    ops.alias("TensorArrayGradV3", {"TensorArrayGrad", "TensorArrayGradV2", "TensorArrayGradWithShape"});
    ops.alias("TensorArrayReadV3", {"TensorArrayRead", "TensorArrayReadV2"});
    ops.alias("TensorArrayGatherV3", {"TensorArrayGather", "TensorArrayGatherV2", "TensorArrayPack"});
    ops.alias("TensorArrayConcatV3", {"TensorArrayConcat", "TensorArrayConcatV2"});
    ops.alias("TensorArrayWriteV3", {"TensorArrayWrite", "TensorArrayWriteV2"});
    ops.alias("TensorArrayScatterV3", {"TensorArrayScatter", "TensorArrayScatterV2"});
    ops.alias("TensorArraySplitV3", {"TensorArraySplit", "TensorArraySplitV2"});
    ops.alias("TensorArraySizeV3", {"TensorArraySize", "TensorArraySizeV2"});
    ops.alias("TensorArrayCloseV3", {"TensorArrayClose", "TensorArrayCloseV2"});
}

} // namespace gs
