#include "engine/ops/linalg/batched.h"

#include "engine/ops/array/operands.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/parallel.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

/// Eigen stores a matrix by columns, and is slow to reorder a large one.
Tensor eachTransposed(const Tensor& matrices, int64_t rows, int64_t columns)
{
    constexpr int64_t lastTwoSwapped[] = {0, 2, 1};
    if (matrices.size() == 0)
        return matrices;
    return withAxes(matrices.reshaped({matrices.size() / (rows * columns), rows, columns}), lastTwoSwapped)
        .reshaped(matrices.shape());
}

struct Layout {
    Layout(const Node& node, const Operands& in, MatrixShapeRule rule)
    {
        const bool broadcasts = node.op.ends_with("TriangularSolve");
        for (int input = 0; input < in.count() && input != node.inputNamed("l2_regularizer"); ++input) {
            const Shape& shape = in.shape(input);
            requireRankAtLeast(shape, 2);
            const Shape own = shape.slice(0, -2);
            batch = input == 0 ? own : broadcasts ? broadcast(batch, own) : merge(batch, own);
            inputs.push_back({shape[-2], shape[-1]});
        }
        outputs = rule(node, inputs);
    }

    Shape outputShape(int output) const { return outputs[output] ? batch + *outputs[output] : Shape{0}; }

    Shape batch;
    std::vector<Shape> inputs;
    MatrixShapes outputs;
};

template <class T>
void computeAll(const Node& node, const Layout& layout, void (*function)(MatrixCall<T>&), Call& call)
{
    std::vector<Tensor> inputs;
    std::vector<Shape> shapes = layout.inputs;
    shapes.resize(call.inputCount(), {1, 1});
    for (int input = 0; input < call.inputCount(); ++input) {
        const Tensor matrices = repeated(cast(call.in(input), dtypeOf<T>), layout.batch + shapes[input]);
        inputs.push_back(eachTransposed(matrices, shapes[input][0], shapes[input][1]));
    }
    std::vector<Tensor> outputs;
    for (int output = 0; output < call.outputCount(); ++output)
        outputs.push_back(Tensor::zeros(dtypeOf<T>, layout.outputShape(output)));

    const bool hasWork = std::ranges::any_of(outputs, &Tensor::size);
    const double cost = 200 + 1.0 * shapes[0].size() * shapes[0][0];
    parallelFor(hasWork ? layout.batch.size() : 0, cost, [&](int64_t begin, int64_t end) {
        MatrixCall<T> one{node, std::vector<Matrix<T>>(inputs.size()), std::vector<Matrix<T>>(outputs.size())};
        for (int64_t item = begin; item < end; ++item) {
            for (size_t at = 0; at < inputs.size(); ++at)
                one.in[at] =
                    Matrix<T>::Map(inputs[at].data<T>() + item * shapes[at].size(), shapes[at][0], shapes[at][1]);
            function(one);
            for (size_t at = 0; at < outputs.size(); ++at) {
                const Matrix<T>& result = one.out[at];
                if (layout.outputs[at] && result.size() > 0) {
                    GS_ASSERT(result.size() == layout.outputs[at]->size());
                    Matrix<T>::Map(outputs[at].mutableData<T>() + item * result.size(), result.rows(), result.cols()) =
                        result;
                }
            }
        }
    });
    for (int output = 0; output < call.outputCount(); ++output) {
        if (const std::optional<Shape>& shape = layout.outputs[output]; shape && shape->rank() == 2)
            outputs[output] = eachTransposed(outputs[output], (*shape)[1], (*shape)[0]);
        castInto(call.out(output), outputs[output], node.outputTypes[output]);
    }
}

} // namespace

Op matrixOp(std::string_view name, MatrixShapeRule shapes, void (*single)(MatrixCall<float>&),
            void (*real)(MatrixCall<double>&), void (*complex)(MatrixCall<Complex128>&))
{
    const auto kernel = [=](const Node& node) -> Kernel {
        const DType dtype = node.outputTypes[0];
        if (!isFloat(dtype) && !isComplex(dtype))
            failOnDType(dtype);
        return [=](Call& call) {
            const Layout layout(node, call, shapes);
            if (isComplex(dtype) || !real)
                computeAll(node, layout, complex, call);
            else if (dtype == DType::Float64 || !single)
                computeAll(node, layout, real, call);
            else
                computeAll(node, layout, single, call);
        };
    };
    const auto rule = [=](Inference& inference) {
        const Layout layout(inference.node(), inference, shapes);
        for (int output = 0; output < inference.outputCount(); ++output)
            inference.set(output, layout.outputShape(output));
    };
    return {name, kernel, rule};
}

int64_t sideOf(const Shape& matrix)
{
    require(matrix.isCompatibleWith({matrix[1], matrix[0]}), "expected square matrices, but they are {}", matrix);
    return mergeDims(matrix[0], matrix[1]);
}

MatrixShapes sameSquare(const Node&, const std::vector<Shape>& in)
{
    return {Shape{sideOf(in[0]), sideOf(in[0])}};
}

MatrixShapes eigenShapes(const Node& node, const std::vector<Shape>& in)
{
    const int64_t side = sideOf(in[0]);
    return {Shape{side}, node.attr<bool>("compute_v") ? std::optional(Shape{side, side}) : std::nullopt};
}

void expectConverged(Eigen::ComputationInfo outcome)
{
    if (outcome != Eigen::Success)
        throw Error("the eigenvalues did not converge", "Check the matrix for NaN and Inf.");
}

int64_t shorterSide(const Shape& matrix)
{
    return matrix.size() == 0 ? 0 : std::min(matrix[0], matrix[1]);
}

} // namespace gs
