#include "ui/panels/watches_panel.h"

#include "engine/tensor/slicing.h"
#include "ui/panels/parts/name_field.h"
#include "ui/panels/values.h"

namespace gs {
namespace {

std::vector<double> sparklineOf(const History& history, int64_t step)
{
    constexpr size_t mostPoints = 80;
    const size_t count = history.countAt(step);
    const size_t points = std::min(count, mostPoints);
    std::vector<double> values;
    for (size_t i = 0; i < points; ++i)
        values.push_back(history.means[points > 1 ? i * (count - 1) / (points - 1) : 0]);
    return values;
}

} // namespace

WatchesPanel::WatchesPanel(DebugSession& session, Focus& focus)
    : Panel(session, focus)
    , m_table(new Table("Watches", {"", ""}, 0, 2))
{
    m_table->setEmptyText("Select a node and press Ctrl+Shift+W to keep its value in sight, or type a name below. "
                          "A slice such as h[0,3] works too.");
    auto* field = new NameField(session, "watch", "New watch", "Add a watch");
    QVBoxLayout* column = columnIn(this);
    column->addWidget(m_table);
    column->addLayout(
        rowOf({field, iconButton("close", "Delete the selected watch", [this] { remove(m_table->currentRow()); })}, 6));

    connect(field, &NameField::entered, this, [&session](const QString& text) { session.command("watch " + text); });
    connect(m_table, &Table::removalRequested, this, &WatchesPanel::remove);
    connect(m_table, &Table::rowChosen, this, [this, &focus](int row) {
        if (m_watches[row].tensor)
            focus.select(m_watches[row].tensor);
    });
    connect(m_table, &Table::rowActivated, &focus, &Focus::historyRequested);
}

void WatchesPanel::remove(int row)
{
    if (row >= 0)
        session().command("unwatch " + qt(m_watches[row].name));
}

WatchesPanel::Watch WatchesPanel::evaluate(const Snapshot& snapshot, const std::string& name)
{
    Watch watch{name};
    try {
        const auto [tensor, slice] = findSlice(snapshot.moment->model->graph(), name);
        const auto observe = [&](const Moment& moment) {
            Observation observation = moment.observe(tensor);
            if (observation.value.hasValue() && !slice.empty())
                observation.value = subscript(observation.value, slice);
            return observation;
        };
        const Observation now = observe(*snapshot.moment);
        watch.tensor = tensor;
        watch.value = valueCell(now);
        watch.value.isMarked = snapshot.previous && hasChanged(observe(*snapshot.previous).value, now.value);
    } catch (const Error& error) {
        watch.value = {.text = qt(error.cause), .tint = &Theme::error};
    }
    watch.value.detail = qt(name);
    return watch;
}

void WatchesPanel::refresh()
{
    session().loadWeights();
    compute([this, now = session().snapshot()] {
        std::vector<Watch> watches;
        for (const std::string& name : now->watches)
            watches.push_back(evaluate(*now, name));
        return [this, watches] {
            m_watches = watches;
            present();
        };
    });
    if (!snapshot().hasRun() || snapshot().watches.empty()) {
        m_sparklines.clear();
        return;
    }
    session().ask(this, [this](Debugger& debugger) {
        std::map<std::string, std::vector<double>> sparklines;
        for (const std::string& name : debugger.watches()) {
            if (const HistoryPtr history = historyIfAny(debugger, name))
                sparklines[name] = sparklineOf(*history, debugger.stop().step);
        }
        return [this, sparklines] {
            m_sparklines = sparklines;
            present();
        };
    });
}

void WatchesPanel::forget()
{
    m_watches.clear();
    m_sparklines.clear();
    present();
}

void WatchesPanel::present()
{
    std::vector<Row> rows;
    for (const Watch& watch : m_watches)
        rows.push_back({watch.value, {.isMarked = watch.value.isMarked, .sparkline = m_sparklines[watch.name]}});
    m_table->setRows(std::move(rows));
}

} // namespace gs
