// Non-maximum suppression: picking the best of overlapping boxes.

#include "engine/ops/array/operands.h"
#include "engine/ops/math/widening.h"
#include "engine/tensor/parallel.h"

#include <queue>

namespace gs {
namespace {

/// Intersection over union. A box is any two opposite corners.
float overlapOf(const float* a, const float* b)
{
    float shared = 1;
    std::array<float, 2> areas{1, 1};
    for (const int axis : {0, 1}) {
        const auto [lowA, highA] = std::minmax(a[axis], a[axis + 2]);
        const auto [lowB, highB] = std::minmax(b[axis], b[axis + 2]);
        shared *= std::max(std::min(highA, highB) - std::max(lowA, lowB), 0.0F);
        areas = {areas[0] * (highA - lowA), areas[1] * (highB - lowB)};
    }
    return areas[0] > 0 && areas[1] > 0 ? shared / (areas[0] + areas[1] - shared) : 0;
}

struct Candidate {
    /// Of equal scores, the earlier box is the better.
    bool operator<(const Candidate& other) const { return std::pair(score, other.box) < std::pair(other.score, box); }

    float score;
    int64_t box;
    size_t compared = 0; ///< How many of the chosen boxes its score already allows for.
};

struct Rules {
    int64_t limit;
    float mostOverlap;
    float leastScore = -std::numeric_limits<float>::infinity();
    float softness = 0; ///< If positive, overlap lowers a score instead of ruling the box out.
};

template <class Overlap>
std::vector<Candidate> suppress(const float* scores, int64_t count, int64_t stride, const Rules& rules, Overlap overlap)
{
    std::vector<Candidate> eligible;
    for (int64_t box = 0; box < count; ++box) {
        if (scores[box * stride] > rules.leastScore)
            eligible.push_back({scores[box * stride], box});
    }
    std::priority_queue queue(std::less<Candidate>(), std::move(eligible));
    std::vector<Candidate> chosen;
    while (std::ssize(chosen) < rules.limit && !queue.empty()) {
        Candidate next = queue.top();
        queue.pop();
        const float claimed = next.score;
        bool survives = true;
        for (size_t rival = chosen.size(); survives && rival-- > next.compared;) {
            const float shared = overlap(next.box, chosen[rival].box);
            if (rules.softness > 0)
                next.score *= std::exp(-0.5F / rules.softness * shared * shared);
            survives = rules.softness > 0 ? next.score > rules.leastScore : !(shared > rules.mostOverlap);
        }
        next.compared = chosen.size();
        if (survives)
            next.score == claimed ? chosen.push_back(next) : queue.push(next);
    }
    return chosen;
}

void expectFraction(float overlap)
{
    require(overlap >= 0 && overlap <= 1, "iou_threshold {} must be between 0 and 1", overlap);
}

/// Each version takes one more of the rules as an input, and the later ones give more outputs.
class Suppression {
public:
    explicit Suppression(const Node& node)
        : m_takesOverlaps(node.op.ends_with("Overlaps"))
        , m_pads(node.attrOr("pad_to_max_output_size", false))
        , m_mostOverlap(node.attrOr("iou_threshold", 0.0F))
    {
    }

    void infer(Inference& inference) const
    {
        for (int output = 0; output < inference.outputCount(); ++output)
            inference.set(output, {m_pads ? Operands(inference).dim(2) : unknownDim});
        if (inference.outputCount() > 1)
            inference.set(inference.outputCount() - 1, {});
    }

    void operator()(Call& call) const
    {
        const int64_t count = call.in(1).shape().withRank(1)[0];
        const Shape expected{count, m_takesOverlaps ? count : 4};
        require(call.in(0).shape() == expected, "{} scores need boxes of shape {}, not {}", count, expected,
                call.in(0).shape());
        const Rules rules = rulesOf(call);
        const auto* boxes = call.in(0).data<float>();
        const std::vector<Candidate> chosen =
            suppress(call.in(1).data<float>(), count, 1, rules, [&](int64_t a, int64_t b) {
                return m_takesOverlaps ? boxes[a * count + b] : overlapOf(boxes + 4 * a, boxes + 4 * b);
            });
        Tensor indices = Tensor::zeros(DType::Int32, {m_pads ? rules.limit : std::ssize(chosen)});
        Tensor scores = Tensor::zeros(DType::Float32, indices.shape());
        std::ranges::transform(chosen, indices.mutableData<int32_t>(), &Candidate::box);
        std::ranges::transform(chosen, scores.mutableData<float>(), &Candidate::score);
        call.out(call.outputCount() - 1) = Tensor::scalar(static_cast<int32_t>(chosen.size()));
        call.out(0) = std::move(indices);
        if (call.outputCount() > 2)
            call.out(1) = std::move(scores);
    }

private:
    Rules rulesOf(const Call& call) const
    {
        Rules rules{Operands(call).dim(2), m_mostOverlap};
        const std::array given{&rules.mostOverlap, &rules.leastScore, &rules.softness};
        for (int input = 3; input < call.inputCount(); ++input)
            *given.at(input - 3) = call.in(input).item<float>();
        if (!m_takesOverlaps)
            expectFraction(rules.mostOverlap);
        require(rules.softness >= 0, "soft_nms_sigma {} must not be negative", rules.softness);
        return rules;
    }

    bool m_takesOverlaps;
    bool m_pads;
    float m_mostOverlap;
};

/// Suppresses within each class, and then keeps each image's best boxes of any class.
class CombinedSuppression {
public:
    explicit CombinedSuppression(const Node& node)
        : m_padsPerClass(node.attr<bool>("pad_per_class"))
        , m_clips(node.attr<bool>("clip_boxes"))
    {
    }

    void infer(Inference& inference) const
    {
        const Shape detections = detectionsShape(inference);
        inference.set(0, detections + Shape{4});
        inference.set(1, detections);
        inference.set(2, detections);
        inference.set(3, {detections[0]});
    }

    void run(Call& call) const
    {
        const Shape shape = detectionsShape(call);
        const Rules rules{Operands(call).dim(2), call.in(4).item<float>(), call.in(5).item<float>()};
        expectFraction(rules.mostOverlap);
        call.out(0) = Tensor::zeros(DType::Float32, shape + Shape{4});
        call.out(1) = Tensor::zeros(DType::Float32, shape);
        call.out(2) = Tensor::zeros(DType::Float32, shape);
        auto* counts = call.allocate(3, DType::Int32, {shape[0]}).mutableData<int32_t>();
        for (int64_t image = 0; image < shape[0]; ++image) {
            const std::vector<Detection> found = detect(call.in(0).row(image), call.in(1).row(image), rules);
            counts[image] = static_cast<int32_t>(std::min(std::ssize(found), shape[1]));
            for (int64_t rank = 0; rank < counts[image]; ++rank) {
                const int64_t at = image * shape[1] + rank;
                std::ranges::transform(found[rank].box, call.out(0).mutableData<float>() + 4 * at,
                                       [&](float edge) { return m_clips ? std::clamp(edge, 0.0F, 1.0F) : edge; });
                call.out(1).mutableData<float>()[at] = found[rank].score;
                call.out(2).mutableData<float>()[at] = static_cast<float>(found[rank].kind);
            }
        }
    }

private:
    struct Detection {
        float score;
        int64_t kind;
        std::array<float, 4> box;
    };

    Shape detectionsShape(const Operands& in) const
    {
        const Shape scores = in.shape(1).withRank(3);
        const int64_t variants = in.shape(0).withRank(4)[2];
        const Shape boxes = merge(in.shape(0), {scores[0], scores[1], variants == 1 ? 1 : scores[2], 4});
        return {boxes[0], m_padsPerClass ? std::min(in.dim(3), multiplyDims(in.dim(2), scores[2])) : in.dim(3)};
    }

    static std::vector<Detection> detect(const Tensor& boxes, const Tensor& scores, const Rules& rules)
    {
        const int64_t kinds = scores.size() ? scores.dim(1) : 0;
        const int64_t variants = boxes.dim(1);
        const auto* corners = boxes.data<float>();
        const auto boxAt = [=](int64_t box, int64_t kind) {
            return corners + (box * variants + (variants > 1 ? kind : 0)) * 4;
        };
        std::vector<std::vector<Candidate>> chosen(kinds);
        parallelFor(kinds, 20.0 * scores.dim(0), [&](int64_t begin, int64_t end) {
            for (int64_t kind = begin; kind < end; ++kind)
                chosen[kind] =
                    suppress(scores.data<float>() + kind, scores.dim(0), kinds, rules,
                             [&](int64_t a, int64_t b) { return overlapOf(boxAt(a, kind), boxAt(b, kind)); });
        });
        std::vector<Detection> found;
        for (int64_t kind = 0; kind < kinds; ++kind) {
            for (const Candidate& candidate : chosen[kind]) {
                const float* box = boxAt(candidate.box, kind);
                found.push_back({candidate.score, kind, {box[0], box[1], box[2], box[3]}});
            }
        }
        std::ranges::stable_sort(found, std::greater(), &Detection::score);
        return found;
    }

    bool m_padsPerClass;
    bool m_clips;
};

} // namespace

void addSuppressionOps(OpRegistry& ops)
{
    ops.add({
        {"NonMaxSuppression", [](const Node& node) { return inPrecision(node, DType::Float32, Suppression(node)); },
         [](Inference& inference) { Suppression(inference.node()).infer(inference); }},
        opFrom<CombinedSuppression>("CombinedNonMaxSuppression"),
    });
    ops.alias("NonMaxSuppression",
              {"NonMaxSuppressionV2", "NonMaxSuppressionV3", "NonMaxSuppressionV4", "NonMaxSuppressionV5",
               "NonMaxSuppressionWithOverlaps"});
}

} // namespace gs
