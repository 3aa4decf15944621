#include "ui/tensors/feed_dialog.h"

#include "engine/io/feeds/sources.h"
#include "engine/io/files.h"
#include "engine/io/tables/table_layout.h"
#include "ui/base/controls.h"
#include "ui/base/dialogs.h"
#include "ui/tensors/feed_options.h"
#include "ui/tensors/tensor_view.h"

#include <QtWidgets>

namespace gs {

/// What came of reading a feed's text. The options and columns are known even where the value does not fit.
struct FeedDialog::Reading {
    Reading(const QString& feedText, const FeedTarget& target, const std::filesystem::path& folder);

    QString text;
    std::optional<std::vector<std::string_view>> options;
    std::optional<TableLayout> table;
    Tensor value;
    QString problem;
};

FeedDialog::Reading::Reading(const QString& feedText, const FeedTarget& target, const std::filesystem::path& folder)
    : text(feedText)
{
    const FeedText feed(text.toStdString());
    if (text.isEmpty()) {
        options.emplace();
        return;
    }
    try {
        const FeedKind kind = feedKindOf(feed, target, folder);
        options = optionsOf(kind, target);
        if (kind == FeedKind::Table)
            table = tableLayoutOf(readTextFile(feed.file(folder)), feed);
        else if (kind == FeedKind::Cells)
            table = tableLayoutOf(cellsOf(feed), feed);
        value = readFeed(text.toStdString(), target, folder);
    } catch (const Error& error) {
        problem = error.what();
    }
}

namespace {

QPlainTextEdit* newEditor(const QString& name, const QString& placeholder)
{
    auto* editor = new QPlainTextEdit;
    editor->setObjectName("feed" + name);
    editor->setAccessibleName(name);
    editor->setPlaceholderText(placeholder);
    editor->setTabChangesFocus(true);
    editor->setAcceptDrops(false);
    return editor;
}

QString describe(DType dtype, const Shape& shape)
{
    return QString::fromStdString(fmt::format("{} {}", dtype == DType::Invalid ? "any dtype" : nameOf(dtype),
                                              shape.hasRank() ? shape.toString() : "of any shape"));
}

} // namespace

FeedDialog::FeedDialog(FeedTarget target, const QString& text, std::filesystem::path folder, QWidget* parent)
    : QDialog(parent)
    , m_target(std::move(target))
    , m_folder(std::move(folder))
    , m_tabs(new QTabBar)
    , m_typed(newEditor("Value",
                        m_target.dtype == DType::String ? "Some text, or a list such as [\"a\", \"b\"]"
                                                        : "A number, a list such as [[1, 2], [3, 4]], range(10), "
                                                          "linspace(-3, 3, 100), or cells pasted from a spreadsheet"))
    , m_path(new QLineEdit)
    , m_rule(new QComboBox)
    , m_seed(new QSpinBox)
    , m_features(newEditor("Features",
                           "A feature on each line: age=41 or weight=72.5 or town=\"Oslo\" or ids=[1, 2]. A semicolon "
                           "starts the next example."))
    , m_options(new FeedOptions)
    , m_preview(new TensorView)
    , m_verdict(plainLabel("feedVerdict", &Theme::error, Label::Wrapped))
    , m_reading(this, [this](const QString& message) { m_verdict->setText(message); })
{
    const QString name = QString::fromStdString(m_target.name);
    setWindowTitle("Feed " + name);
    setAcceptDrops(true);
    resize(780, 500);
    QLabel* heading = plainLabel("feedHeading", &Theme::text, Label::Bold);
    heading->setText(name + " takes " + describe(m_target.dtype, m_target.shape));

    m_preview->setHint("The value will be shown here.");

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_accept = buttons->addButton("Feed", QDialogButtonBox::AcceptRole);
    m_accept->setObjectName("feedAccept");

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(16, 14, 16, 14);
    grid->setHorizontalSpacing(20);
    grid->setVerticalSpacing(12);
    grid->addWidget(heading, 0, 0, 1, 2);
    grid->addLayout(makeSources(), 1, 0);
    grid->addWidget(m_preview, 1, 1);
    auto* footer = new QHBoxLayout;
    footer->setSpacing(20);
    footer->addWidget(m_verdict, 1);
    footer->addWidget(buttons, 0, Qt::AlignBottom);
    grid->addLayout(footer, 2, 0, 1, 2);
    m_accept->setDefault(true); // Only now that it has a dialog.
    grid->setRowStretch(1, 1);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 1);

    setText(text);
    connect(buttons, &QDialogButtonBox::accepted, this, &FeedDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_tabs, &QTabBar::currentChanged, this, &FeedDialog::showPage);
    connect(m_typed, &QPlainTextEdit::textChanged, this, &FeedDialog::read);
    connect(m_features, &QPlainTextEdit::textChanged, this, &FeedDialog::read);
    connect(m_path, &QLineEdit::textChanged, this, &FeedDialog::read);
    connect(m_rule, &QComboBox::currentIndexChanged, this, &FeedDialog::read);
    connect(m_seed, &QSpinBox::valueChanged, this, &FeedDialog::read);
    connect(m_options, &FeedOptions::edited, this, &FeedDialog::read);
    showPage();
}

QLayout* FeedDialog::makeSources()
{
    m_tabs->setObjectName("feedSource");
    m_tabs->setAccessibleName("Where the value comes from");
    m_tabs->setDocumentMode(true);
    for (const char* title : {"&Type or paste", "F&ile", "&Made up", "&Example"})
        m_tabs->addTab(title);
    m_tabs->setTabVisible(Example, m_target.dtype == DType::String);
    m_pages = {m_typed, makeFileRow(), makeMadeUpRow(), m_features};
    auto* column = new QVBoxLayout;
    column->setSpacing(10);
    column->addWidget(m_tabs);
    for (QWidget* page : m_pages)
        column->addWidget(page, page == m_typed || page == m_features ? 1 : 0);
    column->addWidget(m_options);
    column->addStretch();
    return column;
}

QWidget* FeedDialog::makeFileRow()
{
    m_path->setObjectName("feedPath");
    m_path->setAccessibleName("File");
    m_path->setPlaceholderText("Drop a picture, sound, table or array");
    m_path->setAcceptDrops(false);
    auto* browse = new QPushButton("&Choose…");
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, [this] {
        const QString start = QString::fromStdString(FeedText::ofSource(source()).file(m_folder));
        askForFile(this, "Choose a File to Feed", QFileDialog::AcceptOpen, start, {},
                   [this](const QString& path) { m_path->setText(path); });
    });
    auto* page = new QWidget;
    auto* row = new QHBoxLayout(page);
    row->setContentsMargins({});
    row->addWidget(m_path, 1);
    row->addWidget(browse);
    return page;
}

QWidget* FeedDialog::makeMadeUpRow()
{
    m_rule->setObjectName("feedRule");
    m_rule->setAccessibleName("Kind of values");
    m_rule->addItem("Zeros", "zeros");
    m_rule->addItem("Ones", "ones");
    m_rule->addItem("Random, uniform", "random(%1)");
    m_rule->addItem("Random, normal", "normal(%1)");
    m_seed->setAccessibleName("Seed");
    m_seed->setPrefix("Seed ");
    m_seed->setRange(0, std::numeric_limits<int>::max());
    auto* page = new QWidget;
    auto* row = new QHBoxLayout(page);
    row->setContentsMargins({});
    row->addWidget(m_rule, 1);
    row->addWidget(m_seed);
    return page;
}

void FeedDialog::setText(const QString& text)
{
    const FeedText feed(text.toStdString());

    m_options->setFrom(feed);
    if (text.startsWith('@')) {
        m_path->setText(qt(feed.source()).mid(1));
        m_tabs->setCurrentIndex(File);
    } else if (isMadeUp(text.toStdString())) {
        m_rule->setCurrentIndex(m_rule->findData(qt(feed.function()), Qt::UserRole, Qt::MatchStartsWith));
        m_seed->setValue(qt(feed.arguments()).toInt());
        m_tabs->setCurrentIndex(MadeUp);
    } else if (feed.function() == "example" && m_target.dtype == DType::String) {
        m_features->setPlainText(qt(feed.arguments()));
        m_tabs->setCurrentIndex(Example);
    } else {
        m_typed->setPlainText(qt(feed.function() == "cells" ? feed.arguments() : feed.source()));
    }
}

void FeedDialog::showPage()
{
    for (int page = 0; page < std::ssize(m_pages); ++page)
        m_pages[page]->setVisible(page == m_tabs->currentIndex());
    if (!m_tabs->hasFocus())
        std::array<QWidget*, 4>{m_typed, m_path, m_rule, m_features}[m_tabs->currentIndex()]->setFocus();
    read();
}

std::string FeedDialog::source() const
{
    const auto wrapped = [](const char* form, const QString& text) {
        return text.trimmed().isEmpty() ? "" : QString(form).arg(text).toStdString();
    };
    switch (m_tabs->currentIndex()) {
    case File:
        return wrapped("@%1", m_path->text());
    case MadeUp:
        return m_rule->currentData().toString().replace("%1", QString::number(m_seed->value())).toStdString();
    case Example:
        return wrapped("example(%1)", m_features->toPlainText());
    default:
        const QString typed = m_typed->toPlainText();
        return m_target.dtype != DType::String && looksLikeCells(typed.toStdString()) ? wrapped("cells(%1)", typed)
                                                                                      : typed.trimmed().toStdString();
    }
}

QString FeedDialog::text() const
{
    return source().empty() ? "" : QString::fromStdString(m_options->addedTo(source()).toString());
}

void FeedDialog::read()
{
    m_isAcceptWaiting = false;
    m_seed->setEnabled(m_rule->currentData().toString().contains('%'));
    m_reading.start([this, feed = text(), target = m_target, folder = m_folder]() -> LatestJob::Finish {
        return [this, reading = Reading(feed, target, folder)] { showReading(reading); };
    });
}

void FeedDialog::showReading(const Reading& reading)
{
    if (reading.text != text())
        return;
    if (reading.options && m_options->offerOnly(*reading.options))
        return read();
    if (reading.table)
        m_options->setColumns(*reading.table);
    if (reading.table && m_target.dtype != DType::String)
        m_options->untickText(*reading.table);
    if (reading.text != text())
        return;
    m_fits = reading.value.hasValue();
    m_accept->setEnabled(m_fits);
    m_preview->setTensor(reading.value, QString::fromStdString(m_target.name));

    const bool isInvented = isMadeUp(reading.text.toStdString());
    m_verdict->setTint(!m_fits ? &Theme::error : isInvented ? &Theme::warning : &Theme::success);
    m_verdict->setText(m_fits ? (isInvented ? "Made-up values: " : "Fits: ")
                               + describe(reading.value.dtype(), reading.value.shape())
                              : reading.problem);
    if (std::exchange(m_isAcceptWaiting, false))
        accept();
}

void FeedDialog::accept()
{
    m_isAcceptWaiting = !m_reading.isIdle();
    if (m_fits && !m_isAcceptWaiting)
        QDialog::accept();
}

void FeedDialog::dragEnterEvent(QDragEnterEvent* event)
{
    event->setAccepted(event->mimeData()->urls().value(0).isLocalFile());
}

void FeedDialog::dropEvent(QDropEvent* event)
{
    m_path->setText(event->mimeData()->urls().value(0).toLocalFile());
    m_tabs->setCurrentIndex(File);
}

} // namespace gs
