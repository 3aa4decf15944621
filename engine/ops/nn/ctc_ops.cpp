// Decoders and the loss for connectionist temporal classification. Logits are [steps, batch, classes].

#include "engine/ops/array/operands.h"
#include "engine/ops/math/widening.h"
#include "engine/ops/nn/ctc.h"

namespace gs {
namespace {

/// The logits are the first input, and the sequences' lengths the last.
int64_t batchSize(const Operands& in)
{
    return mergeDims(in.shape(0).withRank(3)[1], in.shape(in.count() - 1).withRank(1)[0]);
}

Emissions logitsOf(const Call& call, int64_t example)
{
    const Tensor& logits = call.in(0);
    const int64_t steps = Ints(call.in(call.inputCount() - 1))[example];
    Emissions result{{}, logits.dim(2)};
    require(steps >= 0 && steps <= logits.dim(0) && result.classes > 0,
            "the length {} of sequence {} does not fit logits of shape {}", steps, example, logits.shape());
    for (int64_t step = 0; step < steps; ++step) {
        const double* row = logits.data<double>() + (step * logits.dim(1) + example) * result.classes;
        result.values.insert(result.values.end(), row, row + result.classes);
    }
    return result;
}

Emissions emissionsOf(const Call& call, int64_t example)
{
    Emissions result = logitsOf(call, example);
    for (int64_t step = 0; step < result.steps(); ++step) {
        const std::span row = std::span(result.values).subspan(step * result.classes, result.classes);
        const double peak = std::ranges::max(row);
        double total = 0;
        for (const double logit : row)
            total += std::exp(logit - peak);
        for (double& logit : row)
            logit -= peak + std::log(total);
    }
    return result;
}

void dropRepeats(LabelSequence& labels)
{
    labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
}

int pathCount(int outputCount)
{
    return outputCount / 3;
}

/// `decode(example)` gives each path. They go out as sparse tensors, and then their scores.
template <class Decode>
void decodeAll(Call& call, Decode decode)
{
    const int64_t batch = batchSize(call);
    const int paths = pathCount(call.outputCount());
    std::vector<std::vector<ScoredLabels>> decoded;
    for (int64_t example = 0; example < batch; ++example)
        decoded.push_back(decode(example));
    auto* scores = call.allocate(3 * paths, DType::Float64, {batch, paths}).mutableData<double>();
    for (int path = 0; path < paths; ++path) {
        std::vector<int64_t> indices;
        LabelSequence values;
        int64_t longest = 0;
        for (int64_t example = 0; example < batch; ++example) {
            const auto& [labels, score] = decoded[example][path];
            for (int64_t at = 0; at < std::ssize(labels); ++at)
                indices.insert(indices.end(), {example, at});
            values.insert(values.end(), labels.begin(), labels.end());
            longest = std::max(longest, std::ssize(labels));
            scores[example * paths + path] = score;
        }
        call.out(path) = Tensor::from(indices, {std::ssize(values), 2});
        call.out(paths + path) = Tensor::from(values);
        call.out(2 * paths + path) = Tensor::from<int64_t>({batch, longest});
    }
}

void decoderShapes(Inference& inference)
{
    const int paths = pathCount(inference.outputCount());
    for (int path = 0; path < paths; ++path) {
        inference.set(path, {unknownDim, 2});
        inference.set(paths + path, {unknownDim});
        inference.set(2 * paths + path, {2});
    }
    inference.set(3 * paths, {batchSize(inference), paths});
}

ScoredLabels bestPath(const Emissions& logits, int64_t blank, bool merges)
{
    require(blank >= -logits.classes && blank < logits.classes, "blank_index {} is not one of {} classes", blank,
            logits.classes);
    ScoredLabels path{{}, 0};
    for (auto row = logits.values.begin(); row != logits.values.end(); row += logits.classes) {
        const auto best = std::max_element(row, row + logits.classes);
        path.labels.push_back(best - row);
        path.score -= *best;
    }
    if (merges)
        dropRepeats(path.labels);
    std::erase(path.labels, blank < 0 ? blank + logits.classes : blank);
    return path;
}

Kernel greedyDecoder(const Node& node)
{
    const auto blank = node.attr<int64_t>("blank_index");
    return inPrecision(node, DType::Float64, [blank, merges = node.attr<bool>("merge_repeated")](Call& call) {
        decodeAll(call, [&](int64_t example) { return std::vector{bestPath(logitsOf(call, example), blank, merges)}; });
    });
}

Kernel beamDecoder(const Node& node)
{
    const auto width = node.attr<int64_t>("beam_width");
    constexpr int64_t widest = 1 << 16;
    require(width <= widest, "beam_width {} is over the limit of {}", width, widest);
    const int paths = pathCount(node.outputCount());
    require(paths > 0 && paths <= width, "top_paths {} must be between 1 and beam_width {}", paths, width);
    return inPrecision(node, DType::Float64, [=, merges = node.attr<bool>("merge_repeated")](Call& call) {
        decodeAll(call, [&](int64_t example) {
            std::vector<ScoredLabels> found = beamSearch(emissionsOf(call, example), width);
            require(std::ssize(found) >= paths, "sequence {} has only {} of the {} paths", example, found.size(),
                    paths);
            found.resize(paths);
            for (int path = 0; merges && path < paths; ++path)
                dropRepeats(found[path].labels);
            return found;
        });
    });
}

class Loss {
public:
    explicit Loss(const Node& node)
        : m_collapses(node.attr<bool>("preprocess_collapse_repeated"))
        , m_merges(node.attr<bool>("ctc_merge_repeated"))
        , m_skipsLong(node.attr<bool>("ignore_longer_outputs_than_inputs"))
    {
    }

    void operator()(Call& call) const
    {
        const int64_t batch = batchSize(call);
        const std::vector<LabelSequence> targets = readLabels(call, batch);
        call.out(0) = Tensor::zeros(DType::Float64, {batch});
        call.out(1) = Tensor::zeros(DType::Float64, call.in(0).shape());
        std::vector<double> gradient;
        for (int64_t example = 0; example < batch; ++example) {
            const Emissions emissions = emissionsOf(call, example);
            const LabelSequence& labels = targets[example];
            const bool isTooLong = std::ssize(labels) > emissions.steps();
            if (emissions.steps() == 0 || (isTooLong && m_skipsLong))
                continue;
            require(!isTooLong, "sequence {} has {} labels but only {} steps", example, labels.size(),
                    emissions.steps());
            call.out(0).mutableData<double>()[example] = ctcLoss(emissions, labels, m_merges, gradient);
            for (int64_t step = 0; step < emissions.steps(); ++step)
                std::copy_n(gradient.begin() + step * emissions.classes, emissions.classes,
                            call.out(1).mutableData<double>() + (step * batch + example) * emissions.classes);
        }
    }

private:
    /// Blanks may pad the end of a sequence.
    std::vector<LabelSequence> readLabels(const Call& call, int64_t batch) const
    {
        merge(call.in(1).shape(), {call.in(2).size(), 2});
        const Ints indices(call.in(1));
        const Ints values(call.in(2));
        std::vector<LabelSequence> targets(batch);
        for (int64_t at = 0; at < values.size(); ++at) {
            const int64_t example = indices[2 * at];
            require(example >= 0 && example < batch, "label {} belongs to sequence {} of {}", at, example, batch);
            targets[example].push_back(values[at]);
        }
        const int64_t blank = call.in(0).dim(2) - 1;
        for (LabelSequence& labels : targets) {
            while (!labels.empty() && labels.back() >= blank)
                labels.pop_back();
            Ints(labels).requireBelow(blank, "label");
            if (m_collapses)
                dropRepeats(labels);
        }
        return targets;
    }

    bool m_collapses;
    bool m_merges;
    bool m_skipsLong;
};

void lossShapes(Inference& inference)
{
    inference.set(0, {batchSize(inference)});
    inference.set(1, inference.shape(0).withRank(3).with(1, batchSize(inference)));
}

} // namespace

void addCtcOps(OpRegistry& ops)
{
    ops.add({
        {"CTCGreedyDecoder", greedyDecoder, decoderShapes},
        {"CTCBeamSearchDecoder", beamDecoder, decoderShapes},
        {"CTCLoss", [](const Node& node) { return inPrecision(node, DType::Float64, Loss(node)); }, lossShapes},
        {"CTCLossV2", {}, lossShapes},
    });
}

} // namespace gs
