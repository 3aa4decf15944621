// Arithmetic on sparse tensors.

#include "engine/ops/array/rows.h"
#include "engine/ops/math/precision.h"
#include "engine/ops/sparse/sparse_tensor.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

/// Combines the values that share a group.
Tensor reduceGroups(const Tensor& values, const Groups& groups, Combine how)
{
    Tensor result = Tensor::zeros(values.dtype(), {groups.distinct.dim(0)});
    if (how != Combine::Add)
        combineRows(result, groups.ofRow, 1, values, Combine::Assign);
    combineRows(result, groups.ofRow, 1, values, how);
    return result;
}

struct MatMul {
    explicit MatMul(const Node& node)
        : adjointA(node.attr<bool>("adjoint_a"))
        , adjointB(node.attr<bool>("adjoint_b"))
    {
    }

    Shape shape(const Operands& in) const
    {
        const Shape a = in.asShape(2).withRank(2);
        const Shape b = in.shape(3).withRank(2);
        require(Shape{a[!adjointA]}.isCompatibleWith({b[adjointB]}), "cannot multiply {} by {}", a, b);
        return {a[adjointA], b[!adjointB]};
    }

    template <class T>
    void accumulate(const SparseTensor& a, const Tensor& b, Tensor& result) const
    {
        const auto adjusted = [](T value, bool conjugates) {
            if constexpr (isComplexType<T>)
                return conjugates ? std::conj(value) : value;
            return value;
        };
        const int64_t width = result.dim(1);
        for (int64_t entry = 0; entry < a.count(); ++entry) {
            const T factor = adjusted(a.values.data<T>()[entry], adjointA);
            const T* from = b.data<T>() + a.position(entry)[!adjointA] * width;
            T* to = result.mutableData<T>() + a.position(entry)[adjointA] * width;
            for (int64_t column = 0; column < width; ++column)
                to[column] += factor * adjusted(from[column], adjointB);
        }
    }

    void run(Call& call, const Shape& shape) const
    {
        const DType dtype = call.in(1).dtype();
        const DType working = workingType(dtype);
        const auto a =
            SparseTensor::checked(cast(call.in(0), DType::Int64), cast(call.in(1), working), Operands(call).asShape(2));
        const Tensor b = cast(adjointB ? withAxes(call.in(3), Shape{1, 0}.dims()) : call.in(3), working);
        Tensor result = Tensor::zeros(working, shape);
        dispatch<Join<Join<Floats, Complexes>, Types<int32_t>>>(working,
                                                                [&]<class T>() { accumulate<T>(a, b, result); });
        call.out() = cast(result, dtype);
    }

    bool adjointA;
    bool adjointB;
};

Shape denseSumShape(const Operands& in)
{
    return merge(in.asShape(2), in.shape(3));
}

void addToDense(Call& call, const Shape& shape)
{
    const auto sparse = SparseTensor::checked(cast(call.in(0), DType::Int64), call.in(1), shape);
    call.out() = call.in(3);
    combineRows(call.out(), rowsOfTuples(sparse.indices, shape), 1, sparse.values, Combine::Add);
}

/// Combines each value with the element of a dense tensor, broadcast, at its position.
Op withDense(std::string_view name, Combine how)
{
    const auto kernel = [how](Call& call) {
        const SparseTensor sparse = SparseTensor::inputOf(call);
        const Shape& dense = call.in(3).shape();
        require(broadcast(sparse.shape, dense) == sparse.shape, "cannot broadcast shape {} to {}", dense, sparse.shape);
        std::vector<int64_t> offsets(sparse.count());
        for (int64_t entry = 0; entry < sparse.count(); ++entry) {
            const auto position = sparse.position(entry).last(dense.rank());
            for (int axis = 0; axis < dense.rank(); ++axis)
                offsets[entry] = offsets[entry] * dense[axis] + position[axis] % dense[axis];
        }
        call.out() = sparse.values;
        combineInto(call.out(), slicesAt(call.in(3).reshaped({dense.size()}), 0, offsets), how);
    };
    return {name, always(kernel), ruleFrom([](const Operands& in) { return Shape{in.shape(0)[0]}; })};
}

SparseTensor withoutSmallSums(const SparseTensor& sparse, const std::vector<int>& terms, double threshold)
{
    const Tensor values = cast(sparse.values, DType::Complex128);
    std::vector<int64_t> kept;
    for (int64_t entry = 0; entry < sparse.count(); ++entry) {
        if (terms[entry] < 2 || !(std::abs(values.data<Complex128>()[entry]) < threshold))
            kept.push_back(entry);
    }
    return sparse.entriesAt(kept);
}

/// Combines two sparse tensors wherever either has a value.
Op withSparse(std::string_view name, Combine how)
{
    const auto kernel = [how](Call& call) {
        const SparseTensor a = SparseTensor::inputOf(call);
        const SparseTensor b = SparseTensor::inputOf(call, 3);
        const Shape shape = merge(a.shape, b.shape);
        const Groups groups(joined(a.indices, b.indices));
        const auto spread = [&](const SparseTensor& part, int64_t first) {
            Tensor values = Tensor::zeros(part.values.dtype(), {groups.distinct.dim(0)});
            combineRows(values, std::span(groups.ofRow).subspan(first, part.count()), 1, part.values, Combine::Add);
            return values;
        };
        SparseTensor result{groups.distinct, spread(a, 0), shape};
        combineInto(result.values, spread(b, a.count()), how);
        if (how != Combine::Add)
            return result.giveTo(call);
        // The threshold applies only where both have a value.
        std::vector<int> terms(result.count());
        for (const int64_t group : groups.ofRow)
            ++terms[group];
        withoutSmallSums(result, terms, call.in(6).toDouble()).giveTo(call);
    };
    return {name, always(kernel), [](Inference& inference) { setSparseShapes(inference, inference.shape(2)[0]); }};
}

/// For each wanted position, the gradient at that position, or zero.
Tensor gradientAt(const Tensor& wanted, const Tensor& positions, const Tensor& gradient)
{
    const int64_t count = positions.shape().withRank(2)[0];
    merge(gradient.shape(), {count});
    std::vector<int64_t> sources = firstOccurrences(joined(positions, wanted));
    sources.erase(sources.begin(), sources.begin() + count);
    for (int64_t& source : sources)
        source = std::min(source, count);
    return slicesAt(joined(gradient, Tensor::zeros(gradient.dtype(), {1})), 0, sources);
}

void addGrad(Call& call)
{
    for (int side = 0; side < 2; ++side)
        call.out(side) = gradientAt(call.in(1 + side), call.in(3), call.in(0));
}

void gradShapes(Inference& inference)
{
    for (int output = 0; output < inference.outputCount(); ++output)
        inference.set(output, {inference.shape(1 + output)[0]});
}

void sliceGrad(Call& call)
{
    Tensor positions = call.in(3);
    combineInto(positions, repeated(call.in(2), positions.shape()), Combine::Add);
    call.out() = gradientAt(call.in(1), positions, call.in(0));
}

struct Reduce {
    Reduce(const Node& node, Combine how)
        : how(how)
        , keepsAxes(node.attr<bool>("keep_dims"))
    {
    }

    void infer(Inference& inference) const
    {
        const Shape input = Operands(inference).asShape(2);
        if (inference.outputCount() > 1)
            setSparseShapes(inference, keepsAxes ? input.rank() : unknownDim);
        else if (input.hasRank() && inference.value(3))
            inference.set(0, reducedShape(input, *inference.value(3)));
    }

    static std::vector<bool> reducedAxes(const Shape& input, const Ints& axes)
    {
        std::vector<bool> isReduced(input.rank());
        for (int64_t index = 0; index < axes.size(); ++index)
            isReduced[input.axis(axes[index])] = true;
        return isReduced;
    }

    Shape reducedShape(const Shape& input, const Ints& axes) const
    {
        const std::vector<bool> isReduced = reducedAxes(input, axes);
        Shape shape;
        for (int axis = 0; axis < input.rank(); ++axis) {
            if (keepsAxes || !isReduced[axis])
                shape.append(isReduced[axis] ? 1 : input[axis]);
        }
        return shape;
    }

    void run(Call& call) const
    {
        const SparseTensor input = SparseTensor::inputOf(call);
        const std::vector<bool> isReduced = reducedAxes(input.shape, call.in(3));
        const Shape shape = reducedShape(input.shape, call.in(3));
        std::vector<int64_t> positions;
        for (int64_t entry = 0; entry < input.count(); ++entry) {
            for (int axis = 0; axis < input.shape.rank(); ++axis) {
                if (keepsAxes || !isReduced[axis])
                    positions.push_back(isReduced[axis] ? 0 : input.position(entry)[axis]);
            }
        }
        const Groups groups(Tensor::from(positions, {input.count(), shape.rank()}));
        const SparseTensor result{groups.distinct, reduceGroups(input.values, groups, how), shape};
        if (call.outputCount() > 1)
            return result.giveTo(call);
        call.out() = Tensor::zeros(input.values.dtype(), shape);
        combineRows(call.out(), rowsOfTuples(result.indices, shape), 1, result.values, Combine::Assign);
    }

    Combine how;
    bool keepsAxes;
};

void softmax(Call& call)
{
    const SparseTensor input = SparseTensor::inputOf(call).sorted();
    requireRankAtLeast(input.shape, 2);
    const Shape leading{input.count(), input.shape.rank() - 1};
    const Groups rows(View::box(input.indices.shape(), {0, 0}, leading).read(input.indices, leading));
    Tensor values = cast(input.values, DType::Float64);
    const auto perRow = [&](Combine how) { return slicesAt(reduceGroups(values, rows, how), 0, rows.ofRow); };
    combineInto(values, perRow(Combine::Max), Combine::Subtract);
    for (double& value : values.mutableValues<double>())
        value = std::exp(value);
    combineInto(values, perRow(Combine::Add), Combine::Divide);
    call.out() = cast(values, input.values.dtype());
}

} // namespace

void addSparseMathOps(OpRegistry& ops)
{
    ops.add({
        opFrom<MatMul>("SparseTensorDenseMatMul"),
        shaped("SparseTensorDenseAdd", denseSumShape, addToDense),
        withDense("SparseDenseCwiseAdd", Combine::Add),
        withDense("SparseDenseCwiseMul", Combine::Multiply),
        withDense("SparseDenseCwiseDiv", Combine::Divide),
        withSparse("SparseAdd", Combine::Add),
        withSparse("SparseSparseMinimum", Combine::Min),
        withSparse("SparseSparseMaximum", Combine::Max),
        {"SparseAddGrad", always(addGrad), gradShapes},
        {"SparseSliceGrad", always(sliceGrad), gradShapes},
        opFrom<Reduce>("SparseReduceSum", Combine::Add),
        opFrom<Reduce>("SparseReduceMax", Combine::Max),
        {"SparseSoftmax", always(softmax), shapeOfInput(1)},
    });
    ops.alias("SparseReduceSum", {"SparseReduceSumSparse"});
    ops.alias("SparseReduceMax", {"SparseReduceMaxSparse"});
}

} // namespace gs
