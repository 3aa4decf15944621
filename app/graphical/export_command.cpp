#include "app/graphical/offscreen_application.h"
#include "app/graphical/subcommands.h"
#include "app/model_arguments.h"
#include "engine/graph/names.h"
#include "ui/canvas/figure.h"

#include <QGuiApplication>
#include <QJsonDocument>

namespace gs {

using namespace picture;

namespace {

struct ExportArguments : ModelArguments {
    std::string out;
    int depth = -1;
    std::vector<std::string> expanded;
    std::vector<std::string> collapsed;
    std::string only;
    std::string from;
    std::string to;
    std::string colour;
    bool isLeftToRight = false;
    bool isDark = false;
    bool hidesAsides = false;
    bool hidesShapes = false;
    bool hidesNames = false;
    bool showsAllNodes = false;
};

/// The view that a project saved, with the command line's options on top.
ViewState chosenState(const ExportArguments& arguments, const Project& project)
{
    ViewState state =
        ViewState::fromJson(QJsonDocument::fromJson(QByteArray::fromStdString(project.view))["picture"].toObject());
    state.isLeftToRight |= arguments.isLeftToRight;
    state.showsAsides &= !arguments.hidesAsides;
    state.showsShapes &= !arguments.hidesShapes;
    state.showsNames &= !arguments.hidesNames;
    state.simplifications.embedsConstants &= !arguments.showsAllNodes;
    state.simplifications.hidesPlumbing &= !arguments.showsAllNodes;
    if (!arguments.colour.empty()) {
        const auto found = std::ranges::find(colouringNames, arguments.colour);
        if (found == std::end(colouringNames))
            throw UsageError(
                fmt::format("--colour takes {}, not {}", fmt::join(colouringNames, ", "), arguments.colour));
        state.colouring = static_cast<Colouring>(found - colouringNames);
    }
    return state;
}

/// A scope, a block or an aside as the picture names it, else a node.
int findItem(const Outline& outline, const std::string& name)
{
    if (const int box = outline.findBox(name); box >= 0)
        return box;
    for (int item = 1; item < outline.size(); ++item) {
        if (!outline[item].isCard() && outline[item].title == name)
            return item;
    }
    const NodeRef node = findNodeOrScope(outline.index().model().graph(), name).front();
    return outline.itemOf(outline.index().idOf(node));
}

void chooseContents(const ExportArguments& arguments, const Outline& outline, ViewState& state)
{
    if (arguments.depth >= 0)
        outline.openLevels(0, arguments.depth, state);
    std::vector<std::string> expanded = arguments.expanded;
    if (!arguments.only.empty())
        expanded.push_back(arguments.only);
    for (const std::string& name : expanded) {
        const int item = findItem(outline, name);
        outline.uncover(item, state);
        outline.setOpen(item, true, state);
    }
    for (const std::string& name : arguments.collapsed)
        outline.setOpen(findItem(outline, name), false, state);

    const auto keyOf = [&](const std::string& name) { return outline.keyOf(findItem(outline, name)); };
    if (!arguments.from.empty() && !arguments.to.empty())
        state.trace = {TraceKind::Between, keyOf(arguments.from), keyOf(arguments.to)};
    else if (!arguments.from.empty())
        state.trace = {TraceKind::Downstream, keyOf(arguments.from)};
    else if (!arguments.to.empty())
        state.trace = {TraceKind::Upstream, keyOf(arguments.to)};
}

void exportGraph(const ExportArguments& arguments)
{
    const Project project = arguments.project();
    ViewState state = chosenState(arguments, project);
    const OffscreenApplication<QGuiApplication> application;
    Graphviz graphviz;
    const auto outline =
        std::make_shared<Outline>(std::make_shared<NodeIndex>(openModelOf(project)), state.simplifications);
    chooseContents(arguments, *outline, state);
    Figure figure =
        plainFigure(buildScene(outline, state, graphviz), arguments.isDark ? Theme::dark() : Theme::light());
    if (!arguments.only.empty()) {
        figure.box = figure.scene->boxOfItem[findItem(*outline, arguments.only)];
        require(figure.box >= 0, "{} is not part of the trace that is drawn", arguments.only);
    }
    saveFigure(figure, QFile::decodeName(arguments.out.c_str()));
}

} // namespace

void addExportCommand(Command& program)
{
    const auto arguments = std::make_shared<ExportArguments>();
    Command& command = program.addSubcommand("export", "Draw the graph as the window does",
                                             "graphstep export scopes.pbtxt --depth 2 --out graph.svg");
    arguments->addModelOptions(command);
    command.outputOption("-o,--out", arguments->out, {"svg", "png", "pdf", "dot"}, "The file to write",
                         Command::Required);
    command.countOption("--depth", arguments->depth, 0, "Open N levels of scopes, in place of the first view");
    command.option("--expand", arguments->expanded, "SCOPE", "Open this scope, loop or call");
    command.option("--collapse", arguments->collapsed, "SCOPE", "Close it");
    command.option("--only", arguments->only, "SCOPE", "Draw nothing but this scope");
    command.option("--from", arguments->from, "NODE", "Draw only what this node or scope feeds");
    command.option("--to", arguments->to, "NODE", "Draw only what feeds this node or scope");
    command.option("--colour,--color", arguments->colour, "BY", fmt::format("{}", fmt::join(colouringNames, ", ")));
    command.flag("--left-to-right", arguments->isLeftToRight, "Let data flow to the right");
    command.flag("--dark", arguments->isDark, "Use the dark theme");
    command.flag("--no-asides", arguments->hidesAsides, "Leave out savers, initializers, summaries and training");
    command.flag("--no-shapes", arguments->hidesShapes, "Leave out the shapes on edges");
    command.flag("--no-names", arguments->hidesNames, "Leave out the names on cards");
    command.flag("--all-nodes", arguments->showsAllNodes, "Give constants and control-flow plumbing their own cards");
    command.onRun([arguments] {
        exportGraph(*arguments);
        return Success;
    });
}

} // namespace gs
