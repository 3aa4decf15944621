#include "ui/panels/profile_panel.h"

#include "ui/base/disposal.h"

namespace gs {
namespace {

enum Column { Name, Time, Share, Executions, Bytes };

QString timeText(double seconds)
{
    const auto [scale, unit] = seconds >= 1 ? std::pair(1.0, " s")
        : seconds >= 1e-3                   ? std::pair(1e3, " ms")
                                            : std::pair(1e6, " µs");
    return QString::number(seconds * scale, 'f', 1) + unit;
}

bool comesBefore(int column, const ProfileRow& a, const ProfileRow& b)
{
    switch (column) {
    case Name:
        return a.name < b.name;
    case Executions:
        return a.executions < b.executions;
    case Bytes:
        return a.outputBytes < b.outputBytes;
    default:
        return a.seconds < b.seconds;
    }
}

Profile measure(const Model& model, RunOptions options, const std::atomic<bool>* interrupt)
{
    constexpr double quickSeconds = 2;
    options.allowWrite = false;
    Session session(
        model, options, [](std::string_view) {}, interrupt);
    const Profile first = profileRun(session, interrupt);
    // A first run also prepares the kernels, which matters only in a short one.
    return first.seconds < quickSeconds ? profileRun(session, interrupt) : first;
}

} // namespace

ProfilePanel::ProfilePanel(DebugSession& session, Focus& focus)
    : HeatPanel(session, focus)
    , m_grouping(named("Profile by", new QComboBox))
    , m_total(new Label({}, &Theme::mutedText))
    , m_table(new Table("Profile", {"Name", "Time", "Share of time", "Executions", "Output"}))
{
    m_grouping->addItems({"By node", "By op type", "By scope"});
    m_table->setEmptyText("Profile a run to see where its time goes, here and as colour on the graph.");
    QHeaderView* header = m_table->horizontalHeader();
    header->setSectionsClickable(true);
    header->setSortIndicatorShown(true);
    header->setSortIndicator(Time, Qt::DescendingOrder);
    QVBoxLayout* column = columnIn(this);
    column->addLayout(
        rowOf({textButton("run", "Profile a run", [this] { profile(); }), m_grouping, nullptr, m_total}, 4));
    column->addWidget(m_table);
    connect(m_grouping, &QComboBox::currentIndexChanged, this, &ProfilePanel::sort);
    connect(header, &QHeaderView::sortIndicatorChanged, this, &ProfilePanel::sort);
    connect(m_table, &Table::rowChosen, this, [this, &focus](int row) {
        if (const NodeRef node = (*m_rows)[row].node)
            focus.select(node);
    });
}

void ProfilePanel::profile()
{
    session().start(this, "Profiling", [this](Debugger& debugger, const std::atomic<bool>* interrupt) {
        const auto measured =
            disposable(std::make_shared<const Profile>(measure(*debugger.model(), debugger.options(), interrupt)));
        const auto heat = disposable(std::make_shared<Heat>(Heat{.title = "Time", .format = timeText}));
        for (const ProfileRow& row : measured->nodes)
            heat->amounts[row.node] = row.seconds;
        return [this, measured, heat] {
            m_profile = measured;
            setHeat(heat);
            sort();
        };
    });
}

void ProfilePanel::forget()
{
    m_sorting.cancel();
    m_profile = std::make_shared<Profile>();
    setHeat({});
    present(std::make_shared<std::vector<ProfileRow>>(), 0);
}

void ProfilePanel::sort()
{
    const QHeaderView& header = *m_table->horizontalHeader();
    m_sorting.restart([this, profile = m_profile, grouping = m_grouping->currentIndex(),
                       column = header.sortIndicatorSection(),
                       isAscending = header.sortIndicatorOrder() == Qt::AscendingOrder] {
        const auto rows = disposable(std::make_shared<std::vector<ProfileRow>>(
            *std::array{&profile->nodes, &profile->opTypes, &profile->scopes}[grouping]));
        std::ranges::stable_sort(*rows, [&](const ProfileRow& a, const ProfileRow& b) {
            return isAscending ? comesBefore(column, a, b) : comesBefore(column, b, a);
        });
        return [this, rows, total = profile->seconds] { present(rows, total); };
    });
}

void ProfilePanel::present(const RowsPtr& rows, double total)
{
    m_rows = rows;
    m_total->setText(rows->empty() ? "" : timeText(total) + " in all ");
    m_table->setCurrentRow(-1);
    m_table->setRows(rows->size(), [rows, total](int index) -> Row {
        const ProfileRow& row = (*rows)[index];
        const double share = total > 0 ? std::min(row.seconds / total, 1.0) : 0;
        return {{qt(row.name)},
                {timeText(row.seconds)},
                {.text = QString::number(100 * share, 'f', 1) + " %", .bar = share},
                {grouped(row.executions)},
                {QLocale(QLocale::English).formattedDataSize(row.outputBytes, 1, QLocale::DataSizeSIFormat)}};
    });
}

} // namespace gs
