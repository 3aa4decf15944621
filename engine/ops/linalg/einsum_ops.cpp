// Einsum, as transpositions around one batched matrix product; and the cross product.

#include "engine/ops/array/operands.h"
#include "engine/ops/linalg/matmul.h"
#include "engine/ops/math/reduction.h"
#include "engine/ops/math/widening.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

/// A letter for each axis. The axes of an ellipsis get labels above all letters, counted from its right end.
using Labels = std::u32string;
constexpr char32_t firstBroadcastLabel = 256;
constexpr std::string_view ellipsis = "...";

bool has(const Labels& labels, char32_t label)
{
    return labels.find(label) != Labels::npos;
}

/// The distinct labels that pass a test, in their order.
template <class Test>
Labels those(const Labels& labels, Test test)
{
    Labels result;
    for (const char32_t label : labels) {
        if (test(label) && !has(result, label))
            result += label;
    }
    return result;
}

Labels expand(std::string_view term, int64_t broadcastAxes)
{
    const size_t dots = std::min(term.find(ellipsis), term.size());
    Labels labels;
    for (size_t at = 0; at < term.size(); ++at) {
        if (at == dots) {
            while (broadcastAxes > 0)
                labels += static_cast<char32_t>(firstBroadcastLabel + --broadcastAxes);
            at += ellipsis.size() - 1;
        } else {
            require(term[at] != '.', "the einsum term '{}' has a stray dot", term);
            labels += static_cast<unsigned char>(term[at]);
        }
    }
    return labels;
}

/// An equation, fitted to the shapes of its operands.
struct Equation {
    std::vector<Labels> inputs;
    Labels output;
    Shape shape = Shape::unknown();

    Equation(std::string_view text, const Operands& in)
    {
        const size_t arrow = text.find("->");
        const size_t comma = text.find(',');
        require(arrow != text.npos && in.count() == (comma < arrow ? 2 : 1),
                "the equation '{}' must have '->' and a term for each of its {} inputs", text, in.count());
        const std::array terms{text.substr(0, std::min(comma, arrow)), text.substr(comma + 1, arrow - comma - 1)};
        Shape batch;
        for (int input = 0; input < in.count(); ++input)
            batch = broadcast(batch, readTerm(terms[input], in.shape(input)));
        const std::string_view result = text.substr(arrow + 2);
        const bool keepsBatch = result.find(ellipsis) != text.npos;
        require(keepsBatch || batch.rank() <= 0, "the output of '{}' needs '...' for the axes {}", text, batch);
        if (keepsBatch && !batch.hasRank())
            return;
        output = expand(result, batch.rank());
        shape = {};
        for (const char32_t label : output) {
            const bool isBroadcast = label >= firstBroadcastLabel;
            require(isBroadcast || m_sizes.contains(label), "the output of '{}' has a label that no input has", text);
            shape.append(isBroadcast ? batch[batch.rank() - 1 - int64_t{label - firstBroadcastLabel}] : m_sizes[label]);
        }
    }

private:
    /// Gives the shape that the ellipsis stands for.
    Shape readTerm(std::string_view term, const Shape& operand)
    {
        const bool hasEllipsis = term.find(ellipsis) != term.npos;
        const Labels& labels = inputs.emplace_back(expand(term, operand.rank() - std::ssize(expand(term, 0))));
        require(!operand.hasRank() || operand.rank() == std::ssize(labels),
                "the einsum term '{}' does not fit the shape {}", term, operand);
        Shape batch = hasEllipsis && !operand.hasRank() ? Shape::unknown() : Shape();
        for (int axis = 0; axis < std::ssize(labels); ++axis) {
            if (labels[axis] >= firstBroadcastLabel) {
                batch.append(operand[axis]);
            } else {
                int64_t& size = m_sizes.try_emplace(labels[axis], unknownDim).first->second;
                size = mergeDims(size, operand[axis]);
            }
        }
        return batch;
    }

    std::map<char32_t, int64_t> m_sizes;
};

struct Labelled {
    /// A label that this tensor lacks has the size 1.
    Shape sizes(const Labels& wanted) const
    {
        Shape shape;
        for (const char32_t label : wanted)
            shape.append(has(labels, label) ? tensor.dim(static_cast<int64_t>(labels.find(label))) : 1);
        return shape;
    }

    /// A repeated label walks its diagonal.
    View view(const Labels& wanted) const
    {
        const Strides strides(tensor.shape());
        const Shape shape = sizes(wanted);
        View result;
        for (int at = 0; at < shape.rank(); ++at) {
            int64_t stride = 0;
            for (int axis = 0; axis < tensor.rank(); ++axis)
                stride += labels[axis] == wanted[at] ? strides[axis] : 0;
            result.addAxis(shape[at], stride);
        }
        return result;
    }

    /// With exactly these distinct labels: any other is summed over.
    Tensor arranged(const Labels& wanted) const
    {
        const Labels summed = those(labels, [&](char32_t label) { return !has(wanted, label); });
        Tensor all = view(wanted + summed).read(tensor, sizes(wanted + summed));
        if (summed.empty())
            return all;
        Tensor sums(tensor.dtype(), sizes(wanted));
        reduceMiddle(Reduction::Sum, all, {sums.size(), sizes(summed).size(), 1}, sums);
        return sums;
    }

    Tensor tensor;
    Labels labels;
};

class Einsum {
public:
    explicit Einsum(const Node& node)
        : m_text(node.attr<std::string>("equation"))
    {
    }

    void operator()(Call& call)
    {
        const Equation equation(m_text, call);
        Labelled result{call.in(0), equation.inputs[0]};
        if (call.inputCount() == 2)
            result = contract(result, {call.in(1), equation.inputs[1]}, equation.output);
        const Labels distinct = those(equation.output, [](char32_t) { return true; });
        call.out() = result.arranged(distinct);
        if (distinct != equation.output) {
            Labelled diagonal{Tensor::zeros(call.out().dtype(), equation.shape), equation.output};
            diagonal.view(distinct).write(diagonal.tensor, call.out());
            call.out() = std::move(diagonal.tensor);
        }
    }

private:
    Labelled contract(const Labelled& left, const Labelled& right, const Labels& output)
    {
        const auto isShared = [&](char32_t label) { return has(left.labels, label) && has(right.labels, label); };
        const auto isFree = [&](char32_t label) { return !isShared(label) && has(output, label); };
        const Labels batch = those(output, isShared);
        const Labels inner =
            those(right.labels, [&](char32_t label) { return isShared(label) && !has(output, label); });
        const Labels rows = those(left.labels, isFree);
        const Labels columns = those(right.labels, isFree);
        const auto matrices = [&](const Labelled& operand, const Labels& down, const Labels& across) {
            return operand.arranged(batch + down + across)
                .reshaped(operand.sizes(batch) + Shape{operand.sizes(down).size(), operand.sizes(across).size()});
        };
        // The right operand is often a weight, which is then used as it lies.
        const Tensor product = right.labels.ends_with(inner)
            ? m_transposing(matrices(left, rows, inner), matrices(right, columns, inner))
            : m_plain(matrices(left, rows, inner), matrices(right, inner, columns));
        return {product.reshaped(product.shape().slice(0, -2) + left.sizes(rows) + right.sizes(columns)),
                batch + rows + columns};
    }

    std::string m_text;
    MatrixProduct m_plain;
    MatrixProduct m_transposing{false, true};
};

Shape crossShape(const Operands& in)
{
    const Shape shape = merge(in.shape(0), in.shape(1));
    return shape.with(-1, mergeDims(shape[-1], 3));
}

template <class T>
void cross(Call& call)
{
    const T* a = call.in(0).data<T>();
    const T* b = call.in(1).data<T>();
    T* result = call.allocate(0, dtypeOf<T>, crossShape(call)).template mutableData<T>();
    for (int64_t at = 0; at < call.out().size(); at += 3, a += 3, b += 3) {
        for (int axis = 0; axis < 3; ++axis)
            *result++ = a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3];
    }
}

} // namespace

void addEinsumOps(OpRegistry& ops)
{
    ops.add({
        {"Einsum", [](const Node& node) { return kernelFor<WideNumbers>(node, [&]<class>() { return Einsum(node); }); },
         [](Inference& in) { in.set(0, Equation(in.node().attr<std::string>("equation"), in).shape); }},
        {"Cross", [](const Node& node) { return kernelFor<WideReals>(node, []<class T>() { return cross<T>; }); },
         ruleFrom(crossShape)},
    });
}

} // namespace gs
