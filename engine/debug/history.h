#pragma once

#include "engine/graph/graph.h"

namespace gs {

/// A tensor at each of its executions, in order.
struct History {
    TensorRef tensor;
    std::string slice; ///< A NumPy subscript that was applied to each value, or empty.
    int loopDepth = 0;
    int64_t coveredSteps = 0;

    std::vector<int64_t> steps;
    std::vector<int> runs;
    std::vector<int64_t> flatIterations; ///< loopDepth numbers for each execution.
    /// For every execution: the only element, or the statistics of several; NaN if any is, or for text.
    std::vector<double> means;
    std::vector<double> minima;
    std::vector<double> maxima;
    /// The first executions' whole values, as many as fit the memory budget.
    std::vector<Tensor> values;
    size_t valueBytes = 0;

    size_t size() const { return steps.size(); }
    std::span<const int64_t> iterations(size_t execution) const
    {
        return std::span(flatIterations).subspan(execution * loopDepth, loopDepth);
    }
    /// How many executions had happened by that step.
    size_t countAt(int64_t step) const { return std::ranges::upper_bound(steps, step) - steps.begin(); }
};

using HistoryPtr = std::shared_ptr<const History>;

/// One op that a NaN or an infinity came through.
struct OriginLink {
    NodeRef node;
    std::vector<int64_t> iterations;
    int run = 0;
    int64_t step = 0;
    bool holdsNaN = false; ///< Else only an infinity.
};

/// Steps worth marking on a timeline. Where there are thousands, they are thinned evenly.
struct TimelineMarks {
    std::vector<int64_t> runs;
    std::vector<int64_t> iterations; ///< Of the outermost loops.
    std::vector<int64_t> breakpoints;
    std::vector<int64_t> nans; ///< Where one is made.
};

} // namespace gs
