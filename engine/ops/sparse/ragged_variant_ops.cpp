// Ragged tensors in variants, which is how map_fn and lists carry their rows.

#include "engine/ops/array/rows.h"
#include "engine/ops/sparse/packed.h"
#include "engine/ops/sparse/ragged.h"

namespace gs {
namespace {

using Splits = Packed::Splits;

Variant rowOf(const Tensor& values, const std::vector<Splits>& levels, int64_t row)
{
    if (levels.empty())
        return Packed::of(values.row(row));
    int64_t first = levels[0][row];
    int64_t last = levels[0][row + 1];
    std::vector<Splits> inner;
    for (const Splits& level : std::span(levels).subspan(1)) {
        for (int64_t& split : inner.emplace_back(level.begin() + first, level.begin() + last + 1))
            split -= level[first];
        first = level[first];
        last = level[last];
    }
    return Packed::of(values.window(first * sizeOfAxes(values.shape(), 1), values.shape().with(0, last - first)),
                      std::move(inner));
}

/// Joins tensors along their first axis.
Tensor endToEnd(const std::vector<Tensor>& parts, DType dtype)
{
    Shape row = Shape::unknown();
    int64_t length = 0;
    for (const Tensor& part : parts) {
        require(part.dtype() == dtype, "a variant holds {}, but is read as {}", part.dtype(), dtype);
        length += part.dim(0);
        row = merge(row, part.shape().slice(1));
    }
    Tensor result(dtype, {0});
    if (!parts.empty())
        joinInto(result, Shape{length} + row, 0, std::ssize(parts),
                 [&](int64_t at) -> const Tensor& { return parts[at]; });
    return result;
}

struct ToVariant {
    explicit ToVariant(const Node& node)
        : isBatched(node.attr<bool>("batched_input"))
    {
    }

    Shape shape(const Operands& in) const
    {
        return isBatched ? Shape{std::max(unknownDim, in.shape(0)[0] - (in.count() > 1))} : Shape();
    }

    void run(Call& call, const Shape& shape) const
    {
        const std::vector<Splits> levels = nestedSplits(call, call.inputCount() - 1);
        const Tensor& values = call.in(call.inputCount() - 1);
        for (int64_t row = 0; Variant & variant : call.allocate(0, DType::Variant, shape).mutableValues<Variant>())
            variant = isBatched ? rowOf(values, levels, row++) : Packed::of(values, levels);
    }

    bool isBatched;
};

class FromVariant {
public:
    explicit FromVariant(const Node& node)
        : m_inputRank(node.attr<int64_t>("input_ragged_rank"))
        , m_outputRank(node.outputCount() - 1)
        , m_dtype(node.attr<DType>("Tvalues"))
        , m_splitsType(node.attr<DType>("Tsplits"))
    {
    }

    void infer(Inference& inference) const
    {
        for (int output = 0; output < m_outputRank; ++output)
            inference.set(output, {unknownDim});
    }

    void run(Call& call) const
    {
        const Shape& batch = call.in(0).shape();
        const int64_t depth = std::max(m_outputRank - batch.rank(), 0);
        require((m_inputRank == -1 || m_inputRank == depth) && (m_outputRank >= batch.rank() || m_outputRank == 0),
                "variants of shape {} with {} ragged axes do not make {} ragged axes", batch, m_inputRank,
                m_outputRank);
        std::vector<const Packed*> parts;
        std::vector<Tensor> values;
        for (const Variant& variant : call.in(0).values<Variant>()) {
            const Packed& part = *parts.emplace_back(&Packed::in(variant));
            require(std::ssize(part.levels()) == depth, "expected {} ragged axes in a variant, but got {}", depth,
                    part.levels().size());
            values.push_back(m_outputRank > 0 ? part.values()
                                              : part.values().reshaped(Shape{1} + part.values().shape()));
        }
        const Tensor all = endToEnd(values, m_dtype);
        call.out(m_outputRank) = m_outputRank > 0 ? all : all.reshaped(batch + all.shape().slice(1));
        for (int output = 0; output < m_outputRank; ++output)
            storeInts(call.out(output), m_splitsType, splitsAt(output + 1, batch, parts));
    }

private:
    static Splits splitsAt(int axis, const Shape& batch, const std::vector<const Packed*>& parts)
    {
        if (axis < batch.rank())
            return evenSplits(batch, axis);
        Splits splits{0};
        for (const Packed* part : parts) {
            const int64_t start = splits.back();
            if (axis == batch.rank()) {
                splits.push_back(start + part->rows());
                continue;
            }
            for (const int64_t split : std::span(part->levels()[axis - batch.rank() - 1]).subspan(1))
                splits.push_back(start + split);
        }
        return splits;
    }

    int64_t m_inputRank;
    int m_outputRank;
    DType m_dtype;
    DType m_splitsType;
};

/// A row that no gradient reached has an empty variant.
struct ToVariantGradient {
    explicit ToVariantGradient(const Node& node)
        : dtype(node.attr<DType>("Tvalues"))
    {
    }

    static Shape shape(const Operands& in) { return in.asShape(2); }

    void run(Call& call, const Shape& shape) const
    {
        const Ints splits(call.in(1));
        std::vector<Tensor> parts;
        for (const Variant& variant : call.in(0).values<Variant>()) {
            const int64_t row = std::ssize(parts);
            require(variant || row + 1 < splits.size(), "there are only {} row splits for row {}", splits.size(), row);
            const Tensor part = variant ? Packed::in(variant).values()
                                        : Tensor::zeros(dtype, shape.with(0, splits[row + 1] - splits[row]));
            parts.push_back(part.reshaped({part.size()}));
        }
        call.out() = endToEnd(parts, dtype).reshaped(shape);
    }

    DType dtype;
};

} // namespace

void addRaggedVariantOps(OpRegistry& ops)
{
    ops.add({
        opFrom<ToVariant>("RaggedTensorToVariant"),
        opFrom<FromVariant>("RaggedTensorFromVariant"),
        opFrom<ToVariantGradient>("RaggedTensorToVariantGradient"),
    });
}

} // namespace gs
