// Softmax, and the losses built on it.

#include "engine/ops/math/elementwise.h"
#include "engine/ops/math/folding.h"
#include "engine/ops/math/functions.h"
#include "engine/ops/math/reduction.h"
#include "engine/tensor/parallel.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

constexpr double costOfElement = 1.5;

/// Writes the softmax of a row, which may be in place: exp(logit - peak) / total.
template <class T>
struct RowSoftmax {
    RowSoftmax(const T* logits, int64_t count, T* result)
        : peak(foldRow<MaxOf<T>>(logits, count))
    {
        const T shift = peak;
        GS_INDEPENDENT
        for (int64_t at = 0; at < count; ++at)
            result[at] = math::exp(logits[at] - shift);
        total = foldRow<SumOf<T>>(result, count);
        const T scale = 1 / total;
        for (int64_t at = 0; at < count; ++at)
            result[at] *= scale;
    }

    T peak;
    T total;
};

template <class T, bool logarithmic>
void softmaxRows(const T* logits, int64_t rows, int64_t classes, T* result)
{
    for (int64_t row = 0; row < rows; ++row, logits += classes, result += classes) {
        const RowSoftmax<T> softmax(logits, classes, result);
        if constexpr (logarithmic) {
            const T logTotal = std::log(softmax.total);
            GS_INDEPENDENT
            for (int64_t at = 0; at < classes; ++at)
                result[at] = logits[at] - softmax.peak - logTotal;
        }
    }
}

template <class T, bool logarithmic>
void softmax(Call& call)
{
    const Shape shape = call.in(0).shape();
    require(shape.rank() >= 1, "the logits must have at least one axis, but are a scalar");
    const T* logits = call.in(0).data<T>();
    Tensor& output = reuseOrAllocate(call, logarithmic ? 0 : 1, dtypeOf<T>, shape);
    T* result = output.mutableData<T>();
    const int64_t classes = shape[-1];
    parallelFor(classes ? output.size() / classes : 0, costOfElement * classes + 10, [&](int64_t begin, int64_t end) {
        vectorised<softmaxRows<T, logarithmic>>()(logits + begin * classes, end - begin, classes,
                                                  result + begin * classes);
    });
}

template <bool logarithmic>
Kernel softmaxKernel(const Node& node)
{
    return kernelFor<Floats>(node, []<class T>() { return softmax<T, logarithmic>; });
}

template <class T>
void denseLoss(const T* logits, const T* labels, int64_t classes, T* loss, T* gradient)
{
    const RowSoftmax<T> softmax(logits, classes, gradient);
    const T logTotal = std::log(softmax.total);
    T sum = 0;
    for (int64_t at = 0; at < classes; ++at)
        sum += labels[at] * (logTotal - (logits[at] - softmax.peak));
    *loss = sum;
    GS_INDEPENDENT
    for (int64_t at = 0; at < classes; ++at)
        gradient[at] -= labels[at];
}

template <class T>
void sparseLoss(const T* logits, int64_t label, int64_t classes, T* loss, T* gradient)
{
    const RowSoftmax<T> softmax(logits, classes, gradient);
    *loss = std::log(softmax.total) - (logits[label] - softmax.peak);
    gradient[label] -= 1;
}

Shape denseLossShape(const Shape& logits, const Shape& labels)
{
    if (!logits.hasRank() || !labels.hasRank())
        return (logits.rank() == 2 ? logits : labels.rank() == 2 ? labels : Shape::unknown()).withRank(2);
    return broadcast(logits, labels).withRank(2);
}

Shape sparseLossShape(const Shape& logits, const Shape& labels)
{
    require(labels.isCompatibleWith({logits.withRank(2)[0]}), "labels of shape {} do not fit logits of shape {}",
            labels, logits);
    return {mergeDims(logits[0], labels[0]), logits[1]};
}

/// Calls lossOfRow(row, loss, gradient) for each row of a batch of that shape.
template <class T, class LossOfRow>
void forEachExample(Call& call, const Shape& shape, LossOfRow lossOfRow)
{
    T* loss = call.allocate(0, dtypeOf<T>, {shape[0]}).template mutableData<T>();
    T* gradient = call.allocate(1, dtypeOf<T>, shape).template mutableData<T>();
    parallelFor(shape[0], costOfElement * shape[1] + 20, [&](int64_t begin, int64_t end) {
        for (int64_t row = begin; row < end; ++row)
            lossOfRow(row, loss + row, gradient + row * shape[1]);
    });
}

template <class T>
void denseCrossEntropy(Call& call)
{
    const Shape shape = denseLossShape(call.in(0).shape(), call.in(1).shape());
    const Tensor logits = repeated(call.in(0), shape);
    const Tensor labels = repeated(call.in(1), shape);
    const int64_t classes = shape[1];
    forEachExample<T>(call, shape, [&](int64_t row, T* loss, T* gradient) {
        vectorised<denseLoss<T>>()(logits.data<T>() + row * classes, labels.data<T>() + row * classes, classes, loss,
                                   gradient);
    });
}

template <class T>
void sparseCrossEntropy(Call& call)
{
    const Shape shape = sparseLossShape(call.in(0).shape(), call.in(1).shape());
    const std::vector<int64_t> labels = call.in(1).toInts();
    const int64_t classes = shape[1];
    forEachExample<T>(call, shape, [&](int64_t row, T* loss, T* gradient) {
        require(labels[row] >= 0 && labels[row] < classes, "the label {} of example {} is not in [0, {})", labels[row],
                row, classes);
        vectorised<sparseLoss<T>>()(call.in(0).data<T>() + row * classes, labels[row], classes, loss, gradient);
    });
}

template <Shape (*batchShape)(const Shape&, const Shape&)>
void lossShapes(Inference& inference)
{
    const Shape shape = batchShape(inference.shape(0), inference.shape(1));
    inference.set(0, {shape[0]});
    inference.set(1, shape);
}

template <class T>
void l2Loss(Call& call)
{
    Tensor squares = call.take(0);
    for (T& value : squares.mutableValues<T>())
        value *= value;
    reduceMiddle(Reduction::Sum, squares, {1, squares.size(), 1}, call.allocate(0, dtypeOf<T>, {}));
    *call.out().mutableData<T>() /= 2;
}

} // namespace

void addSoftmaxOps(OpRegistry& ops)
{
    ops.add({
        {"Softmax", softmaxKernel<false>, shapeOfInput()},
        {"LogSoftmax", softmaxKernel<true>, shapeOfInput()},
        {"SoftmaxCrossEntropyWithLogits",
         [](const Node& node) { return kernelFor<Floats>(node, []<class T>() { return denseCrossEntropy<T>; }); },
         lossShapes<denseLossShape>},
        {"SparseSoftmaxCrossEntropyWithLogits",
         [](const Node& node) { return kernelFor<Floats>(node, []<class T>() { return sparseCrossEntropy<T>; }); },
         lossShapes<sparseLossShape>},
        {"L2Loss", [](const Node& node) { return kernelFor<Floats>(node, []<class T>() { return l2Loss<T>; }); },
         scalarShapes},
    });
}

} // namespace gs
