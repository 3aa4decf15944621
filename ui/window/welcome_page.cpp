#include "ui/window/welcome_page.h"

#include "ui/session/examples.h"
#include "ui/session/text.h"
#include "ui/window/documents.h"

namespace gs {
namespace {

/// A button with an icon, a title and a line of detail.
class Card : public QAbstractButton {
public:
    Card(const QString& icon, const QString& title, QString detail, bool isFramed, std::function<void()> onClick)
        : m_title(title)
        , m_detail(std::move(detail))
        , m_isFramed(isFramed)
    {
        named(title, this);
        setAccessibleDescription(m_detail);
        setIcon(themedIcon(icon, isFramed ? &Theme::accent : &Theme::mutedText));
        setAttribute(Qt::WA_Hover);
        setCursor(Qt::PointingHandCursor);
        setFixedHeight(fontMetrics().height() * 2 + (isFramed ? 30 : 12));
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        connect(this, &QAbstractButton::clicked, this, std::move(onClick));
    }

    QSize sizeHint() const override { return {350, height()}; }

private:
    void paintEvent(QPaintEvent*) override
    {
        const Theme& theme = currentTheme();
        const bool isLit = underMouse() || (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange));
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(isLit ? theme.accent : m_isFramed ? theme.border : Qt::transparent);
        painter.setBrush(m_isFramed || isLit ? theme.surface : Qt::transparent);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
        const int side = m_isFramed ? 26 : 18;
        icon().paint(&painter, 27 - side / 2, (height() - side) / 2, side, side);
        const int line = fontMetrics().height() + 1;
        const QRect area(54, height() / 2 - line, width() - 64, 2 * line);
        painter.setPen(theme.mutedText);
        painter.drawText(area, Qt::AlignBottom, fontMetrics().elidedText(m_detail, Qt::ElideMiddle, area.width()));
        QFont bold = font();
        bold.setBold(m_isFramed);
        painter.setFont(bold);
        painter.setPen(theme.text);
        painter.drawText(area, Qt::AlignTop, painter.fontMetrics().elidedText(m_title, Qt::ElideMiddle, area.width()));
    }

    QString m_title;
    QString m_detail;
    bool m_isFramed;
};

Label* heading(const QString& text)
{
    return new Label(text, &Theme::mutedText, Label::Bold);
}

QLayout* makeTitle()
{
    auto* logo = new QLabel;
    logo->setPixmap(themedIcon("graphstep").pixmap(56));
    auto* name = new Label("GraphStep", &Theme::text, Label::Bold);
    QFont large = name->font();
    large.setPointSizeF(QApplication::font().pointSizeF() * 2.2);
    name->setFont(large);
    auto* words = new QVBoxLayout;
    words->setSpacing(0);
    words->addWidget(name);
    words->addWidget(
        new Label("See a TensorFlow graph, and step through it op by op, forward and back.", &Theme::mutedText));
    QHBoxLayout* row = rowOf({logo});
    row->addSpacing(12);
    row->addLayout(words, 1);
    return row;
}

} // namespace

WelcomePage::WelcomePage(Documents& documents, QAction& openFile, QAction& openFolder)
    : m_documents(documents)
    , m_openFile(openFile)
    , m_openFolder(openFolder)
{
    named("Welcome", this);
    setFrameShape(NoFrame);
    setWidgetResizable(true);
}

void WelcomePage::showEvent(QShowEvent*)
{
    auto* content = new QWidget;
    content->setMaximumWidth(1180);
    QVBoxLayout* column = columnIn(content, 24, 0);
    auto* sides = new QHBoxLayout;
    sides->setSpacing(36);
    sides->addLayout(makeOpeners(), 1);
    sides->addLayout(makeExamples(), 2);
    column->addStretch(2);
    column->addLayout(makeTitle());
    column->addSpacing(32);
    column->addLayout(sides);
    column->addStretch(3);
    auto* page = new QWidget;
    page->setLayout(rowOf({content}));
    setWidget(page);
}

QLayout* WelcomePage::makeOpeners()
{
    constexpr int mostFiles = 5;
    auto* column = new QVBoxLayout;
    column->setSpacing(10);
    column->addWidget(heading("Your model"));
    column->addWidget(new Card("open", "Open a file…", "Or drop one here: .pb, .meta, a checkpoint", true,
                               [this] { m_openFile.trigger(); }));
    column->addWidget(new Card("run", "Paste a script", "TensorFlow 1 or 2 code, as it is", true,
                               [this] { emit m_documents.scriptRequested({}); }));
    column->addWidget(new Card("open", "Open a folder…", "A SavedModel, or TensorBoard logs", true,
                               [this] { m_openFolder.trigger(); }));
    column->addWidget(new Card("edit", "Build a graph", "Add ops by name, and wire them", true,
                               [this] { m_documents.editor().startEmpty(); }));
    const QStringList files = Documents::recentFiles().mid(0, mostFiles);
    auto* recent = new QVBoxLayout;
    recent->setSpacing(0);
    for (const QString& file : files) {
        recent->addWidget(new Card("history", modelTitle(toPath(file)), QFileInfo(file).path(), false,
                                   [this, file] { m_documents.openFile(file); }));
    }
    column->addSpacing(6);
    if (!files.isEmpty())
        column->addWidget(heading("Recent"));
    column->addLayout(recent);
    column->addStretch();
    return column;
}

QLayout* WelcomePage::makeExamples()
{
    auto* grid = new QGridLayout;
    grid->setSpacing(10);
    grid->addWidget(heading("Examples"), 0, 0);
    int place = 2;
    for (const Example& example : examples()) {
        grid->addWidget(new Card(example.icon, example.title, example.description, true,
                                 [this, &example] { m_documents.open({.example = &example}); }),
                        place / 2, place % 2);
        ++place;
    }
    grid->setRowStretch(grid->rowCount(), 1);
    return grid;
}

} // namespace gs
