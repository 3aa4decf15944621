// LSTM and GRU cells as single ops.

#include "engine/ops/array/rows.h"
#include "engine/ops/linalg/matmul.h"
#include "engine/ops/math/functions.h"
#include "engine/ops/math/widening.h"

namespace gs {
namespace {

void expectShape(const Tensor& tensor, const Shape& shape, std::string_view name)
{
    require(tensor.shape() == shape, "{} has the shape {}, but must have {}", name, tensor.shape(), shape);
}

/// [x, h] times the weights, plus the bias.
class Projection {
public:
    Tensor operator()(const Tensor& x, const Tensor& h, const Tensor& weights, const Tensor& bias, int64_t outputs)
    {
        const Shape both{x.shape().withRank(2)[0], x.dim(1) + h.dim(1)};
        expectShape(h, {both[0], h.dim(1)}, "h_prev");
        expectShape(weights, {both[1], outputs}, "the weight matrix");
        expectShape(bias, {outputs}, "the bias");
        joinInto(m_joined, both, 1, 2, [&](int64_t part) -> const Tensor& { return part ? h : x; });
        Tensor result = m_product(m_joined, weights);
        vectorised<addBias>()(bias.data<float>(), both[0], outputs, result.mutableData<float>());
        return result;
    }

private:
    static void addBias(const float* bias, int64_t rows, int64_t columns, float* values)
    {
        for (int64_t row = 0; row < rows; ++row, values += columns) {
            GS_INDEPENDENT
            for (int64_t at = 0; at < columns; ++at)
                values[at] += bias[at];
        }
    }

    MatrixProduct m_product;
    Tensor m_joined;
};

/// The outputs of an LSTM op, in order.
enum LstmOutput { InputGate, Cell, ForgetGate, OutputGate, Candidate, SquashedCell, Hidden, LstmOutputCount };

struct LstmRow {
    const float* gates;
    const float* previous;
    std::array<const float*, 3> peepholes;
    std::array<float*, LstmOutputCount> out;
    int64_t cells;
    bool forgetComesFirst;
    float forgetBias;
    float limit;
};

void advanceLstm(LstmRow row)
{
    const float* forget = row.gates + (row.forgetComesFirst ? 1 : 2) * row.cells;
    const float* candidate = row.gates + (row.forgetComesFirst ? 2 : 1) * row.cells;
    const float* output = row.gates + 3 * row.cells;
    GS_INDEPENDENT
    for (int64_t at = 0; at < row.cells; ++at) {
        const float previous = row.previous[at];
        const float i = math::sigmoid(row.gates[at] + previous * row.peepholes[0][at]);
        const float f = math::sigmoid(forget[at] + row.forgetBias + previous * row.peepholes[1][at]);
        const float ci = math::tanh(candidate[at]);
        const float cs = clamped(ci * i + previous * f, -row.limit, row.limit);
        const float o = math::sigmoid(output[at] + cs * row.peepholes[2][at]);
        const float co = math::tanh(cs);
        row.out[InputGate][at] = i;
        row.out[Cell][at] = cs;
        row.out[ForgetGate][at] = f;
        row.out[OutputGate][at] = o;
        row.out[Candidate][at] = ci;
        row.out[SquashedCell][at] = co;
        row.out[Hidden][at] = co * o;
    }
}

/// A block op is a cell op with the number of steps as its first input, and a time axis on x and the outputs.
int firstCellInput(const Node& node)
{
    return node.op == "LSTMBlockCell" ? 0 : 1;
}

class Lstm {
public:
    explicit Lstm(const Node& node)
        : m_first(firstCellInput(node))
        , m_usesPeepholes(node.attr<bool>("use_peephole"))
        , m_row{.forgetComesFirst = node.op.ends_with("V2"),
                .forgetBias = node.attrOr("forget_bias", 0.0F),
                .limit = node.attr<float>("cell_clip")}
    {
        if (m_row.limit <= 0)
            m_row.limit = std::numeric_limits<float>::infinity();
    }

    void operator()(Call& call)
    {
        const auto in = [&](int input) -> const Tensor& { return call.in(m_first + input); };
        const Shape x = in(0).shape().withRank(2 + m_first);
        const Shape state{x[-2], in(1).shape().withRank(2)[1]};
        expectShape(in(1), state, "cs_prev");
        expectShape(in(2), state, "h_prev");
        expectShape(in(7), {4 * state[1]}, "the bias");
        const int64_t steps = m_first ? call.in(0).toInt() : 1;
        require(!m_first || (steps >= 0 && steps <= x[0]), "seq_len_max {} does not fit x of shape {}", steps, x);
        for (int output = 0; output < LstmOutputCount; ++output)
            call.out(output) = Tensor::zeros(DType::Float32, x.with(-1, state[1]));
        const Tensor closed = Tensor::zeros(DType::Float32, {state[1]});
        for (int gate = 0; gate < 3; ++gate) {
            const Tensor& peephole = m_usesPeepholes ? in(4 + gate) : closed;
            expectShape(peephole, closed.shape(), "a peephole");
            m_row.peepholes[gate] = peephole.data<float>();
        }
        for (int64_t step = 0; step < steps && state.size() > 0; ++step) {
            const int64_t before = (step - 1) * state.size();
            const Tensor gates =
                m_projection(m_first ? in(0).row(step) : in(0), step ? call.out(Hidden).window(before, state) : in(2),
                             in(3), in(7), 4 * state[1]);
            advance(call, gates, step ? call.out(Cell).data<float>() + before : in(1).data<float>(),
                    step * state.size());
        }
    }

private:
    void advance(Call& call, const Tensor& gates, const float* previous, int64_t offset)
    {
        m_row.cells = gates.dim(1) / 4;
        for (int64_t at = 0; at < gates.size() / 4; at += m_row.cells) {
            m_row.gates = gates.data<float>() + 4 * at;
            m_row.previous = previous + at;
            for (int output = 0; output < LstmOutputCount; ++output)
                m_row.out[output] = call.out(output).mutableData<float>() + offset + at;
            vectorised<advanceLstm>()(m_row);
        }
    }

    int m_first;
    bool m_usesPeepholes;
    LstmRow m_row;
    Projection m_projection;
};

void lstmShapes(Inference& inference)
{
    const int first = firstCellInput(inference.node());
    const int64_t gates = inference.shape(first + 7).withRank(1)[0];
    const int64_t cells = mergeDims(inference.shape(first + 1).withRank(2)[1], gates < 0 ? unknownDim : gates / 4);
    for (int output = 0; output < inference.outputCount(); ++output)
        inference.set(output, inference.shape(first).withRank(2 + first).with(-1, cells));
}

class Gru {
public:
    void operator()(Call& call)
    {
        const Shape state = call.in(1).shape().withRank(2);
        const int64_t cells = state[1];
        const float* previous = call.in(1).data<float>();
        std::array<float*, 4> out{};
        for (int output = 0; output < 4; ++output)
            out[output] = call.allocate(output, DType::Float32, state).mutableData<float>();
        const auto [reset, update, candidate, hidden] = out;

        const Tensor gates = m_gates(call.in(0), call.in(1), call.in(2), call.in(4), 2 * cells);
        for (int64_t first = 0; first < state.size(); first += cells)
            vectorised<openGates>()(gates.data<float>() + 2 * first, previous + first, cells, reset + first,
                                    update + first, hidden + first);
        const Tensor proposals = m_candidates(call.in(0), call.out(3), call.in(3), call.in(5), cells);
        vectorised<blend>()(proposals.data<float>(), previous, update, proposals.size(), candidate, hidden);
    }

private:
    static void openGates(const float* gates, const float* previous, int64_t cells, float* reset, float* update,
                          float* kept)
    {
        GS_INDEPENDENT
        for (int64_t at = 0; at < cells; ++at) {
            reset[at] = math::sigmoid(gates[at]);
            update[at] = math::sigmoid(gates[cells + at]);
            kept[at] = reset[at] * previous[at];
        }
    }

    static void blend(const float* proposals, const float* previous, const float* update, int64_t size,
                      float* candidate, float* hidden)
    {
        GS_INDEPENDENT
        for (int64_t at = 0; at < size; ++at) {
            candidate[at] = math::tanh(proposals[at]);
            hidden[at] = update[at] * (previous[at] - candidate[at]) + candidate[at];
        }
    }

    Projection m_gates;
    Projection m_candidates;
};

void gruShapes(Inference& inference)
{
    const Shape state = merge({inference.shape(0).withRank(2)[0], unknownDim}, inference.shape(1));
    for (int output = 0; output < inference.outputCount(); ++output)
        inference.set(output, state);
}

void cudnnShapes(Inference& inference)
{
    const Node& node = inference.node();
    const Shape hidden = inference.shape(1).withRank(3);
    const int directions = node.attr<std::string>("direction") == "bidirectional" ? 2 : 1;
    inference.set(0, inference.shape(0).withRank(3).with(2, multiplyDims(hidden[2], directions)));
    inference.set(1, hidden);
    if (node.attr<std::string>("rnn_mode") == "lstm")
        inference.set(2, node.op.ends_with("V3") ? inference.shape(2).withRank(3) : hidden);
    else
        inference.set(2, {});
}

void cudnnGradientShapes(Inference& inference)
{
    for (int output = 0; output < inference.outputCount(); ++output)
        inference.set(output, inference.shape(output));
}

} // namespace

void addRecurrentOps(OpRegistry& ops)
{
    using Single = Types<float>;
    ops.add({
        {"LSTMBlockCell", [](const Node& node) { return kernelFor<Single>(node, [&]<class>() { return Lstm(node); }); },
         lstmShapes},
        {"GRUBlockCell", [](const Node& node) { return kernelFor<Single>(node, []<class>() { return Gru(); }); },
         gruShapes},
        {"CudnnRNN", {}, cudnnShapes},
        {"CudnnRNNBackprop", {}, cudnnGradientShapes},
        {"CudnnRNNParamsSize", {}, [](Inference& inference) { inference.set(0, {1}); }},
    });
    ops.alias("LSTMBlockCell", {"BlockLSTM", "BlockLSTMV2"});

    ops.alias("CudnnRNN", {"CudnnRNNV2", "CudnnRNNV3"});
    ops.alias("CudnnRNNBackprop", {"CudnnRNNBackpropV2", "CudnnRNNBackpropV3"});
}

} // namespace gs
