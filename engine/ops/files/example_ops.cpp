// Parsing tf.Example and tf.SequenceExample records.

#include "engine/io/models/messages.h"
#include "engine/ops/files/example_layout.h"
#include "engine/ops/files/features.h"
#include "engine/ops/sparse/ragged.h"
#include "proto/example.pb.h"

namespace gs {
namespace {

/// One execution. An Example is read as a SequenceExample that has only a context: their bytes are the same.
class Parser {
public:
    Parser(const ExampleLayout& layout, Call& call)
        : m_layout(layout)
        , m_call(call)
        , m_batch(call.in(0).shape())
    {
        require(m_batch.rank() == layout.inputRank.value_or(m_batch.isScalar() ? 0 : 1),
                "the serialized examples cannot have the shape {}", m_batch);
        for (const std::string& bytes : call.in(0).values<std::string>()) {
            auto* example = google::protobuf::Arena::CreateMessage<tensorflow::SequenceExample>(&m_arena);
            if (!parseBinary(bytes, *example))
                throw Error(fmt::format("string {}, which starts with {:?}, is not a tf.Example", m_examples.size(),
                                        bytes.substr(0, 20)),
                            "Feed one as example(name=value, ...), or from a TFRecord file.");
            m_examples.push_back(example);
        }
    }

    void parseFeatures()
    {
        const ExampleLayout::Group& group = m_layout.features;
        forEachKey(group.denseKeys, group.denseValues, [&](const std::string& key, int index, int output) {
            const Tensor rows =
                feature(key, output).dense(group.denseShapes[index], m_call.in(group.firstDefault + index));
            m_call.out(output) = rows.reshaped(m_batch + rows.shape().slice(1));
        });
        forEachKey(group.sparseKeys, group.sparseValues, [&](const std::string& key, int index, int output) {
            setSparse(group, index, feature(key, output), std::vector<int64_t>(m_examples.size(), 1), false);
        });
        forEachKey(group.raggedKeys, group.raggedValues, [&](const std::string& key, int index, int output) {
            const FeatureValues values = feature(key, output);
            m_call.out(output) = values.values;
            setInts(group.innerSplits[index], values.splits);
        });
    }

    void parseLists()
    {
        const ExampleLayout::Group& group = m_layout.lists;
        forEachKey(group.denseKeys, group.denseValues, std::bind_front(&Parser::setDenseList, this));
        forEachKey(group.sparseKeys, group.sparseValues, [&](const std::string& key, int index, int output) {
            const auto [values, steps] = list(key, output);
            setSparse(group, index, values, steps, true);
        });
        forEachKey(group.raggedKeys, group.raggedValues, [&](const std::string& key, int index, int output) {
            const auto [values, steps] = list(key, output);
            m_call.out(output) = values.values;
            setInts(group.innerSplits[index], values.splits);
            setInts(group.outerSplits[index], splitsOf(steps));
        });
    }

private:
    std::vector<std::string> read(const ExampleLayout::Keys& keys) const
    {
        return keys.read([&](int input) -> const Tensor& { return m_call.in(input); });
    }

    void forEachKey(const ExampleLayout::Keys& keys, const std::vector<int>& outputs,
                    const std::function<void(const std::string&, int index, int output)>& visit) const
    {
        const std::vector<std::string> names = read(keys);
        require(names.size() == outputs.size(), "there are {} keys for {} features", names.size(), outputs.size());
        for (int index = 0; index < std::ssize(names); ++index)
            visit(names[index], index, outputs[index]);
    }

    FeatureValues feature(const std::string& key, int output) const
    {
        FeatureColumn column;
        for (const auto* example : m_examples) {
            const auto found = example->context().feature().find(key);
            column.push_back(found == example->context().feature().end() ? nullptr : &found->second);
        }
        return {key, m_layout.outputTypes[output], column};
    }

    /// With a row for each step of each example, and the number of steps in each.
    std::pair<FeatureValues, std::vector<int64_t>> list(const std::string& key, int output,
                                                        bool isRequired = false) const
    {
        FeatureColumn column;
        std::vector<int64_t> steps(m_examples.size());
        for (size_t row = 0; row < m_examples.size(); ++row) {
            const auto& lists = m_examples[row]->feature_lists().feature_list();
            require(lists.contains(key) || !isRequired, "the feature list {} is required, but example {} lacks it", key,
                    row);
            if (!lists.contains(key))
                continue;
            steps[row] = lists.at(key).feature_size();
            for (const tensorflow::Feature& step : lists.at(key).feature())
                column.push_back(&step);
        }
        return {FeatureValues(key, m_layout.outputTypes[output], column), steps};
    }

    bool isOptional(const std::string& key, int index) const
    {
        const std::vector<int>& inputs = m_layout.optionalLists.inputs;
        if (inputs.empty() || m_call.in(inputs[0]).dtype() != DType::Bool)
            return std::ranges::count(read(m_layout.optionalLists), key) > 0;
        return index < m_call.in(inputs[0]).size() && m_call.in(inputs[0]).data<bool>()[index];
    }

    void setDenseList(const std::string& key, int index, int output)
    {
        const ExampleLayout::Group& group = m_layout.lists;
        const Shape& shape = group.denseShapes[index];
        require(shape.isKnown(), "the steps of the feature list {} cannot have the shape {}", key, shape);
        const auto [values, steps] = list(key, output, !isOptional(key, index));
        const Tensor rows = values.dense(shape, Tensor(values.values.dtype(), {0}));
        const int64_t most = steps.empty() ? 0 : std::ranges::max(steps);
        m_call.out(output) = Tensor::zeros(rows.dtype(), m_batch + Shape{most} + shape);
        for (int64_t example = 0, row = 0; example < std::ssize(steps); row += steps[example++])
            copyElements(m_call.out(output), example * most * shape.size(), rows, row * shape.size(),
                         steps[example] * shape.size());
        if (!group.denseLengths.empty())
            m_call.out(group.denseLengths[index]) = Tensor::from(steps, m_batch);
    }

    void setSparse(const ExampleLayout::Group& group, int index, const FeatureValues& values,
                   const std::vector<int64_t>& steps, bool hasStepAxis)
    {
        std::vector<int64_t> indices;
        const auto addPlace = [&](std::vector<int64_t>& places, int64_t example, int64_t step, int64_t element) {
            places.insert(places.end(), m_batch.rank(), example);
            places.insert(places.end(), hasStepAxis ? 1 : 0, step);
            places.push_back(element);
        };
        for (int64_t example = 0, row = 0; example < std::ssize(steps); ++example) {
            for (int64_t step = 0; step < steps[example]; ++step, ++row) {
                for (int64_t element = 0; element < values.length(row); ++element)
                    addPlace(indices, example, step, element);
            }
        }
        std::vector<int64_t> shape;
        addPlace(shape, std::ssize(steps), steps.empty() ? 0 : std::ranges::max(steps), values.longest());
        m_call.out(group.sparseIndices[index]) = Tensor::from(indices, {values.values.size(), std::ssize(shape)});
        m_call.out(group.sparseValues[index]) = values.values;
        setInts(group.sparseShapes[index], shape);
    }

    void setInts(int output, const std::vector<int64_t>& numbers)
    {
        m_call.out(output) = Tensor::fromInts(numbers, m_layout.outputTypes[output]);
    }

    const ExampleLayout& m_layout;
    Call& m_call;
    Shape m_batch;
    google::protobuf::Arena m_arena;
    std::vector<const tensorflow::SequenceExample*> m_examples;
};

Kernel parseExamples(const Node& node)
{
    return [layout = ExampleLayout(node)](Call& call) {
        Parser parser(layout, call);
        parser.parseFeatures();
        parser.parseLists();
    };
}

void setGroupShapes(Inference& inference, const ExampleLayout::Group& group, const Shape& batch, const Shape& steps)
{
    const auto setAll = [&](const std::vector<int>& outputs, const Shape& shape) {
        for (const int output : outputs)
            inference.set(output, shape);
    };
    const int64_t sparseRank = batch.hasRank() ? batch.rank() + steps.rank() + 1 : unknownDim;
    const Shape splits{batch.hasRank() ? addDims(batch.size(), 1) : unknownDim};
    setAll(group.sparseIndices, {unknownDim, sparseRank});
    setAll(group.sparseValues, {unknownDim});
    setAll(group.sparseShapes, {sparseRank});
    setAll(group.denseLengths, batch);
    setAll(group.raggedValues, {unknownDim});
    setAll(group.outerSplits, splits);
    setAll(group.innerSplits, steps.isScalar() ? splits : Shape{unknownDim});
    for (size_t index = 0; index < group.denseValues.size(); ++index)
        inference.set(group.denseValues[index], batch + steps + group.denseShapes[index]);
}

void exampleShapes(Inference& inference)
{
    const ExampleLayout layout(inference.node());
    const Shape batch = layout.inputRank ? inference.shape(0).withRank(*layout.inputRank) : inference.shape(0);
    setGroupShapes(inference, layout.features, batch, {});
    setGroupShapes(inference, layout.lists, batch, {unknownDim});
}

} // namespace

void addExampleOps(OpRegistry& ops)
{
    ops.add({"ParseExampleV2", parseExamples, exampleShapes});
    ops.alias("ParseExampleV2",
              {"ParseExample", "ParseSingleExample", "ParseSequenceExample", "ParseSequenceExampleV2",
               "ParseSingleSequenceExample"});
}

} // namespace gs
