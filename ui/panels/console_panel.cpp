#include "ui/panels/console_panel.h"

#include "ui/panels/parts/name_field.h"

namespace gs {
namespace {

constexpr std::array<Tint, 4> tints = {&Theme::text, &Theme::mutedText, &Theme::error, &Theme::success};

/// Colours each line by its state, an index into `tints`, so that old lines follow a change of theme.
class LineColours : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

    int stateOfNewLines = 0;

private:
    void highlightBlock(const QString& text) override
    {
        if (currentBlockState() < 0 && !text.isEmpty())
            setCurrentBlockState(stateOfNewLines);
        setFormat(0, text.size(), currentTheme().*tints[std::max(currentBlockState(), 0)]);
    }
};

LineColours& coloursOf(QPlainTextEdit& log)
{
    return *static_cast<LineColours*>(log.document()->findChild<QSyntaxHighlighter*>());
}

} // namespace

ConsolePanel::ConsolePanel(DebugSession& session)
    : m_log(named("Console output", new QPlainTextEdit))
{
    QFont fixed("monospace");
    fixed.setStyleHint(QFont::Monospace);
    m_log->setFont(fixed);
    m_log->setReadOnly(true);
    m_log->setFrameShape(QFrame::NoFrame);
    m_log->setMaximumBlockCount(5000);
    m_log->setPlaceholderText("What the graph prints appears here, with each command and its answer.");
    new LineColours(m_log->document());
    auto* input = new NameField(session, {}, "Console command", "Type a command, or help. Tab completes.");
    input->setFont(fixed);
    setFocusProxy(input);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    QVBoxLayout* column = columnIn(this, 6, 4);
    column->addWidget(m_log);
    column->addWidget(input);

    connect(input, &NameField::entered, this,
            [&session](const QString& line) { session.command(line, DebugSession::Source::Console); });
    connect(&session, &DebugSession::opened, m_log, &QPlainTextEdit::clear);
    connect(&session, &DebugSession::commandStarted, this,
            [this](const QString& line) { append("› " + line, &Theme::mutedText); });
    connect(&session, &DebugSession::printed, this,
            [this](const QStringList& lines) { append(lines.join('\n'), &Theme::success); });
    connect(&session, &DebugSession::answered, this, [this](const Answer& answer) {
        const bool isBad = answer.failed || (answer.stop && answer.stop->error);
        append(qt(answer.text), isBad ? &Theme::error : &Theme::text);
    });
}

void ConsolePanel::append(const QString& text, Tint tint)
{
    constexpr int longest = 20'000; // Laying out more would hold up the window.
    if (text.isEmpty())
        return;
    coloursOf(*m_log).stateOfNewLines = std::ranges::find(tints, tint) - tints.begin();
    m_log->appendPlainText(text.size() > longest ? text.left(longest) + "…" : text);
    m_log->verticalScrollBar()->triggerAction(QAbstractSlider::SliderToMaximum);
}

void ConsolePanel::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        coloursOf(*m_log).rehighlight();
}

} // namespace gs
