// Ops that reduce the rows which share a segment id.

#include "engine/ops/array/rows.h"
#include "engine/ops/math/precision.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

enum class Scaling { None, Mean, RootOfCount };

/// The value that changes nothing when it is combined.
Tensor neutralValue(Combine how, DType dtype)
{
    if (how == Combine::Add || how == Combine::Multiply)
        return cast(Tensor::scalar(how == Combine::Add ? 0 : 1), dtype);
    if (isFloat(dtype))
        return cast(Tensor::scalar(how == Combine::SegmentMin ? largestFinite(dtype) : -largestFinite(dtype)), dtype);
    return dispatch<Integers>(dtype, [&]<class T>() {
        return Tensor::scalar(how == Combine::SegmentMin ? std::numeric_limits<T>::max()
                                                         : std::numeric_limits<T>::lowest());
    });
}

/// Divides each row by the size of its segment, or by the root of that.
void scaleRows(Tensor& rows, const Ints& ids, Scaling scaling)
{
    if (scaling == Scaling::None || rows.size() == 0)
        return;
    std::vector<double> divisors(rows.dim(0));
    for (int64_t at = 0; at < ids.size(); ++at)
        ++divisors[ids[at]];
    for (double& divisor : divisors)
        divisor = std::max(1.0, scaling == Scaling::Mean ? divisor : std::sqrt(divisor));
    View eachRow;
    eachRow.addAxis(rows.dim(0), 1).addAxis(sizeOfAxes(rows.shape(), 1), 0);
    combineInto(rows, eachRow.read(cast(Tensor::from(divisors), rows.dtype()), rows.shape()), Combine::Divide);
}

/// Sorted, unsorted and sparse segments. The sparse ones first gather their rows.
struct Segment {
    Segment(const Node& node, Combine how, Scaling scaling = Scaling::None)
        : how(how)
        , scaling(scaling)
        , isSorted(!node.op.starts_with("Unsorted"))
        , idsInput(node.inputNamed("segment_ids"))
        , countInput(node.inputNamed("num_segments"))
    {
    }

    bool gathers() const { return idsInput == 2; }

    int64_t segmentCount(const Operands& in) const
    {
        if (countInput >= 0)
            return in.dim(countInput);
        const Ints ids = in.ints(idsInput);
        return !ids.isKnown() ? unknownDim : ids.size() == 0 ? 0 : std::max<int64_t>(0, ids[ids.size() - 1] + 1);
    }

    Shape shape(const Operands& in) const
    {
        const Shape ids = isSorted ? in.shape(idsInput).withRank(1) : in.shape(idsInput);
        const Shape rows = gathers() ? in.shape(0).with(0, in.shape(1).withRank(1)[0]) : in.shape(0);
        return Shape{segmentCount(in)} + shapeAfterIndices(rows, ids);
    }

    void run(Call& call, const Shape& shape) const
    {
        const Ints ids(call.in(idsInput));
        if (isSorted)
            requireSorted(ids, shape[0]);
        const DType dtype = call.in(0).dtype();
        const DType working = workingType(dtype);
        const Tensor rows = cast(gathers() ? slicesAt(call.in(0), 0, call.in(1)) : call.in(0), working);
        const int64_t rowSize = sizeOfAxes(shape, 1);
        // The first sorted ops leave 0, not the lowest or highest number, in a segment without rows.
        const bool startsFromRows = countInput < 0 && (how == Combine::SegmentMin || how == Combine::SegmentMax);
        Tensor result = repeated(cast(neutralValue(startsFromRows ? Combine::Add : how, dtype), working), shape);
        if (startsFromRows)
            combineRows(result, ids, rowSize, rows, Combine::Assign);
        combineRows(result, ids, rowSize, rows, how);
        scaleRows(result, ids, scaling);
        call.out() = cast(result, dtype);
    }

    static void requireSorted(const Ints& ids, int64_t count)
    {
        for (int64_t at = 1; at < ids.size(); ++at)
            require(ids[at - 1] <= ids[at], "segment ids must be sorted, but {} follows {}", ids[at], ids[at - 1]);
        ids.requireBelow(count, "segment id");
    }

    Combine how;
    Scaling scaling;
    bool isSorted;
    int idsInput;
    int countInput;
};

/// The second version gives only the rows that were used, and their indices.
struct SparseSegmentGrad {
    SparseSegmentGrad(const Node& node, Scaling scaling)
        : scaling(scaling)
        , isCompact(node.outputCount() > 1)
    {
    }

    void infer(Inference& inference) const
    {
        inference.set(0, inference.shape(0).with(0, isCompact ? unknownDim : Operands(inference).dim(3)));
        if (isCompact)
            inference.set(1, {unknownDim});
    }

    void run(Call& call) const
    {
        const Ints ids(call.in(2));
        const int64_t denseCount = Operands(call).dim(3);
        merge(call.in(1).shape().withRank(1), call.in(2).shape());
        Ints(call.in(1)).requireBelow(denseCount);
        ids.requireBelow(call.in(0).dim(0), "segment id");
        Tensor scaled = cast(call.in(0), workingType(call.in(0).dtype()));
        scaleRows(scaled, ids, scaling);
        std::vector<int64_t> rows = call.in(1).toInts();
        const int64_t count = isCompact ? compact(call, rows) : denseCount;
        Tensor result = Tensor::zeros(scaled.dtype(), scaled.shape().with(0, count));
        combineRows(result, rows, sizeOfAxes(scaled.shape(), 1), slicesAt(scaled, 0, ids), Combine::Add);
        call.out() = cast(result, call.in(0).dtype());
    }

    static int64_t compact(Call& call, std::vector<int64_t>& rows)
    {
        std::vector<int64_t> used = rows;
        std::ranges::sort(used);
        used.erase(std::unique(used.begin(), used.end()), used.end());
        for (int64_t& row : rows)
            row = std::ranges::lower_bound(used, row) - used.begin();
        storeInts(call.out(1), call.in(1).dtype(), used);
        return std::ssize(used);
    }

    Scaling scaling;
    bool isCompact;
};

} // namespace

void addSegmentOps(OpRegistry& ops)
{
    ops.add({
        opFrom<Segment>("SegmentSum", Combine::Add),
        opFrom<Segment>("SegmentProd", Combine::Multiply),
        opFrom<Segment>("SegmentMin", Combine::SegmentMin),
        opFrom<Segment>("SegmentMax", Combine::SegmentMax),
        opFrom<Segment>("SegmentMean", Combine::Add, Scaling::Mean),
        opFrom<Segment>("SparseSegmentSqrtN", Combine::Add, Scaling::RootOfCount),
        opFrom<SparseSegmentGrad>("SparseSegmentSumGrad", Scaling::None),
        opFrom<SparseSegmentGrad>("SparseSegmentMeanGrad", Scaling::Mean),
        opFrom<SparseSegmentGrad>("SparseSegmentSqrtNGrad", Scaling::RootOfCount),
    });
    ops.alias("SegmentSum",
              {"SegmentSumV2", "UnsortedSegmentSum", "SparseSegmentSum", "SparseSegmentSumWithNumSegments"});
    ops.alias("SegmentProd", {"SegmentProdV2", "UnsortedSegmentProd"});
    ops.alias("SegmentMin", {"SegmentMinV2", "UnsortedSegmentMin"});
    ops.alias("SegmentMax", {"SegmentMaxV2", "UnsortedSegmentMax"});
    ops.alias("SegmentMean", {"SparseSegmentMean", "SparseSegmentMeanWithNumSegments"});
    ops.alias("SparseSegmentSqrtN", {"SparseSegmentSqrtNWithNumSegments"});
    ops.alias("SparseSegmentSumGrad", {"SparseSegmentSumGradV2"});
    ops.alias("SparseSegmentMeanGrad", {"SparseSegmentMeanGradV2"});
    ops.alias("SparseSegmentSqrtNGrad", {"SparseSegmentSqrtNGradV2"});
}

} // namespace gs
