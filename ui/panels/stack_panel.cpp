#include "ui/panels/stack_panel.h"

#include "ui/canvas/navigator.h"
#include "ui/view/caption.h"

namespace gs {
namespace {

constexpr const char* beforeRun =
    "While a run is paused, the loops and calls around it are listed here. Press F11 to take a step.";

/// As the picture names it.
QString variableName(const picture::ScenePtr& scene, NodeRef variable)
{
    const int id = scene ? scene->outline->index().idOf(variable) : -1;
    const bool isDrawn = id >= 0 && scene->outline->flow().forms()[id] == picture::Form::Variable;
    return isDrawn ? picture::loopVariableName(*scene->outline, id) : qt(variable->name).section('/', -1);
}

QString placeText(const StackLevel& level)
{
    switch (level.kind) {
    case Block::Kind::Loop:
        return "iteration " + grouped(level.iteration);
    case Block::Kind::Branch:
        return "branch " + qt(level.role);
    default:
        return "call";
    }
}

} // namespace

StackPanel::StackPanel(DebugSession& session, Focus& focus)
    : Panel(session, focus)
    , m_table(new Table("Stack", {"", ""}))
{
    m_table->setEmptyText(beforeRun);
    columnIn(this)->addWidget(m_table);
    connect(m_table, &Table::rowChosen, this, [this](int row) {
        if (m_nodes[row])
            this->focus().follow(m_nodes[row]);
    });
}

void StackPanel::refresh()
{
    std::vector<Row> rows;
    m_nodes.clear();
    const auto add = [&](NodeRef node, const QString& name, const QString& place, Tint tint = &Theme::text) {
        rows.push_back({{.text = name, .tint = tint, .isMarked = rows.empty()},
                        {.text = place, .tint = &Theme::mutedText, .isMarked = rows.empty()}});
        m_nodes.push_back(node);
    };
    if (snapshot().isPaused()) {
        const Moment& moment = *snapshot().moment;
        const Stop& stop = moment.stop;
        if (stop.node && !stop.beginsIteration)
            add(stop.node, qt(stop.name), qt(stop.node->op));
        const std::vector<StackLevel> stack = moment.stack();
        for (auto level = stack.rbegin(); level != stack.rend(); ++level) {
            if (level->kind == Block::Kind::Top)
                continue;
            add(level->node, qt(level->name), placeText(*level));
            const auto loop =
                level->kind == Block::Kind::Loop && level->node ? moment.loopState(level->node) : std::nullopt;
            for (const auto& [tensor, value] : loop.value_or(LoopState{}).variables) {
                if (value.hasValue() && isNumeric(value.dtype()))
                    add(tensor.node, "    " + variableName(focus().view().navigator().scene(), tensor.node),
                        value.size() <= 2 ? briefText(value) : qt(value.shape().toString()), &Theme::mutedText);
            }
        }
        add({}, "The graph", stop.runCount > 1 ? QString("run %1 of %2").arg(stop.run).arg(stop.runCount) : "");
    }
    m_table->setEmptyText(snapshot().hasRun()
                              ? "The run has finished. Step back, or drag the timeline, to go into it again."
                              : beforeRun);
    m_table->setRows(std::move(rows));
}

} // namespace gs
