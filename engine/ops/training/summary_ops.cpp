// Summaries for TensorBoard: TensorFlow 1's ops give them as strings, and TensorFlow 2's write them to an event file.

#include "engine/io/bytes.h"
#include "engine/ops/registry.h"
#include "engine/ops/state/appending.h"
#include "engine/ops/training/summaries.h"
#include "proto/event.pb.h"

#include <chrono>

namespace gs {
namespace {

using tensorflow::Summary;

/// A node's inputs and attributes, under the names that both generations share.
class Arguments {
public:
    explicit Arguments(const Node& node)
        : m_name(node.name)
        , m_tagInput(std::max(node.inputNamed("tag"), node.inputNamed("tags")))
        , m_dataInput(std::max({node.inputNamed("tensor"), node.inputNamed("value"), node.inputNamed("values")}))
        , m_limit(node.attrOr("max_images", node.attrOr<int64_t>("max_outputs", 0)))
    {
        if (node.hasAttr("bad_color"))
            m_fixedExtra = node.attr<Tensor>("bad_color");
        else if (node.hasAttr("sample_rate"))
            m_fixedExtra = Tensor::scalar(node.attr<float>("sample_rate"));
    }

    const Tensor& tags(const Call& call) const { return call.in(m_tagInput); }
    const std::string& nodeName() const { return m_name; }
    const std::string& tag(const Call& call) const { return tags(call).item<std::string>(); }
    const Tensor& data(const Call& call) const { return call.in(m_dataInput); }
    /// The bad colour, the sample rate or the metadata.
    const Tensor& extra(const Call& call) const
    {
        return m_fixedExtra.hasValue() ? m_fixedExtra : call.in(call.inputCount() - 1);
    }
    int64_t limit() const { return m_limit; }

private:
    std::string m_name;
    int m_tagInput;
    int m_dataInput;
    int64_t m_limit;
    Tensor m_fixedExtra;
};

using Summarize = void (*)(Summary&, const Arguments&, const Call&);

void scalars(Summary& summary, const Arguments& in, const Call& call)
{
    merge(in.tags(call).shape(), in.data(call).shape());
    for (int64_t at = 0; at < in.data(call).size(); ++at)
        addScalar(summary, in.tags(call).data<std::string>()[at], in.data(call).toDouble(at));
}

void histogram(Summary& summary, const Arguments& in, const Call& call)
{
    addHistogram(summary, in.tag(call), in.data(call));
}

void images(Summary& summary, const Arguments& in, const Call& call)
{
    addImages(summary, in.tag(call), in.data(call), in.limit(), in.extra(call));
}

void sounds(Summary& summary, const Arguments& in, const Call& call)
{
    addSounds(summary, in.tag(call), in.data(call), in.limit(), in.extra(call).item<float>());
}

void tensor(Summary& summary, const Arguments& in, const Call& call)
{
    addTensor(summary, in.tag(call), in.data(call), in.extra(call).item<std::string>());
}

/// The first version has neither a tag nor metadata.
void untaggedTensor(Summary& summary, const Arguments& in, const Call& call)
{
    addTensor(summary, "", in.data(call), "");
    summary.mutable_value(0)->clear_metadata();
    summary.mutable_value(0)->set_node_name(in.nodeName());
}

void mergeSerialized(Summary& summary, const Tensor& serialized)
{
    for (const std::string& bytes : serialized.values<std::string>())
        require(summary.MergeFromString(bytes), "an input is not a serialized Summary");
}

void rawProtos(Summary& summary, const Arguments& in, const Call& call)
{
    mergeSerialized(summary, in.data(call));
}

void merged(Summary& summary, const Arguments&, const Call& call)
{
    for (int input = 0; input < call.inputCount(); ++input)
        mergeSerialized(summary, call.in(input));
    std::set<std::string_view> tags;
    for (const Summary::Value& value : summary.value())
        require(value.tag().empty() || tags.insert(value.tag()).second, "the tag {} occurs twice", value.tag());
}

double secondsNow()
{
    return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

struct SummaryWriter final : CopyableResource<SummaryWriter> {
    std::string describe() const override { return "summary writer " + file; }
    void forEachTensor(const std::function<void(const Tensor&)>&) const override { }

    std::string file; ///< Empty unless it is open.
};

void writeEvent(const Call& call, tensorflow::Event& event)
{
    const std::string& file = call.resources().get<SummaryWriter>(call.in(0)).file;
    require(!file.empty(), "the summary writer is not open");
    event.set_wall_time(secondsNow());
    const std::string data = event.SerializeAsString();
    const std::string length(bytesOf(uint64_t{data.size()}));
    std::string record;
    for (const std::string* part : {&length, &data})
        record.append(*part).append(bytesOf(Checksum().add(*part).value()));
    appendToFile(call.environment(), file, record);
}

Kernel summaryWriter(const Node& node)
{
    return [name = resourceName(node)](Call& call) {
        call.out() = Resources::handle(call.resources().named(name, [] { return std::make_shared<SummaryWriter>(); }));
    };
}

void openWriter(Call& call)
{
    // One name for the whole process, so that a replay arrives at the same file.
    static const auto started = static_cast<int64_t>(secondsNow());
    const std::string file = fmt::format("{}/events.out.tfevents.{}.graphstep{}", call.in(1).item<std::string>(),
                                         started, call.in(4).item<std::string>());
    std::error_code error;
    std::filesystem::create_directories(call.environment().pathToWrite(file).parent_path(), error);
    require(!error, "cannot make the folder for {}: {}", file, error.message());
    call.resources().edit<SummaryWriter>(call.in(0)).file = file;
}

void closeWriter(Call& call)
{
    call.resources().edit<SummaryWriter>(call.in(0)).file.clear();
}

/// Each event is already written out.
void flushWriter(Call& call)
{
    call.resources().get<SummaryWriter>(call.in(0));
}

Op summaryOp(std::string_view name, Summarize summarize)
{
    const auto kernel = [summarize](const Node& node) -> Kernel {
        return [summarize, in = Arguments(node)](Call& call) {
            tensorflow::Event event;
            summarize(*event.mutable_summary(), in, call);
            if (call.outputCount() > 0) {
                call.out() = Tensor::scalar(event.summary().SerializeAsString());
            } else {
                event.set_step(call.in(1).toInt());
                writeEvent(call, event);
            }
        };
    };
    return {name, kernel, scalarShapes};
}

/// Remembers the time of each execution, for replays.
Kernel timestamp(const Node&)
{
    return [times = std::map<std::array<uint64_t, 3>, double>()](Call& call) mutable {
        double& time = times[call.nextRandomKey()];
        if (!call.environment().isReplaying || time == 0)
            time = secondsNow();
        call.out() = Tensor::scalar(time);
    };
}

} // namespace

void addSummaryOps(OpRegistry& ops)
{
    ops.add({
        summaryOp("ScalarSummary", scalars),
        summaryOp("HistogramSummary", histogram),
        summaryOp("ImageSummary", images),
        summaryOp("AudioSummary", sounds),
        summaryOp("TensorSummary", untaggedTensor),
        summaryOp("TensorSummaryV2", tensor),
        summaryOp("MergeSummary", merged),
        summaryOp("WriteRawProtoSummary", rawProtos),
        {"SummaryWriter", summaryWriter, scalarShapes},
        {"CreateSummaryFileWriter", always(openWriter), scalarShapes},
        {"FlushSummaryWriter", always(flushWriter), scalarShapes},
        {"CloseSummaryWriter", always(closeWriter), scalarShapes},
        {"Timestamp", timestamp, scalarShapes},
    });
    ops.alias("ScalarSummary", {"WriteScalarSummary"});
    ops.alias("HistogramSummary", {"WriteHistogramSummary"});
    ops.alias("ImageSummary", {"WriteImageSummary"});
    ops.alias("AudioSummary", {"AudioSummaryV2", "WriteAudioSummary"});
    ops.alias("TensorSummaryV2", {"WriteSummary"});
}

} // namespace gs
