#include "app/graphical/offscreen_application.h"
#include "app/graphical/subcommands.h"
#include "app/model_arguments.h"
#include "engine/debug/debugger.h"
#include "engine/graph/names.h"
#include "engine/tensor/slicing.h"
#include "ui/plots/plot_export.h"

#include <QApplication>
#include <QFile>

namespace gs {
namespace {

struct PlotArguments : ModelArguments {
    std::string out;
    std::string x;
    std::string kind;
    std::string title;
    int repeat = 1;
    bool logX = false;
    bool logY = false;
    bool isDark = false;
};

/// One thing to plot, such as "layer/Relu[0,:,:,3]".
struct Subject {
    QString name;
    TensorRef tensor;
    std::string slice;
};

/// The top-level tensors whose computation takes a loop tensor through all its iterations.
std::vector<std::string> resultsOfLoop(NodeRef node)
{
    while (node.site->caller)
        node = node.site->caller;
    if (!hasValuePerIteration({node, 0}))
        return {node.path()};
    const Body& body = node.site->body;
    int frame =
        node->role == Role::Enter && node->frame < 0 ? body.nodes[body.uses[node.index].at(0).node].frame : node->frame;
    while (body.frames.at(frame).parent >= 0)
        frame = body.frames[frame].parent;
    std::vector<std::string> exits;
    for (const Node& other : body.nodes) {
        if (other.role == Role::Exit && other.frame == frame)
            exits.emplace_back(other.name);
    }
    return exits;
}

/// Turns what the user asks to see into what must be fetched.
class Selection {
public:
    Selection(const Model& model, const RunOptions& options)
        : m_model(model)
        , m_naming{.signature = options.signature}
    {
        if (options.fetches.empty()) {
            for (const Fetch& output : resolveRequest(model, m_naming).fetches)
                add(output.name);
        }
        for (const std::string& text : options.fetches)
            add(text);
    }

    void add(const std::string& text)
    {
        const bool isSliced = text.ends_with(']') && m_model.graph().body().find(text) < 0;
        const std::string name = isSliced ? text.substr(0, text.rfind('[')) : text;
        const TensorRef tensor = tensorNamed(name);
        if (tensor && hasValuePerIteration(tensor))
            std::ranges::copy(resultsOfLoop(tensor.node), std::back_inserter(fetches));
        else
            fetches.push_back(name);
        if (tensor)
            subjects.push_back({QString::fromStdString(text), tensor,
                                name == text ? "" : text.substr(name.size() + 1, text.size() - name.size() - 2)});
    }

    std::vector<std::string> fetches;
    std::vector<Subject> subjects;

private:
    /// Null for an op without outputs, which is only run.
    TensorRef tensorNamed(const std::string& name) const
    {
        const auto& signatures = m_model.file().signatures;
        const bool isKey =
            std::ranges::any_of(signatures, [&](const auto& entry) { return entry.second.outputs.contains(name); });
        if (!isKey && hasValuePerIteration({findTarget(m_model.graph(), name), 0}))
            return findTensor(m_model.graph(), name);
        const Request request = resolveRequest(m_model, {.fetches = {name}, .signature = m_naming.signature});
        return request.fetches.empty() ? TensorRef{} : request.fetches.front().tensor;
    }

    const Model& m_model;
    RunOptions m_naming;
};

std::optional<PlotKind> kindOf(const PlotArguments& arguments)
{
    const qsizetype index = plotKindNames().indexOf(QString::fromStdString(arguments.kind));
    if (index < 0 && !arguments.kind.empty())
        throw UsageError(
            fmt::format("--kind takes {}, not {}", plotKindNames().join(", ").toStdString(), arguments.kind));
    return index < 0 ? std::nullopt : std::optional(static_cast<PlotKind>(index));
}

class Plotter {
public:
    Plotter(Debugger& debugger, const PlotArguments& arguments)
        : m_debugger(debugger)
        , m_arguments(arguments)
    {
    }

    PlotData plot(const Subject& y, const std::optional<Subject>& x) const
    {
        if (x)
            return plotAgainst(y.name, valuesOf(y), x->name, valuesOf(*x), kindOf(m_arguments));
        if (!changes(y))
            return plotAgainstIndex(y.name, valuesOf(y), kindOf(m_arguments));
        requirePlottable(y.name, y.tensor.dtype());
        const HistoryPtr history = historyOf(y);
        return plotOfHistory(y.name, *history, history->size(), kindOf(m_arguments));
    }

private:
    bool changes(const Subject& subject) const
    {
        return m_arguments.repeat > 1 || hasValuePerIteration(subject.tensor);
    }

    HistoryPtr historyOf(const Subject& subject) const
    {
        return m_debugger.history(subject.tensor.path() + (subject.slice.empty() ? "" : "[" + subject.slice + "]"));
    }

    Tensor valuesOf(const Subject& subject) const
    {
        if (changes(subject)) {
            const HistoryPtr history = historyOf(subject);
            if (!history->values.empty() && history->values.front().size() != 1)
                throw Error(fmt::format("{} has several values at a time, so it cannot be paired over time",
                                        subject.name.toStdString()),
                            "Choose one with a slice, as in NAME[0].");
            return Tensor::from(history->means);
        }
        const Tensor value = m_debugger.moment()->observe(subject.tensor).value;
        if (!value.hasValue())
            throw Error("it has no value in this run", "Plot a tensor on a branch that is taken.",
                        subject.tensor.node.path());
        return subject.slice.empty() ? value : subscript(value, subject.slice);
    }

    Debugger& m_debugger;
    const PlotArguments& m_arguments;
};

PlotData computePlot(const PlotArguments& arguments)
{
    Project project = arguments.project();
    const ModelPtr model = openModelOf(project);
    Selection selection(*model, project.run);
    const size_t count = selection.subjects.size();
    if (!arguments.x.empty())
        selection.add(arguments.x);
    if (count == 0 || (!arguments.x.empty() && selection.subjects.size() == count))
        throw Error("an op without outputs cannot be plotted", "Name a tensor with --fetch, and another with --x.");
    project.run.fetches = selection.fetches;

    Debugger debugger(model, project.run, printToStandardError);
    if (const Stop stop = debugger.run(arguments.repeat); stop.error)
        throw Error(*stop.error);
    const auto x = arguments.x.empty() ? std::nullopt : std::optional(selection.subjects.back());
    PlotData data;
    for (const Subject& subject : std::span(selection.subjects).first(count)) {
        PlotData part = Plotter(debugger, arguments).plot(subject, x);
        if (!data.isEmpty() && !part.isEmpty() && (part.xLabel != data.xLabel || part.kind == PlotKind::Heatmap))
            throw Error(
                fmt::format("{} cannot share a plot with {}", subject.name.toStdString(), data.title.toStdString()),
                "Plot them one at a time with --fetch.");
        data.add(std::move(part));
    }
    if (data.isEmpty())
        throw Error("the fetches have no values", "Plot a tensor that is not empty, or a loop that runs.");
    return data;
}

int plotModel(const PlotArguments& arguments)
{
    kindOf(arguments);
    PlotData data = computePlot(arguments);
    data.logX = arguments.logX;
    data.logY = arguments.logY;
    if (!arguments.title.empty())
        data.title = QString::fromStdString(arguments.title);
    const OffscreenApplication<QApplication> application;
    savePlot(data, QFile::decodeName(arguments.out.c_str()), arguments.isDark ? Theme::dark() : Theme::light());
    return Success;
}

} // namespace

void addPlotCommand(Command& program)
{
    const auto arguments = std::make_shared<PlotArguments>();
    Command& command = program.addSubcommand("plot", "Run a model, and plot its results or a loop's values",
                                             "graphstep plot gaussian.pbtxt --x x --out curve.png\n"
                                             "graphstep plot loop.pbtxt --fetch while/add --out iterations.svg");
    arguments->addModelOptions(command);
    arguments->addRunOptions(command);
    command.outputOption("-o,--out", arguments->out, {"png", "svg", "pdf"}, "The file to write", Command::Required);
    command.option("--x", arguments->x, "TENSOR", "Plot against this (default: the index, or a loop's iteration)");
    command.option("--kind", arguments->kind, "KIND", "line, scatter, bar, histogram or heatmap (default: what suits)");
    command.countOption("--repeat", arguments->repeat, 1, "Run N times, keeping variables, and plot against the step");
    command.option("--title", arguments->title, "TEXT", "The title (default: the fetches)");
    command.flag("--log-x", arguments->logX, "Use a logarithmic x axis");
    command.flag("--log-y", arguments->logY, "Use a logarithmic y axis");
    command.flag("--dark", arguments->isDark, "Use the dark theme");
    command.onRun([arguments] { return plotModel(*arguments); });
}

} // namespace gs
