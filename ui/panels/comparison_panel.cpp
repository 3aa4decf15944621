#include "ui/panels/comparison_panel.h"

#include "ui/base/dialogs.h"
#include "ui/base/disposal.h"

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
    // The real cause may be among nodes that have no partner.
    const QString caveat =
        comparison.unpaired.empty() ? "" : " (" + grouped(std::ssize(comparison.unpaired)) + " unpaired)";
    if (!comparison.differences.empty())
        return "First difference: " + qt(comparison.differences.front().name) + caveat;
    return "No difference in " + counted(comparison.compared, "tensor")
        + (comparison.differs() ? ", but weights differ" : "") + caveat;
}

} // namespace

ComparisonPanel::Findings::Findings(Comparison found)
    : comparison(std::move(found))
{
    for (const List list : {Differences, Weights}) {
        for (const Difference& difference : list == Weights ? comparison.weights : comparison.differences)
            lists[list].push_back({difference.tensor.node, difference.name, difference.detail});
    }
    lists[Changes] = comparison.changes;
    lists[RandomOps] = comparison.randomOps;
    lists[Unpaired] = comparison.unpaired;
    if (!comparison.differences.empty())
        heat = disposable(std::make_shared<Heat>(heatOf(comparison)));
}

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
    setAcceptDrops(true);
    m_other->setAcceptDrops(false);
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
    connect(m_table, &Table::rowActivated, this, &ComparisonPanel::askForPartner);
    connect(m_other, &QLineEdit::textChanged, this, [this] { m_pairs.clear(); });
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

void ComparisonPanel::dragEnterEvent(QDragEnterEvent* event)
{
    event->setAccepted(session().model() && event->mimeData()->urls().value(0).isLocalFile());
}

void ComparisonPanel::dropEvent(QDropEvent* event)
{
    m_other->setText(event->mimeData()->urls().value(0).toLocalFile());
    compare();
}

void ComparisonPanel::forget()
{
    m_pairs.clear();
    m_findings = std::make_shared<Findings>();
    m_lists->clear();
    m_lists->hide();
    m_verdict->clear();
    m_table->setEmptyText("Choose another model or an .npz of expected values, or drop one here. Both run on this "
                          "model's feeds, and the first tensor that differs is selected.");
    setHeat({});
    showList();
}

void ComparisonPanel::compareWithPairs(const Pairs& pairs)
{
    if (m_other->text().isEmpty())
        return chooseOther();
    const ComparisonOptions options{m_rtol->text().toDouble(), m_atol->text().toDouble(), pairs};
    session().start(this, "Comparing",
                    [this, options, other = toPath(m_other->text())](Debugger& debugger, auto* interrupt) {
                        const auto found = disposable(std::make_shared<const Findings>(
                            compareWith(*debugger.model(), debugger.options(), other, options, interrupt)));
                        return [this, found, pairs = options.pairs] {
                            m_pairs = pairs;
                            m_findings = found;
                            present();
                        };
                    });
}

void ComparisonPanel::present()
{
    m_verdict->setText(verdictOf(m_findings->comparison));
    m_verdict->setTint(m_findings->comparison.differs() ? &Theme::error : &Theme::success);
    m_table->setEmptyText("None.");
    const QStringList titles = {"Differing tensors", "Changed weights", "Changed ops and wiring", "Random ops",
                                "Unpaired nodes"};
    m_lists->clear();
    for (int list = 0; list < ListCount; ++list)
        m_lists->addItem(QString("%1 (%2)").arg(titles[list], grouped(m_findings->lists[list].size())));
    m_lists->show();
    setHeat(m_findings->heat);
    if (m_table->rowCount() > 0) {
        m_table->setCurrentRow(0);
        choose(0);
    }
}

void ComparisonPanel::showList()
{
    const int list = std::max(m_lists->currentIndex(), 0);
    m_table->setCurrentRow(-1);
    m_table->setRows(m_findings->lists[list].size(), [findings = m_findings, list](int row) -> Row {
        const Remark& remark = findings->lists[list][row];
        return {{qt(remark.name)},
                {.text = qt(remark.detail), .tint = &Theme::mutedText},
                {.text = list == Unpaired ? "Double-click to pair it" : "", .tint = &Theme::accent}};
    });
}

void ComparisonPanel::choose(int row)
{
    if (m_lists->currentIndex() == Differences)
        focus().select(m_findings->comparison.differences[row].tensor);
    else if (const NodeRef node = m_findings->lists[m_lists->currentIndex()][row].node)
        focus().select(node);
}

void ComparisonPanel::askForPartner(int row)
{
    constexpr int mostOffered = 500;
    if (m_lists->currentIndex() != Unpaired)
        return;
    const auto nameOf = [](const Remark& remark) {
        return qt(remark.node ? remark.node.path() : remark.name).remove(QRegularExpression(":\\d+$"));
    };
    const Remark& chosen = m_findings->lists[Unpaired][row];
    const bool isOurs = bool(chosen.node);
    auto* partner = named("Partner", new QComboBox);
    partner->setEditable(true);
    for (const Remark& other : m_findings->lists[Unpaired]) {
        if (bool(other.node) != isOurs && partner->count() < mostOffered)
            partner->addItem(nameOf(other));
    }
    // Renaming a scope leaves the last part of a name alone.
    partner->setCurrentIndex(std::max(partner->findText('/' + nameOf(chosen).section('/', -1), Qt::MatchEndsWith), 0));
    auto* form = new QFormLayout;
    form->addRow(isOurs ? "In this model" : "In the other", new Label(nameOf(chosen), &Theme::text, Label::Bold));
    form->addRow(isOurs ? "In the other" : "In this model", partner);
    openForm(this, "Pair Two Nodes", form, [=, this, name = nameOf(chosen).toStdString()] {
        const std::string typed = partner->currentText().trimmed().toStdString();
        Pairs pairs = m_pairs;
        pairs[isOurs ? name : typed] = isOurs ? typed : name;
        compareWithPairs(pairs);
    });
    partner->setFocus();
}

} // namespace gs
