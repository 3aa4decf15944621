// Diagonals and bands of tensors and of batches of matrices.

#include "engine/ops/array/operands.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

Shape diagShape(const Operands& in)
{
    requireRankAtLeast(in.shape(0), 1);
    return in.shape(0) + in.shape(0);
}

void diag(Call& call, const Shape& shape)
{
    const int64_t size = call.in(0).size();
    call.out() = Tensor::zeros(call.in(0).dtype(), shape);
    View().addAxis(size, size + 1).write(call.out(), call.in(0));
}

Shape diagPartShape(const Operands& in)
{
    const Shape& input = in.shape(0);
    requireRankAtLeast(input, 2);
    return merge(input.slice(0, input.rank() / 2), input.slice(input.rank() / 2));
}

void diagPart(Call& call, const Shape& shape)
{
    View().addAxis(shape.size(), shape.size() + 1).read(call.out(), call.in(0), shape);
}

/// Diagonals `lowest` to `highest`, where 0 is the main one and those above it are positive.
struct Band {
    int64_t count() const { return highest - lowest + 1; }

    /// The length of the longest.
    int64_t lengthIn(const Shape& matrices) const
    {
        const int64_t rows = matrices[-2];
        const int64_t columns = matrices[-1];
        if (rows == unknownDim || columns == unknownDim)
            return unknownDim;
        require((lowest > -rows || lowest == 0) && (highest < columns || highest == 0),
                "diagonals {} to {} lie outside matrices of shape {}", lowest, highest, matrices);
        return std::min(rows + std::min<int64_t>(highest, 0), columns - std::max<int64_t>(lowest, 0));
    }

    /// The shape of the diagonals, packed from the highest down.
    Shape packedShape(const Shape& matrices) const
    {
        requireRankAtLeast(matrices, 2);
        return matrices.slice(0, -2) + (count() > 1 ? Shape{count()} : Shape()) + Shape{lengthIn(matrices)};
    }

    int64_t lowest = 0;
    int64_t highest = 0;
};

/// What all versions of MatrixDiag, MatrixDiagPart and MatrixSetDiag share.
class Diagonals {
public:
    explicit Diagonals(const Node& node)
        : m_bandInput(node.inputNamed("k"))
        , m_paddingInput(node.inputNamed("padding_value"))
        , m_alignment(choiceOf(node, "align", {"LEFT_LEFT", "LEFT_RIGHT", "RIGHT_LEFT", "RIGHT_RIGHT"}))
    {
    }

    std::optional<Band> bandIn(const Operands& in) const
    {
        if (m_bandInput < 0)
            return Band();
        const Ints k = in.ints(m_bandInput);
        if (!k.isKnown())
            return std::nullopt;
        if (k.size() < 1 || k.size() > 2 || k[0] > k[k.size() - 1])
            fail("k must be one diagonal, or the lowest and the highest, but is {}", k.toString());
        return Band{k[0], k[k.size() - 1]};
    }

    Tensor padding(const Call& call, const Shape& shape) const
    {
        return m_paddingInput < 0 ? Tensor::zeros(call.in(0).dtype(), shape)
                                  : repeated(call.in(m_paddingInput).reshaped({}), shape);
    }

    /// Copies each diagonal from the matrices to their packed form, or back.
    void copy(Tensor& target, const Tensor& source, const Band& band, bool packs) const
    {
        const Shape matrices = packs ? source.shape() : target.shape();
        const Shape& packed = packs ? target.shape() : source.shape();
        require(packed == band.packedShape(matrices), "the diagonals must have shape {}, but have shape {}",
                band.packedShape(matrices), packed);
        const int64_t batch = matrices.slice(0, -2).size();
        const int64_t columns = matrices[-1];
        const int64_t longest = packed[-1];
        for (int64_t k = band.highest; k >= band.lowest && matrices.size() > 0; --k) {
            const int64_t length = Band{k, k}.lengthIn(matrices);
            const bool alignsRight = (k > 0 && (m_alignment & 2)) || (k < 0 && (m_alignment & 1));
            View inMatrices(k >= 0 ? k : -k * columns);
            inMatrices.addAxis(batch, matrices[-2] * columns).addAxis(length, columns + 1);
            View inPacked((band.highest - k) * longest + (alignsRight ? longest - length : 0));
            inPacked.addAxis(batch, band.count() * longest).addAxis(length, 1);
            (packs ? inPacked : inMatrices)
                .write(target, (packs ? inMatrices : inPacked).read(source, {batch, length}));
        }
    }

private:
    int m_bandInput;
    int m_paddingInput;
    int m_alignment; ///< A bit for the diagonals above the main one, then one for those below.
};

struct MatrixDiag : Diagonals {
    using Diagonals::Diagonals;

    Shape shape(const Operands& in) const
    {
        const std::optional<Band> band = bandIn(in);
        if (!band)
            return Shape::unknown();
        const Shape& packed = in.shape(0);
        const int packedAxes = band->count() > 1 ? 2 : 1;
        requireRankAtLeast(packed, packedAxes);
        const std::optional<int64_t> rows = in.count() > 1 ? in.toInt(2) : -1;
        const std::optional<int64_t> columns = in.count() > 1 ? in.toInt(3) : -1;
        const int64_t leastRows = addDims(packed[-1], -std::min<int64_t>(band->highest, 0));
        const int64_t leastColumns = addDims(packed[-1], std::max<int64_t>(band->lowest, 0));
        const auto size = [&](std::optional<int64_t> given, std::optional<int64_t> other, int64_t least) {
            if (given != -1 || !other)
                return given.value_or(unknownDim);
            return other == -1 ? std::max(leastRows, leastColumns) : least;
        };
        return packed.slice(0, -packedAxes) + Shape{size(rows, columns, leastRows), size(columns, rows, leastColumns)};
    }

    void run(Call& call, const Shape& shape) const
    {
        call.out() = padding(call, shape);
        copy(call.out(), call.in(0), *bandIn(call), false);
    }
};

struct MatrixDiagPart : Diagonals {
    using Diagonals::Diagonals;

    Shape shape(const Operands& in) const
    {
        const std::optional<Band> band = bandIn(in);
        return band ? band->packedShape(in.shape(0)) : Shape::unknown();
    }

    void run(Call& call, const Shape& shape) const
    {
        call.out() = padding(call, shape);
        copy(call.out(), call.in(0), *bandIn(call), true);
    }
};

struct MatrixSetDiag : Diagonals {
    using Diagonals::Diagonals;

    Shape shape(const Operands& in) const { return in.shape(0); }

    void run(Call& call, const Shape&) const
    {
        call.out() = call.in(0);
        copy(call.out(), call.in(1), *bandIn(call), false);
    }
};

void bandPart(Call& call)
{
    const Tensor& input = call.in(0);
    const int64_t rows = input.dim(-2);
    const int64_t columns = input.dim(-1);
    const int64_t below = call.in(1).toInt();
    const int64_t above = call.in(2).toInt();
    require(below <= rows && above <= columns, "a band of {} below and {} above is too wide for shape {}", below, above,
            input.shape());
    Tensor result = Tensor::zeros(input.dtype(), input.shape());
    for (int64_t start = 0; start < input.size(); start += columns) {
        const int64_t row = start / columns % rows;
        const int64_t first = below < 0 ? 0 : std::clamp<int64_t>(row - below, 0, columns);
        const int64_t last = above < 0 ? columns : std::min(row + above + 1, columns);
        copyElements(result, start + first, input, start + first, last - first);
    }
    call.out() = std::move(result);
}

} // namespace

void addDiagonalOps(OpRegistry& ops)
{
    ops.add({
        shaped("Diag", diagShape, diag),
        shaped("DiagPart", diagPartShape, diagPart),
        opFrom<MatrixDiag>("MatrixDiag"),
        opFrom<MatrixDiagPart>("MatrixDiagPart"),
        opFrom<MatrixSetDiag>("MatrixSetDiag"),
        {"MatrixBandPart", always(bandPart), shapeOfInput()},
    });
    ops.alias("MatrixDiag", {"MatrixDiagV2", "MatrixDiagV3", "BatchMatrixDiag"});
    ops.alias("MatrixDiagPart", {"MatrixDiagPartV2", "MatrixDiagPartV3", "BatchMatrixDiagPart"});
    ops.alias("MatrixSetDiag", {"MatrixSetDiagV2", "MatrixSetDiagV3", "BatchMatrixSetDiag"});
    ops.alias("MatrixBandPart", {"BatchMatrixBandPart"});
}

} // namespace gs
