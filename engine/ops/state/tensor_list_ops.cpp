// TensorLists. A list's Fact holds its element's dtype and shape.

#include "engine/ops/state/sequence.h"
#include "engine/ops/state/tensor_list.h"

namespace gs {
namespace {

const TensorList& listIn(const Variant& variant)
{
    const Object* object = variant.get();
    if (!object || typeid(*object) != typeid(TensorList))
        fail("expected a TensorList, but got {}", object ? object->describe() : "an empty variant");
    return static_cast<const TensorList&>(*object);
}

const TensorList& listOf(const Call& call)
{
    return listIn(call.in(0).item<Variant>());
}

Variant wrapped(TensorList list)
{
    return std::make_shared<TensorList>(std::move(list));
}

/// Makes output 0 the input's list, to be changed. It is the same object if nobody else can see that.
TensorList& editedList(const Call& call)
{
    const TensorList& list = listOf(call);
    if (call.mayOverwrite(0) && call.in(0).item<Variant>().use_count() == 1)
        call.out() = call.take(0);
    else
        call.out() = Tensor::scalar(wrapped(list));
    return const_cast<TensorList&>(listIn(call.out().item<Variant>()));
}

/// A kernel that is given its node's element_dtype.
KernelFactory withDType(void (*kernel)(Call&, DType))
{
    return [kernel](const Node& node) -> Kernel {
        return [kernel, dtype = node.attr<DType>("element_dtype")](Call& call) { kernel(call, dtype); };
    };
}

const TensorList& listOf(const Call& call, DType dtype)
{
    const TensorList& list = listOf(call);
    require(list.dtype() == dtype, "the list holds {}, but is read as {}", list.dtype(), dtype);
    return list;
}

Shape hintIn(const Operands& in, int input)
{
    return in.asPartialShape(input);
}

void empty(Call& call, DType dtype)
{
    call.out() = Tensor::scalar(wrapped({dtype, hintIn(call, 0), 0, call.in(1).toInt()}));
}

void reserve(Call& call, DType dtype)
{
    call.out() = Tensor::scalar(wrapped({dtype, hintIn(call, 0), call.in(1).toInt()}));
}

void fromTensor(Call& call, DType dtype)
{
    TensorList list(dtype, hintIn(call, 1), call.in(0).dim(0));
    for (int64_t index = 0; index < list.size(); ++index)
        list.set(index, call.in(0).row(index));
    call.out() = Tensor::scalar(wrapped(list));
}

void split(Call& call, DType dtype)
{
    TensorList list(dtype, hintIn(call, 1), 0);
    for (const Tensor& part : cutByLengths(call.in(0), call.in(2)))
        list.append(part);
    call.out() = Tensor::scalar(wrapped(list));
}

Tensor scattered(TensorList list, const Tensor& value, const Ints& indices)
{
    list.resize(std::max(list.size(), lengthToScatter(value, indices)));
    for (int64_t at = 0; at < indices.size(); ++at)
        list.set(indices[at], value.row(at));
    return Tensor::scalar(wrapped(std::move(list)));
}

void scatter(Call& call, DType dtype)
{
    const int64_t size = call.inputCount() > 3 ? call.in(3).toInt() : -1;
    if (size != -1)
        Ints(call.in(1)).requireBelow(size);
    call.out() = scattered({dtype, hintIn(call, 2), size == -1 ? 0 : size}, call.in(0), call.in(1));
}

void scatterInto(Call& call)
{
    call.out() = scattered(listOf(call), call.in(1), call.in(2));
}

void pushBack(Call& call)
{
    listOf(call).requireFits(call.in(1));
    listOf(call).requireRoom();
    editedList(call).append(call.in(1));
}

void popBack(Call& call, DType dtype)
{
    const int64_t last = listOf(call, dtype).size() - 1;
    require(last >= 0, "cannot pop from an empty list");
    call.out(1) = listOf(call).get(last, hintIn(call, 1));
    editedList(call).resize(last);
}

void getItem(Call& call, DType dtype)
{
    call.out() = listOf(call, dtype).get(call.in(1).toInt(), hintIn(call, 2));
}

Kernel setItem(const Node& node)
{
    return [grows = node.attr<bool>("resize_if_index_out_of_bounds")](Call& call) {
        const int64_t index = call.in(1).toInt();
        const TensorList& old = listOf(call);
        if (!grows || index < 0)
            old.requireIndex(index);
        old.requireFits(call.in(2));
        TensorList& list = editedList(call);
        if (index >= list.size())
            list.resize(index + 1);
        list.set(index, call.in(2));
    };
}

void resize(Call& call)
{
    const int64_t size = checkedLength(call.in(1).toInt());
    editedList(call).resize(size);
}

void length(Call& call)
{
    storeInt(call.out(), DType::Int32, listOf(call).size());
}

Kernel elementShape(const Node& node)
{
    return [dtype = node.attr<DType>("shape_type")](Call& call) {
        const Shape& shape = listOf(call).elementShape();
        if (shape.hasRank())
            storeInts(call.out(), dtype, shape.dims());
        else
            storeInt(call.out(), dtype, -1);
    };
}

/// The elements at `indexAt(0...count)`.
std::vector<Tensor> elementsOf(const TensorList& list, int64_t count, auto indexAt, Shape hint)
{
    requireJoinable(count);
    std::vector<Tensor> parts;
    for (int64_t at = 0; at < count; ++at) {
        parts.push_back(list.get(indexAt(at), hint));
        if (!hint.isKnown())
            hint = merge(hint, parts.back().shape());
    }
    return parts;
}

Kernel stack(const Node& node)
{
    return [dtype = node.attr<DType>("element_dtype"), count = node.attr<int64_t>("num_elements")](Call& call) {
        const TensorList& list = listOf(call, dtype);
        require(count == -1 || count == list.size(), "expected {} elements, but the list has {}", count, list.size());
        const Shape shape = merge(list.elementShape(), hintIn(call, 1));
        call.out() = stacked(elementsOf(list, list.size(), std::identity(), shape), dtype, shape);
    };
}

void gather(Call& call, DType dtype)
{
    const TensorList& list = listOf(call, dtype);
    const Ints indices(call.in(1));
    const Shape shape = merge(list.elementShape(), hintIn(call, 2));
    const auto indexAt = [&](int64_t at) { return indices[at]; };
    call.out() = stacked(elementsOf(list, indices.size(), indexAt, shape), dtype, shape);
}

struct Concat {
    explicit Concat(const Node& node)
        : dtype(node.attr<DType>("element_dtype"))
        , declared(node.attrOr("element_shape", Shape::unknown()))
    {
    }

    Shape hint(const Operands& in) const { return in.count() > 1 ? hintIn(in, 1) : declared; }

    void infer(Inference& inference) const
    {
        const Shape row = merge(hint(inference).slice(1), elementShapeOf(inference.in(0)).slice(1));
        inference.set(0, Shape{unknownDim} + row);
        inference.set(1, {unknownDim});
    }

    void run(Call& call) const
    {
        const TensorList& list = listOf(call, dtype);
        Shape element = merge(list.elementShape(), hint(call));
        Shape row = element.slice(1);
        list.forEachTensor([&](const Tensor& part) { row = merge(row, part.shape().slice(1)); });
        const std::vector<int64_t> lengths = call.inputCount() > 2 ? call.in(2).toInts() : std::vector<int64_t>();
        requireJoinable(list.size());
        std::vector<Tensor> parts;
        for (int64_t index = 0; index < list.size(); ++index) {
            const bool isGiven = element[0] == unknownDim && index < std::ssize(lengths);
            parts.push_back(list.get(index, Shape{isGiven ? lengths[index] : element[0]} + row));
        }
        concatenateWithLengths(call, parts, dtype, row);
    }

    DType dtype;
    Shape declared;
};

/// Changes each list of input 0, which may be a tensor of several.
void changeEach(Call& call, const std::function<void(TensorList&, int64_t)>& change)
{
    Tensor result = call.in(0);
    int64_t index = 0;
    for (Variant& variant : result.mutableValues<Variant>()) {
        TensorList list = listIn(variant);
        change(list, index++);
        variant = wrapped(std::move(list));
    }
    call.out() = std::move(result);
}

void concatLists(Call& call)
{
    merge(call.in(0).shape(), call.in(1).shape());
    changeEach(call, [&](TensorList& list, int64_t index) { list.extend(listIn(call.in(1).data<Variant>()[index])); });
}

void pushBackBatch(Call& call)
{
    merge(call.in(0).shape(), call.in(1).shape().slice(0, 1));
    changeEach(call, [&](TensorList& list, int64_t index) { list.append(call.in(1).row(index)); });
}

/// A new list, whose element shape is given by that input.
ShapeRule newList(int shapeInput)
{
    return [shapeInput](Inference& inference) {
        inference.set(0, {});
        inference.out().contents = {{inference.node().attr<DType>("element_dtype"), hintIn(inference, shapeInput)}};
    };
}

void fromTensorFacts(Inference& inference)
{
    newList(1)(inference);
    Shape& element = inference.out().contents[0].shape;
    element = merge(element, inference.shape(0).slice(1));
}

void sameList(Inference& inference)
{
    inference.set(0, {});
    inference.out().contents = inference.in(0).contents;
}

void sameLists(Inference& inference)
{
    sameList(inference);
    inference.set(0, inference.shape(0));
}

Shape elementIn(const Inference& inference)
{
    return merge(elementShapeOf(inference.in(0)), hintIn(inference, inference.inputCount() - 1));
}

void itemShape(Inference& inference)
{
    inference.set(0, elementIn(inference));
}

void popBackFacts(Inference& inference)
{
    sameList(inference);
    inference.set(1, elementShapeOf(inference.in(0)));
}

void stackShape(Inference& inference)
{
    const int64_t count = std::max(unknownDim, inference.node().attr<int64_t>("num_elements"));
    inference.set(0, Shape{count} + elementIn(inference));
}

void elementShapeShape(Inference& inference)
{
    if (const Shape element = elementShapeOf(inference.in(0)); element.hasRank())
        inference.set(0, {element.rank()});
}

void gatherShape(Inference& inference)
{
    inference.set(0, inference.shape(1).withRank(1) + elementIn(inference));
}

} // namespace

void addTensorListOps(OpRegistry& ops)
{
    ops.add({
        {"EmptyTensorList", withDType(empty), newList(0)},
        {"TensorListReserve", withDType(reserve), newList(0)},
        {"TensorListFromTensor", withDType(fromTensor), fromTensorFacts},
        {"TensorListSplit", withDType(split), newList(1)},
        {"TensorListScatter", withDType(scatter), newList(2)},
        {"TensorListScatterIntoExistingList", always(scatterInto), sameList},
        {"TensorListPushBack", always(pushBack), sameList},
        {"TensorListPopBack", withDType(popBack), popBackFacts},
        {"TensorListGetItem", withDType(getItem), itemShape},
        {"TensorListSetItem", setItem, sameList},
        {"TensorListResize", always(resize), sameList},
        {"TensorListLength", always(length), scalarShapes},
        {"TensorListElementShape", elementShape, elementShapeShape},
        {"TensorListStack", stack, stackShape},
        {"TensorListGather", withDType(gather), gatherShape},
        opFrom<Concat>("TensorListConcat"),
        {"TensorListConcatLists", always(concatLists), sameLists},
        {"TensorListPushBackBatch", always(pushBackBatch), sameLists},
    });
    ops.alias("TensorListScatter", {"TensorListScatterV2"});
    ops.alias("TensorListConcat", {"TensorListConcatV2"});
}

} // namespace gs
