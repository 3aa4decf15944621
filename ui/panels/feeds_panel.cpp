#include "ui/panels/feeds_panel.h"

#include "engine/debug/wording.h"
#include "ui/panels/forms.h"
#include "ui/panels/parts/name_field.h"
#include "ui/panels/values.h"

namespace gs {
namespace {

void addHeading(QVBoxLayout& column, const QString& text)
{
    if (column.count() > 0)
        column.addSpacing(8);
    column.addWidget(new Label(text, &Theme::text, Label::Bold));
}

void setListed(std::vector<std::string>& names, const std::string& name, bool isListed)
{
    std::erase(names, name);
    if (isListed)
        names.push_back(name);
}

QCheckBox* checkBox(const QString& text, bool isChecked)
{
    auto* box = named(text, new QCheckBox(QString(text).replace('&', "&&")));
    box->setChecked(isChecked);
    box->setToolTip(literal(text));
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return box;
}

} // namespace

FeedsPanel::FeedsPanel(DebugSession& session, Focus& focus)
    : Panel(session, focus)
    , m_scroller(new QScrollArea)
{
    m_scroller->setFrameShape(QFrame::NoFrame);
    m_scroller->setWidgetResizable(true);
    m_scroller->setBackgroundRole(QPalette::Base);
    m_scroller->setFocusPolicy(Qt::NoFocus);
    m_scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    columnIn(this)->addWidget(m_scroller);
    FeedsPanel::forget();
}

void FeedsPanel::refresh()
{
    if (m_setup != snapshot().setup)
        rebuild();
    showResults();
}

void FeedsPanel::forget()
{
    m_setup = nullptr; // First, so that a field commits nothing as it loses the focus.
    m_scroller->setWidget(hintLabel("feedsHint", "Once there is a graph, give its inputs their values here."));
}

void FeedsPanel::rebuild()
{
    const int position = m_scroller->verticalScrollBar()->value();
    const QWidget* focused = isAncestorOf(QApplication::focusWidget()) ? QApplication::focusWidget() : nullptr;
    const QString focusedName = focused ? focused->objectName() : QString();
    const auto* field = qobject_cast<const QLineEdit*>(focused);
    const QString unfinished = field && field->isModified() ? field->text() : QString();
    forget();
    m_setup = snapshot().setup;
    auto* page = new QWidget;
    QVBoxLayout* column = columnIn(page, 10, 4);
    addFeeds(*column);
    addFetches(*column);
    column->addSpacing(4);
    addInitializers(*column);
    addSeed(*column);
    column->addStretch();
    m_scroller->setWidget(page);
    m_scroller->verticalScrollBar()->setValue(position);
    QWidget* successor = focusedName.isEmpty() ? nullptr : page->findChild<QWidget*>(focusedName);
    if (successor)
        successor->setFocus();
    if (auto* next = qobject_cast<QLineEdit*>(successor); next && !unfinished.isEmpty()) {
        next->setText(unfinished);
        next->setModified(true);
    }
}

void FeedsPanel::addFeeds(QVBoxLayout& column)
{
    addHeading(column, "Feeds");
    if (m_setup->inputs.empty()) {
        column.addWidget(new Label("Nothing needs feeding. To feed a tensor anyway, select its node and press F2.",
                                   &Theme::mutedText, Label::Wrapped));
    }
    for (const RunSetup::Input& input : std::span(m_setup->inputs).first(std::min(m_setup->inputs.size(), m_mostFeeds)))
        addFeed(column, input);
    if (m_setup->inputs.size() > m_mostFeeds) {
        column.addWidget(textButton("add", "Show more", [this] {
            m_mostFeeds *= 2;
            QTimer::singleShot(0, this, &FeedsPanel::rebuild);
        }));
    }
}

void FeedsPanel::addFeed(QVBoxLayout& column, const RunSetup::Input& input)
{
    const TensorRef tensor = input.tensor;
    const QString name = input.key.empty() ? shortName(tensor) : qt(input.key);
    auto* field = named("Feed for " + name, new QLineEdit);
    field->setMaxLength(std::numeric_limits<int>::max());
    field->setText(qt(input.text));
    if (!input.text.starts_with('@')) // A file's name is at the end.
        field->setCursorPosition(0);
    field->setAcceptDrops(false);
    field->setPlaceholderText(input.isFromArchive
                                  ? (snapshot().options.feedFiles.empty() ? "from the script" : "from the .npz file")
                                  : "the graph's default");
    field->setToolTip("A number, a list such as [1, 2], zeros, ones, random, or @ and a file's name");
    connect(field, &QLineEdit::editingFinished, this, [this, field, tensor] {
        if (!field->isModified() || !m_setup)
            return;
        field->setModified(false);
        session().changeOptions([tensor, text = field->text().trimmed().toStdString()](RunOptions& options) {
            setFeed(options, tensor, text);
        });
    });
    if (&input != &m_setup->inputs.front())
        column.addSpacing(4);
    column.addLayout(rowOf(
        {new Label(name), nullptr, new Label(typeText(input.target.dtype, input.target.shape), &Theme::mutedText)}));
    column.addLayout(rowOf({field, iconButton("open", "Choose data for " + name, [this, tensor] {
                                askForFeed(this, session(), tensor);
                            })}));
    if (!input.problem.empty())
        column.addWidget(named("Problem with " + name, new Label(qt(input.problem), &Theme::error, Label::Wrapped)));
    else if (isMadeUp(input.text))
        column.addWidget(named("Note on " + name, new Label("Made-up values, not your data", &Theme::warning)));
}

void FeedsPanel::addFetches(QVBoxLayout& column)
{
    const auto setFetched = [this](const std::string& name, bool isFetched) {
        session().changeOptions([=](RunOptions& options) { setListed(options.fetches, name, isFetched); });
    };
    const auto remove = [this, setFetched](int row) {
        if (row >= 0)
            setFetched(m_setup->outputs[row].name, false);
    };
    addHeading(column, "Fetches");
    m_fetches = new Table("Fetches", {""}, 0, 2);
    connect(m_fetches, &Table::removalRequested, this, remove);
    connect(m_fetches, &Table::rowActivated, &focus(), &Focus::plotRequested);
    connect(m_fetches, &Table::rowChosen, this, [this](int row) {
        const RunSetup::Output& output = m_setup->outputs[row];
        output.tensor ? focus().select(output.tensor) : focus().select(output.node);
    });
    m_fetches->setRows(std::vector<Row>(m_setup->outputs.size()));
    m_fetches->fitRows(5);
    column.addWidget(m_fetches);

    auto* field = new NameField(session(), "print", "New fetch", "Add a tensor or an op");
    connect(field, &NameField::entered, this, [setFetched](const QString& name) {
        const std::string typed = name.toStdString();
        std::string_view text = typed;
        setFetched(typed.starts_with('"') ? takeWord(text) : typed, true);
    });
    column.addLayout(rowOf({field, iconButton("close", "Remove the selected fetch", [this, remove] {
                                remove(m_fetches->currentRow());
                            })}));
    for (const NodeRef op : session().model()->summary().trainingOps) {
        const bool isFetched = std::ranges::count(m_setup->outputs, op, &RunSetup::Output::node) > 0;
        QCheckBox* box = checkBox("Run the training op “" + qt(op.path()) + "”", isFetched);
        connect(box, &QCheckBox::toggled, this, [setFetched, name = op.path()](bool isOn) { setFetched(name, isOn); });
        column.addWidget(box);
    }
}

void FeedsPanel::addInitializers(QVBoxLayout& column)
{
    constexpr size_t mostListed = 3;
    const std::vector<std::string>& chosen = snapshot().options.inits;
    std::vector<std::string> all = chosen;
    std::unordered_set<std::string> known(all.begin(), all.end());
    for (const NodeRef node : session().model()->summary().initializers) {
        if (known.insert(node.path()).second)
            all.push_back(node.path());
    }
    if (all.size() > mostListed) {
        QCheckBox* box = checkBox("Run " + counted(std::ssize(all), "initializer") + " first", !chosen.empty());
        connect(box, &QCheckBox::toggled, this, [this, all](bool isOn) {
            session().changeOptions([=](RunOptions& changed) { changed.inits = isOn ? all : decltype(all)(); });
        });
        return column.addWidget(box);
    }
    for (const std::string& name : all) {
        QCheckBox* box = checkBox("Run “" + qt(name) + "” first", std::ranges::count(chosen, name) > 0);
        connect(box, &QCheckBox::toggled, this, [this, name](bool isOn) {
            session().changeOptions([=](RunOptions& changed) { setListed(changed.inits, name, isOn); });
        });
        column.addWidget(box);
    }
}

void FeedsPanel::addSeed(QVBoxLayout& column)
{
    auto* seed = named("Seed", new QLineEdit(QString::number(snapshot().options.seed)));
    seed->setValidator(new QRegularExpressionValidator(QRegularExpression("[0-9]{1,19}"), seed));
    seed->setMaximumWidth(90);
    connect(seed, &QLineEdit::editingFinished, this, [this, seed] {
        if (m_setup && seed->text().toULongLong() != snapshot().options.seed)
            session().changeOptions(
                [number = seed->text().toULongLong()](RunOptions& changed) { changed.seed = number; });
    });
    column.addLayout(rowOf({new Label("Seed for random ops", &Theme::mutedText), nullptr, seed}));
}

void FeedsPanel::showResults()
{
    compute([this, setup = m_setup, moment = snapshot().moment] {
        std::vector<Row> rows;
        for (const auto& [name, node, tensor] : setup->outputs) {
            Cell value = tensor ? valueCell(moment->observe(tensor)) : Cell{"run for its effects"};
            const Tint tint = value.tint == &Theme::mutedText ? &Theme::text : value.tint;
            rows.push_back({{.text = tensor && name == tensor.path() ? shortName(tensor) : qt(name),
                             .detail = value.text,
                             .tint = tint}});
        }
        return [this, rows] { m_fetches->setRows(rows); };
    });
}

} // namespace gs
