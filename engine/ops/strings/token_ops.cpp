// Ops that split strings into tokens, and join them.

#include "engine/ops/array/rows.h"
#include "engine/ops/sparse/ragged.h"
#include "engine/ops/sparse/sparse_tensor.h"
#include "engine/ops/strings/mapping.h"
#include "engine/ops/strings/numbers.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

using Tokens = std::vector<std::string_view>;

/// Each byte of `delimiters` separates. Without any, each byte is a token.
Tokens splitOnAny(std::string_view text, std::string_view delimiters, bool skipsEmpty)
{
    Tokens tokens;
    for (size_t start = 0; delimiters.empty() && start < text.size(); ++start)
        tokens.push_back(text.substr(start, 1));
    for (size_t start = 0; !delimiters.empty() && !text.empty() && start <= text.size();) {
        const size_t end = std::min(text.find_first_of(delimiters, start), text.size());
        if (end > start || !skipsEmpty)
            tokens.push_back(text.substr(start, end - start));
        start = end + 1;
    }
    return tokens;
}

/// As Python's split(): without a separator, runs of blanks separate.
Tokens splitLikePython(std::string_view text, std::string_view separator, int64_t maxSplits)
{

    const auto skipBlanks = [&] { text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size())); };
    Tokens tokens;
    if (separator.empty() && maxSplits != 0)
        skipBlanks();
    while (std::ssize(tokens) != maxSplits) {
        if (separator.empty() && text.empty())
            return tokens;
        const size_t end = separator.empty() ? std::min(text.find_first_of(blanks), text.size()) : text.find(separator);
        if (end == text.npos)
            break;
        tokens.push_back(text.substr(0, end));
        text.remove_prefix(end + separator.size());
        if (separator.empty())
            skipBlanks();
    }
    tokens.push_back(text);
    return tokens;
}

Kernel stringSplit(const Node& node)
{
    return [isPython = node.op == "StringSplitV2", skipsEmpty = node.attrOr("skip_empty", false),
            maxSplits = node.attrOr<int64_t>("maxsplit", -1)](Call& call) {
        call.in(0).shape().withRank(1);
        const auto& separator = call.in(1).item<std::string>();
        std::vector<std::string> values;
        std::vector<int64_t> lengths;
        for (const std::string& text : call.in(0).values<std::string>()) {
            const Tokens tokens =
                isPython ? splitLikePython(text, separator, maxSplits) : splitOnAny(text, separator, skipsEmpty);
            values.insert(values.end(), tokens.begin(), tokens.end());
            lengths.push_back(std::ssize(tokens));
        }
        SparseTensor::fromRows(Tensor::from(values), lengths).giveTo(call);
    };
}

Shape joinedShape(const Operands& in)
{
    Shape shape = Shape::unknown();
    bool allScalars = true;
    for (int input = 0; input < in.count(); ++input) {
        allScalars = allScalars && in.shape(input).isScalar();
        if (!in.shape(input).isScalar())
            shape = merge(shape, in.shape(input));
    }
    return allScalars ? Shape() : shape;
}

struct Joiner {
    explicit Joiner(const Node& node)
        : separator(node.attr<std::string>("separator"))
    {
    }

    /// Joins part(0) to part(count - 1).
    std::string join(int64_t count, auto part) const
    {
        std::string text;
        for (int64_t index = 0; index < count; ++index) {
            text.append(index > 0 ? separator : "").append(part(index));
            requireStringFits(text.size());
        }
        return text;
    }

    std::string separator;
};

struct StringJoin : Joiner {
    using Joiner::Joiner;

    Shape shape(const Operands& in) const { return joinedShape(in); }

    void run(Call& call, const Shape& shape) const
    {
        auto* results = call.allocate(0, DType::String, shape).mutableData<std::string>();
        for (int64_t at = 0; at < call.out().size(); ++at) {
            results[at] = join(call.inputCount(), [&](int input) -> std::string_view {
                return call.in(input).data<std::string>()[call.in(input).rank() == 0 ? 0 : at];
            });
        }
    }
};

struct ReduceJoin : Joiner {
    explicit ReduceJoin(const Node& node)
        : Joiner(node)
        , keepsAxes(node.attr<bool>("keep_dims"))
    {
    }

    /// The axes that stay, then those that are joined, of which the first named varies fastest.
    static std::vector<int64_t> orderOf(const Shape& input, const Ints& axes)
    {
        std::vector<int64_t> order(input.rank());
        std::iota(order.begin(), order.end(), 0);
        for (int64_t index = 0; index < axes.size(); ++index) {
            const auto keptEnd = order.end() - index;
            const auto axis = std::find(order.begin(), keptEnd, input.axis(axes[index]));
            require(axis != keptEnd, "axis {} is named twice", axes[index]);
            std::rotate(axis, axis + 1, keptEnd);
        }
        return order;
    }

    Shape shape(const Operands& in) const
    {
        Shape input = in.shape(0);
        const Ints axes = in.ints(1);
        if (!input.hasRank() || !axes.isKnown())
            return keepsAxes ? Shape::ofRank(input.rank()) : Shape::unknown();
        const Shape kept = permuted(input, orderOf(input, axes)).slice(0, input.rank() - static_cast<int>(axes.size()));
        for (int64_t index = 0; index < axes.size(); ++index)
            input.set(axes[index], 1);
        return keepsAxes ? input : kept;
    }

    void run(Call& call, const Shape& shape) const
    {
        const Tensor input = withAxes(call.in(0), orderOf(call.in(0).shape(), call.in(1)));
        const std::string* next = input.data<std::string>();
        for (std::string& text : call.allocate(0, DType::String, shape).mutableValues<std::string>())
            text = join(input.size() / shape.size(), [&](int64_t) -> std::string_view { return *next++; });
    }

    bool keepsAxes;
};

struct SegmentJoin : Joiner {
    using Joiner::Joiner;

    Shape shape(const Operands& in) const { return Shape{in.dim(2)} + shapeAfterIndices(in.shape(0), in.shape(1)); }

    void run(Call& call, const Shape& shape) const
    {
        const Ints ids(call.in(1));
        ids.requireBelow(shape[0], "segment id");
        const int64_t width = sizeOfAxes(shape, 1);
        auto* results = call.allocate(0, DType::String, shape).mutableData<std::string>();
        std::vector<bool> isStarted(call.out().size());
        for (int64_t at = 0; at < call.in(0).size(); ++at) {
            const int64_t place = ids[at / width] * width + at % width;
            results[place].append(isStarted[place] ? separator : "").append(call.in(0).data<std::string>()[at]);
            isStarted[place] = true;
        }
    }
};

struct NGrams : Joiner {
    explicit NGrams(const Node& node)
        : Joiner(node)
        , widths(node.attr<std::vector<int64_t>>("ngram_widths"))
        , leftPad(node.attr<std::string>("left_pad"))
        , rightPad(node.attr<std::string>("right_pad"))
        , padWidth(node.attr<int64_t>("pad_width"))
        , keepsShort(node.attr<bool>("preserve_short_sequences"))
    {
        constexpr int64_t widest = 1 << 12;
        require(padWidth <= widest && std::ranges::all_of(widths, [](int64_t w) { return w > 0 && w <= widest; }),
                "the widths [{}] and the padding {} must be 1 to {}", fmt::join(widths, ","), padWidth, widest);
    }

    void infer(Inference& inference) const
    {
        inference.set(0, {unknownDim});
        inference.set(1, inference.shape(1).withRank(1));
    }

    void append(std::vector<std::string>& grams, std::span<const std::string> tokens, int64_t width) const
    {
        const int64_t padding = padWidth < 0 ? width - 1 : std::min(padWidth, width - 1);
        for (int64_t first = -padding; first + width <= std::ssize(tokens) + padding; ++first) {
            grams.push_back(join(width, [&](int64_t offset) -> std::string_view {
                const int64_t at = first + offset;
                return at < 0 ? leftPad : at < std::ssize(tokens) ? tokens[at] : rightPad;
            }));
        }
    }

    void run(Call& call) const
    {
        const std::span<const std::string> data = call.in(0).values<std::string>();
        const std::vector<int64_t> splits = checkedSplits(call.in(1), std::ssize(data));
        std::vector<std::string> grams;
        std::vector<int64_t> ends{0};
        for (size_t row = 0; row + 1 < splits.size(); ++row) {
            const auto tokens = data.subspan(splits[row], splits[row + 1] - splits[row]);
            for (size_t index = 0; index < widths.size() && !data.empty(); ++index)
                append(grams, tokens, widths[index]);
            if (keepsShort && std::ssize(grams) == ends.back() && !tokens.empty())
                append(grams, tokens, std::ssize(tokens) + 2 * std::max<int64_t>(padWidth, 0));
            ends.push_back(std::ssize(grams));
        }
        call.out(0) = Tensor::from(grams);
        storeInts(call.out(1), call.in(1).dtype(), ends);
    }

    std::vector<int64_t> widths;
    std::string leftPad;
    std::string rightPad;
    int64_t padWidth;
    bool keepsShort;
};

} // namespace

void addTokenOps(OpRegistry& ops)
{
    ops.add({
        {"StringSplit", stringSplit, sparseMatrixShapes},
        opFrom<StringJoin>("StringJoin"),
        opFrom<ReduceJoin>("ReduceJoin"),
        opFrom<SegmentJoin>("UnsortedSegmentJoin"),
        opFrom<NGrams>("StringNGrams"),
    });
    ops.alias("StringSplit", {"StringSplitV2"});
}

} // namespace gs
