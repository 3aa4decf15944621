// The gradients of the LSTM and GRU ops.

#include "engine/ops/array/rows.h"
#include "engine/ops/linalg/matmul.h"
#include "engine/ops/math/reduction.h"
#include "engine/ops/math/widening.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

const float* valuesOf(const Tensor& tensor, const Shape& shape)
{
    merge(tensor.shape(), shape);
    return tensor.data<float>();
}

Tensor columnsOf(const Tensor& matrix, int64_t first, int64_t count)
{
    const Shape shape{matrix.dim(0), count};
    return View::box(matrix.shape(), {0, first}, shape).read(matrix, shape);
}

/// Takes an LSTM's steps back. A block op has the number of steps as its first input, and a time axis.
class LstmSteps {
public:
    LstmSteps(const Call& call, int first, const Shape& state, bool usesPeepholes, bool forgetComesFirst)
        : m_call(call)
        , m_first(first)
        , m_state(state)
        , m_forgetPlace(forgetComesFirst ? 1 : 2)
        , m_usesPeepholes(usesPeepholes)
    {
        const Tensor closed = Tensor::zeros(DType::Float32, {state[1]});
        for (int gate = 0; gate < 3; ++gate) {
            peepholeGradients[gate] = closed;
            m_peepholes[gate] = usesPeepholes ? call.in(m_first + 4 + gate) : closed;
            merge(call.in(first + 4 + gate).shape(), closed.shape());
        }
        cellGradient = hiddenGradient = Tensor::zeros(DType::Float32, state);
    }

    /// The gradient of that step's gates, before their activations.
    Tensor stepBack(int64_t step)
    {
        const int last = m_call.inputCount() - 1;
        const auto saved = [&](int output) { return valuesAt(m_first + 8 + output, step); };
        const auto [i, cs, f, o, ci, co] = std::array{saved(0), saved(1), saved(2), saved(3), saved(4), saved(5)};
        const float* previous = step > 0 ? valuesAt(m_first + 9, step - 1) : valuesOf(m_call.in(m_first + 1), m_state);
        const float* fromCell = valuesAt(last - 1, step);
        const float* fromHidden = valuesAt(last, step);
        const int64_t cells = m_state[1];
        Tensor gates(DType::Float32, {m_state[0], 4 * cells});
        auto* carried = cellGradient.mutableData<float>();
        for (int64_t at = 0; at < cellGradient.size(); ++at) {
            const int64_t cell = at % cells;
            const auto peephole = [&](int gate) { return m_peepholes[gate].data<float>()[cell]; };
            const float dh = fromHidden[at] + hiddenGradient.data<float>()[at];
            const float dOutput = o[at] * (1 - o[at]) * dh * co[at];
            const float dCell = (1 - co[at] * co[at]) * dh * o[at] + fromCell[at] + carried[at] + dOutput * peephole(2);
            const float dInput = i[at] * (1 - i[at]) * dCell * ci[at];
            const float dForget = f[at] * (1 - f[at]) * dCell * previous[at];
            float* row = gates.mutableData<float>() + 4 * (at - cell) + cell;
            row[0] = dInput;
            row[m_forgetPlace * cells] = dForget;
            row[(3 - m_forgetPlace) * cells] = (1 - ci[at] * ci[at]) * dCell * i[at];
            row[3 * cells] = dOutput;
            carried[at] = dCell * f[at] + dInput * peephole(0) + dForget * peephole(1);
            const std::array seen{dInput * previous[at], dForget * previous[at], dOutput * cs[at]};
            for (int gate = 0; m_usesPeepholes && gate < 3; ++gate)
                peepholeGradients[gate].mutableData<float>()[cell] += seen[gate];
        }
        return gates;
    }

    /// What the later steps send to the state before them.
    Tensor cellGradient;
    Tensor hiddenGradient;
    std::array<Tensor, 3> peepholeGradients;

private:
    const float* valuesAt(int input, int64_t step) const
    {
        return valuesOf(m_call.in(input), m_first ? Shape{m_call.in(1).dim(0)} + m_state : m_state)
            + step * m_state.size();
    }

    const Call& m_call;
    int m_first;
    Shape m_state;
    int m_forgetPlace;
    bool m_usesPeepholes;
    std::array<Tensor, 3> m_peepholes;
};

void cellGradient(Call& call, LstmSteps& lstm)
{
    call.out(1) = lstm.stepBack(0);
    call.out(0) = lstm.cellGradient;
    for (int gate = 0; gate < 3; ++gate)
        call.out(2 + gate) = lstm.peepholeGradients[gate];
}

/// Only the hidden state's gradient needs a product in each step. The others take one each, at the end.
void blockGradient(Call& call, LstmSteps& lstm)
{
    const Shape state = lstm.cellGradient.shape();
    const Shape x = merge(call.in(1).shape(), {unknownDim, state[0], unknownDim});
    const int64_t steps = call.in(0).toInt();
    require(steps >= 0 && steps <= x[0], "seq_len_max {} does not fit x of shape {}", steps, x);
    const int64_t width = 4 * state[1];
    const Tensor& weights = call.in(4);
    merge(weights.shape(), {x[2] + state[1], width});
    merge(call.in(3).shape(), state);
    merge(call.in(15).shape(), x.with(2, state[1]));

    Tensor gates(DType::Float32, {steps * state[0], width});
    MatrixProduct backwards(false, true);
    const Tensor recurrent = weights.window(x[2] * width, {state[1], width});
    for (int64_t step = steps - 1; step >= 0 && state.size() > 0; --step) {
        const Tensor one = lstm.stepBack(step);
        copyElements(gates, step * one.size(), one, 0, one.size());
        lstm.hiddenGradient = backwards(one, recurrent);
    }

    const Tensor reached = backwards(gates, weights.window(0, {x[2], width}));
    call.out(0) = Tensor::zeros(DType::Float32, x);
    copyElements(call.out(0), 0, reached, 0, reached.size());
    call.out(1) = lstm.cellGradient;
    call.out(2) = lstm.hiddenGradient;
    const Tensor hidden = joined(call.in(3), call.in(15).reshaped({x[0] * state[0], state[1]}));
    MatrixProduct overSteps(true, false);
    call.out(3) = joined(overSteps(call.in(1).window(0, {gates.dim(0), x[2]}), gates),
                         overSteps(hidden.window(0, {gates.dim(0), state[1]}), gates));
    for (int gate = 0; gate < 3; ++gate)
        call.out(4 + gate) = lstm.peepholeGradients[gate];
    reduceMiddle(Reduction::Sum, gates, {1, gates.dim(0), width}, call.allocate(7, DType::Float32, {width}));
}

Kernel lstmGradient(const Node& node)
{
    return inPrecision(node, DType::Float32,
                       [isBlock = node.op.starts_with("Block"), usesPeepholes = node.attr<bool>("use_peephole"),
                        forgetComesFirst = node.op.ends_with("V2")](Call& call) {
                           const int first = isBlock ? 1 : 0;
                           const Shape state = call.in(first + 1).shape().withRank(2);

                           merge(call.in(first + 7).shape(), {4 * state[1]});
                           LstmSteps lstm(call, first, state, usesPeepholes, forgetComesFirst);
                           isBlock ? blockGradient(call, lstm) : cellGradient(call, lstm);
                       });
}

void gruGradient(Call& call)
{
    const Shape state = call.in(1).shape().withRank(2);
    const int64_t cells = state[1];
    const int64_t inputs = merge(call.in(0).shape(), {state[0], unknownDim})[1];
    merge(call.in(2).shape(), {inputs + cells, 2 * cells});
    merge(call.in(3).shape(), {inputs + cells, cells});
    const auto in = [&](int input) { return valuesOf(call.in(input), state); };
    const auto [previous, reset, update, candidate, dh] = std::array{in(1), in(6), in(7), in(8), in(9)};
    const int64_t size = state.size();

    auto* dCandidate = call.allocate(2, DType::Float32, state).mutableData<float>();
    for (int64_t at = 0; at < size; ++at)
        dCandidate[at] = dh[at] * (1 - update[at]) * (1 - candidate[at] * candidate[at]);
    MatrixProduct backwards(false, true);
    const Tensor viaCandidate = backwards(call.out(2), call.in(3));

    call.out(1) = columnsOf(viaCandidate, inputs, cells);
    auto* dPrevious = call.out(1).mutableData<float>();
    auto* dGates = call.allocate(3, DType::Float32, {state[0], 2 * cells}).mutableData<float>();
    for (int64_t at = 0; at < size; ++at) {
        dGates[2 * at - at % cells] = dPrevious[at] * previous[at] * reset[at] * (1 - reset[at]);
        dGates[2 * at - at % cells + cells] = dh[at] * (previous[at] - candidate[at]) * update[at] * (1 - update[at]);
        dPrevious[at] = dPrevious[at] * reset[at] + dh[at] * update[at];
    }
    const Tensor viaGates = backwards(call.out(3), call.in(2));
    call.out(0) = sumOf(columnsOf(viaGates, 0, inputs), columnsOf(viaCandidate, 0, inputs));
    combineInto(call.out(1), columnsOf(viaGates, inputs, cells), Combine::Add);
}

/// Each output is the gradient of one of these inputs.
ShapeRule gradientsOf(std::vector<int> inputs)
{
    return [inputs = std::move(inputs)](Inference& inference) {
        for (int output = 0; output < inference.outputCount(); ++output)
            inference.set(output, inference.shape(inputs[output]));
    };
}

/// The same, but one output belongs to all the gates, side by side.
ShapeRule cellGradientsOf(std::vector<int> inputs, int gatesOutput, int gates)
{
    return [=, rule = gradientsOf(std::move(inputs))](Inference& inference) {
        rule(inference);
        const Shape state = inference.shape(1).withRank(2);
        inference.set(gatesOutput, state.with(1, multiplyDims(state[1], gates)));
    };
}

} // namespace

void addRecurrentGradientOps(OpRegistry& ops)
{
    ops.add({
        {"LSTMBlockCellGrad", lstmGradient, cellGradientsOf({1, 1, 4, 5, 6}, 1, 4)},
        {"BlockLSTMGrad", lstmGradient, gradientsOf({1, 2, 3, 4, 5, 6, 7, 8})},
        {"GRUBlockCellGrad", always(gruGradient), cellGradientsOf({0, 1, 1, 1}, 3, 2)},
    });
    ops.alias("BlockLSTMGrad", {"BlockLSTMGradV2"});
}

} // namespace gs
