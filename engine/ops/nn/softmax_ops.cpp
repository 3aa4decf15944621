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

/// A row's softmax is exp(logit - peak) / total.
template <class T>
struct Normaliser {
    T logProbability(T logit, T logTotal) const { return logit - peak - logTotal; }

    T peak;
    T total;
};

/// May work in place. The exponentials of all rows are taken in one loop, which is long even if the rows are not.
template <class T>
void normalise(const T* logits, int64_t classes, std::span<Normaliser<T>> rows, T* result)
{
    int64_t size = 0;
    for (Normaliser<T>& row : rows) {
        const T peak = row.peak = foldRow<MaxOf<T>>(logits + size, classes);
        GS_INDEPENDENT
        for (int64_t at = size; at < size + classes; ++at)
            result[at] = logits[at] - peak;
        size += classes;
    }
    for (int64_t at = 0; at < size; ++at)
        result[at] = math::exp(result[at]);
    for (Normaliser<T>& row : rows) {
        row.total = foldRow<SumOf<T>>(result, classes);
        const T scale = 1 / row.total;
        for (int64_t at = 0; at < classes; ++at)
            result[at] *= scale;
        result += classes;
    }
}

template <class T, bool logarithmic>
void softmaxRows(const T* logits, int64_t rows, int64_t classes, T* result)
{
    constexpr int64_t most = 32;
    const int64_t block = std::clamp<int64_t>(2048 / classes, 1, most);
    Normaliser<T> normalisers[most];
    for (; rows > 0; rows -= block, logits += block * classes, result += block * classes) {
        const int64_t count = std::min(block, rows);
        normalise<T>(logits, classes, std::span(normalisers, count), result);
        for (int64_t row = 0; logarithmic && row < count; ++row) {
            const Normaliser<T> normaliser = normalisers[row];
            const T logTotal = std::log(normaliser.total);
            GS_INDEPENDENT
            for (int64_t at = row * classes; at < (row + 1) * classes; ++at)
                result[at] = normaliser.logProbability(logits[at], logTotal);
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
    if (classes == 0)
        return;
    parallelFor(output.size() / classes, costOfElement * classes + 10, [&](int64_t begin, int64_t end) {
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
    Normaliser<T> softmax;
    normalise<T>(logits, classes, {&softmax, 1}, gradient);
    const T logTotal = std::log(softmax.total);
    T sum = 0;
    for (int64_t at = 0; at < classes; ++at)
        sum -= labels[at] * softmax.logProbability(logits[at], logTotal);
    *loss = sum;
    GS_INDEPENDENT
    for (int64_t at = 0; at < classes; ++at)
        gradient[at] -= labels[at];
}

template <class T>
void sparseLoss(const T* logits, int64_t label, int64_t classes, T* loss, T* gradient)
{
    Normaliser<T> softmax;
    normalise<T>(logits, classes, {&softmax, 1}, gradient);
    *loss = T(0) - softmax.logProbability(logits[label], std::log(softmax.total));
    gradient[label] -= 1;
}

Shape denseLossShape(const Shape& logits, const Shape& labels)
{
    const auto ranked = [](const Shape& shape) { return shape.hasRank() ? shape : Shape::ofRank(2); };
    return broadcast(ranked(logits), ranked(labels)).withRank(2);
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
    const Tensor& x = call.in(0);
    constexpr int64_t piece = 4096;
    Tensor sums(dtypeOf<T>, {(x.size() + piece - 1) / piece});
    for (int64_t first = 0; T & sum : sums.mutableValues<T>()) {
        const T* values = x.data<T>() + first;
        vectorised<dot<T>>()(values, values, std::min(piece, x.size() - first), &sum);
        first += piece;
    }
    reduceMiddle(Reduction::Sum, sums, {1, sums.size(), 1}, call.allocate(0, dtypeOf<T>, {}));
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
