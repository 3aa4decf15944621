// Picking a random crop that keeps enough of an object. The steps and their rounding are those that give the
// crops TensorFlow gives for a seed.

#include "engine/ops/array/operands.h"
#include "engine/ops/random/stream_source.h"
#include "engine/tensor/cast.h"

namespace gs {
namespace {

/// In pixels, with the bottom and the right edge outside.
struct Box {
    float area() const { return static_cast<float>((bottom - top) * (right - left)); }

    float overlapWith(const Box& other) const
    {
        const Box both{std::max(top, other.top), std::max(left, other.left), std::min(bottom, other.bottom),
                       std::min(right, other.right)};
        return both.top < both.bottom && both.left < both.right ? both.area() : 0;
    }

    int64_t top;
    int64_t left;
    int64_t bottom;
    int64_t right;
};

std::array<float, 2> positiveRange(const Node& node, std::string_view name, float highest)
{
    const auto range = node.attr<std::vector<float>>(name);
    require(range.size() == 2 && std::ranges::all_of(range, [&](float end) { return end > 0 && end <= highest; }),
            "{} must be two numbers above 0 and up to {}, but is [{}]", name, highest, fmt::join(range, ","));
    return {range[0], range[1]};
}

class DistortedBox {
public:
    explicit DistortedBox(const Node& node)
        : m_source(node)
        , m_aspects(positiveRange(node, "aspect_ratio_range", 1e9F))
        , m_areas(positiveRange(node, "area_range", 1))
        , m_attempts(node.attr<int64_t>("max_attempts"))
        , m_leastCovered(node.attrOr("min_object_covered", 0.0F))
        , m_mayLackObjects(node.attr<bool>("use_image_if_no_bounding_boxes"))
    {
        constexpr int64_t mostAttempts = 1 << 20;
        require(m_attempts > 0 && m_attempts <= mostAttempts, "max_attempts {} must be between 1 and {}", m_attempts,
                mostAttempts);
    }

    static void infer(Inference& inference)
    {
        inference.set(0, {3});
        inference.set(1, {3});
        inference.set(2, {1, 1, 4});
    }

    void run(Call& call) const
    {
        const Shape size = Operands(call).asShape(0).withRank(3);
        require(std::in_range<int32_t>(std::max(size[0], size[1])), "an image of shape {} is too large", size);
        const Box image{0, 0, size[0], size[1]};
        const std::vector<Box> objects = objectsIn(call.in(1), image);
        const float leastCovered = call.inputCount() > 2 ? call.in(2).item<float>() : m_leastCovered;
        require(leastCovered >= 0, "min_object_covered {} must not be negative", leastCovered);
        const DType dtype = call.in(0).dtype();
        Box crop = image;
        m_source.draw(call, [&](const Philox& stream) {
            crop = search(RandomWords(stream), image, objects, leastCovered);
            return cast(Tensor::from<int64_t>({crop.top, crop.left, 0}), dtype);
        });
        call.out(1) = cast(Tensor::from<int64_t>({crop.bottom - crop.top, crop.right - crop.left, -1}), dtype);
        const auto share = [&](int64_t edge, int axis) {
            return static_cast<float>(edge) / static_cast<float>(size[axis]);
        };
        call.out(2) = Tensor::from<float>(
            {share(crop.top, 0), share(crop.left, 1), share(crop.bottom, 0), share(crop.right, 1)}, {1, 1, 4});
    }

private:
    std::vector<Box> objectsIn(const Tensor& boxes, const Box& image) const
    {
        merge(boxes.shape(), {unknownDim, unknownDim, 4});
        require(boxes.size() > 0 || m_mayLackObjects,
                "there are no boxes, and use_image_if_no_bounding_boxes is not set");
        std::vector<Box> objects;
        for (int64_t first = 0; first < boxes.size(); first += 4) {
            const auto edge = [&](int at, int64_t size) {
                const float share = boxes.data<float>()[first + at];
                require(share >= 0 && share <= 1, "a box's edge must lie between 0 and 1, but is {}", share);
                return static_cast<int64_t>(share * static_cast<float>(size));
            };
            objects.push_back(
                {edge(0, image.bottom), edge(1, image.right), edge(2, image.bottom), edge(3, image.right)});
        }
        return objects.empty() ? std::vector{image} : objects;
    }

    /// The whole image if no attempt succeeds.
    Box search(RandomWords words, const Box& image, const std::vector<Box>& objects, float leastCovered) const
    {
        for (int64_t attempt = 0; attempt < m_attempts && image.area() > 0 && m_areas[0] <= m_areas[1]; ++attempt) {
            const std::optional<Box> crop =
                propose(words, image, words.uniformFloat() * (m_aspects[1] - m_aspects[0]) + m_aspects[0]);
            const auto isCovered = [&](const Box& object) {
                return object.area() >= 1 && crop->overlapWith(object) / object.area() >= leastCovered;
            };
            if (crop && std::ranges::any_of(objects, isCovered))
                return *crop;
        }
        return image;
    }

    std::optional<Box> propose(RandomWords& words, const Box& image, float aspect) const
    {
        const auto pixels = [&](float share) {
            return share * static_cast<float>(image.right) * static_cast<float>(image.bottom);
        };
        const auto sized = [&](int64_t height) {
            return Box{0, 0, height, std::lrint(static_cast<float>(height) * aspect)};
        };
        const auto heightFor = [&](float share) {
            return std::lrint(std::min(std::sqrt(pixels(share) / aspect), 0x1p31F));
        };
        const auto below = [&](int64_t limit) { return limit > 0 ? words() % limit : 0; };

        int64_t tallest = heightFor(m_areas[1]);
        if (sized(tallest).right > image.right) {
            tallest = static_cast<int64_t>((static_cast<double>(image.right) + 0.5 - 1e-7) / aspect);
            tallest -= sized(tallest).right > image.right;
        }
        tallest = std::min(tallest, image.bottom);
        const int64_t shortest = heightFor(m_areas[0]);
        int64_t height = shortest < tallest ? shortest + below(tallest - shortest + 1) : tallest;
        height += sized(height).area() < pixels(m_areas[0]);
        height -= sized(height).area() > pixels(m_areas[1]);

        const Box box = sized(height);
        if (box.area() < pixels(m_areas[0]) || box.area() > pixels(m_areas[1]) || box.bottom > image.bottom
            || box.right > image.right || std::min(box.bottom, box.right) <= 0)
            return std::nullopt;
        const int64_t top = below(image.bottom - box.bottom);
        const int64_t left = below(image.right - box.right);
        return Box{top, left, top + box.bottom, left + box.right};
    }

    StreamSource m_source;
    std::array<float, 2> m_aspects;
    std::array<float, 2> m_areas;
    int64_t m_attempts;
    float m_leastCovered;
    bool m_mayLackObjects;
};

} // namespace

void addRandomCropOps(OpRegistry& ops)
{
    ops.add(opFrom<DistortedBox>("SampleDistortedBoundingBox"));
    ops.alias("SampleDistortedBoundingBox", {"SampleDistortedBoundingBoxV2", "StatelessSampleDistortedBoundingBox"});
}

} // namespace gs
