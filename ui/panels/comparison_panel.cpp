#include "ui/panels/comparison_panel.h"

namespace gs {
namespace {

QLineEdit* toleranceField(const QString& name, double value)
{
    auto* field = named(name, new QLineEdit(QString::number(value)));
    auto* validator = new QDoubleValidator(0, INFINITY, 20, field);
    validator->setLocale(QLocale::c());
    field->setValidator(validator);
    field->setToolTip(name);
    field->setFixedWidth(60);
    return field;
}

Heat heatOf(const Comparison& comparison)
{
    double largest = 0;
    for (const Difference& difference : comparison.differences)
        largest = std::isfinite(difference.largestGap) ? std::max(largest, difference.largestGap) : largest;
    Heat heat{.title = "Largest difference", .isSummed = false};
    for (const Difference& difference : comparison.differences) {
        // Another shape, or a NaN, counts as the worst.
        const bool isMeasured = std::isfinite(difference.largestGap) && difference.largestGap > 0;
        double& amount = heat.amounts[difference.tensor.node];
        amount = std::max(amount, isMeasured ? difference.largestGap : largest > 0 ? largest : 1);
    }
    return heat;
}

QString verdictOf(const Comparison& comparison)
{
    if (!comparison.differences.empty())
        return "First difference: " + qt(comparison.differences.front().name);
    if (comparison.compared == 0)
        return "No tensors could be paired by name";
    return "No difference in " + counted(comparison.compared, "tensor")
        + (comparison.differs() ? ", but weights differ" : "");
}

} // namespace

ComparisonPanel::ComparisonPanel(DebugSession& session, Focus& focus)
    : HeatPanel(session, focus)
    , m_other(named("Other model", new QLineEdit))
    , m_rtol(toleranceField("Relative tolerance", ComparisonOptions{}.rtol))
    , m_atol(toleranceField("Absolute tolerance", ComparisonOptions{}.atol))
    , m_lists(named("Findings", new QComboBox))
    , m_verdict(named("Verdict", new Label({}, &Theme::text, Label::Bold)))
    , m_table(new Table("Comparison", {"", "", ""}, 1))
{
    m_other->setPlaceholderText("Another model, or an .npz of expected values");
    m_lists->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    QVBoxLayout* column = columnIn(this, 4, 4);
    column->addLayout(rowOf({m_other, iconButton("open", "Choose the other model", [this] { chooseOther(); }),
                             new Label("rtol", &Theme::mutedText), m_rtol, new Label("atol", &Theme::mutedText), m_atol,
                             textButton("run", "Compare", [this] { compare(); })}));
    column->addLayout(rowOf({m_lists, m_verdict, nullptr}));
    column->addWidget(m_table);
    for (QLineEdit* field : {m_other, m_rtol, m_atol})
        connect(field, &QLineEdit::returnPressed, this, &ComparisonPanel::compare);
    connect(m_lists, &QComboBox::currentIndexChanged, this, &ComparisonPanel::showList);
    connect(m_table, &Table::rowChosen, this, &ComparisonPanel::choose);
    connect(m_table, &Table::rowEdited, this, [this](int row, const QString& partner) {
        m_pairs[m_shown[row].node.path()] = partner.toStdString();
        compare();
    });
    ComparisonPanel::forget();
}

void ComparisonPanel::chooseOther()
{
    askForFile(this, "Compare With", QFileDialog::AcceptOpen, pathText(session().model()->file().path.parent_path()),
               {}, [this](const QString& file) {
                   m_other->setText(file);
                   compare();
               });
}

void ComparisonPanel::forget()
{
    m_pairs.clear();
    m_comparison = {};
    m_lists->clear();
    m_lists->hide();
    m_verdict->clear();
    m_table->setEmptyText("Both run on this model's feeds, and the first tensor that differs is selected.");
    setHeat({});
    showList();
}

void ComparisonPanel::compare()
{
    if (m_other->text().isEmpty())
        return chooseOther();
    const ComparisonOptions options{m_rtol->text().toDouble(), m_atol->text().toDouble(), m_pairs};
    session().start(
        this, "Comparing", [this, options, other = toPath(m_other->text())](Debugger& debugger, auto* interrupt) {
            return [this, found = compareWith(*debugger.model(), debugger.options(), other, options, interrupt)] {
                present(found);
            };
        });
}

std::vector<Remark> ComparisonPanel::remarks(int list) const
{
    if (list >= Changes)
        return list == Changes  ? m_comparison.changes
            : list == RandomOps ? m_comparison.randomOps
                                : m_comparison.unpaired;
    std::vector<Remark> result;
    for (const Difference& difference : list == Weights ? m_comparison.weights : m_comparison.differences)
        result.push_back({difference.tensor.node, difference.name, difference.detail});
    return result;
}

void ComparisonPanel::present(Comparison comparison)
{
    m_comparison = std::move(comparison);
    m_verdict->setText(verdictOf(m_comparison));
    m_verdict->setTint(m_comparison.differs() || m_comparison.compared == 0 ? &Theme::error : &Theme::success);
    m_table->setEmptyText("None.");
    const QStringList titles = {"Differing tensors", "Changed weights", "Changed ops and wiring", "Random ops",
                                "Unpaired nodes"};
    m_lists->clear();
    for (int list = 0; list < ListCount; ++list)
        m_lists->addItem(QString("%1 (%2)").arg(titles[list], grouped(remarks(list).size())));
    m_lists->show();
    const bool hasDifferences = !m_comparison.differences.empty();
    setHeat(hasDifferences ? std::optional(heatOf(m_comparison)) : std::nullopt);
    if (hasDifferences) {
        m_table->setCurrentRow(0);
        choose(0);
    }
}

void ComparisonPanel::showList()
{
    m_shown = remarks(m_lists->currentIndex());
    m_table->setCurrentRow(-1);
    m_table->setRows(m_shown.size(),
                     [shown = m_shown, isUnpaired = m_lists->currentIndex() == Unpaired](int row) -> Row {
                         const bool canPair = isUnpaired && shown[row].node;
                         return {{qt(shown[row].name)},
                                 {.text = qt(shown[row].detail), .tint = &Theme::mutedText},
                                 {.text = canPair ? "Double-click to name its partner" : "",
                                  .tint = &Theme::accent,
                                  .isEditable = canPair}};
                     });
}

void ComparisonPanel::choose(int row)
{
    if (m_lists->currentIndex() == Differences)
        focus().select(m_comparison.differences[row].tensor);
    else if (m_shown[row].node)
        focus().select(m_shown[row].node);
}

} // namespace gs
