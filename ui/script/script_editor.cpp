#include "ui/script/script_editor.h"

#include "ui/base/icons.h"
#include "ui/script/script_runner.h"

#include <Qsci/qsciabstractapis.h>
#include <Qsci/qscicommandset.h>
#include <Qsci/qscilexerpython.h>
#include <Qsci/qscistyle.h>

namespace gs {
namespace {

constexpr int pinMarker = ScriptEditor::Failed + 1;
constexpr int errorStyle = 100;
enum Margin { Numbers, Breakpoints };

constexpr const char* sample = "# Your code goes here. For example:\n"
                               "import tensorflow as tf\n\n"
                               "@tf.function\n"
                               "def add_one(x):\n"
                               "    return x + 1\n\n"
                               "print(add_one(tf.constant(2.0)))";

} // namespace

/// The names of the stand-ins, which are fetched when they are first wanted.
class ScriptEditor::Completions : public QsciAbstractAPIs {
public:
    using QsciAbstractAPIs::QsciAbstractAPIs;

    void fetch()
    {
        if (!m_names.isValid())
            m_names = ScriptRunner::completionNames();
    }

    void updateAutoCompletionList(const QStringList& context, QStringList& list) override
    {
        if (!m_names.isResultReadyAt(0) || context.size() < 2)
            return;
        const QString typed = context.join('.').replace("tf.compat.v1.", "tf.");
        const qsizetype start = typed.size() - context.back().size();
        for (const QString& name : m_names.result()) {
            if (name.startsWith(typed) && name.indexOf('.', start) < 0 && !list.contains(name.mid(start)))
                list << name.mid(start);
        }
    }

    QStringList callTips(const QStringList&, int, QsciScintilla::CallTipsStyle, QList<int>&) override { return {}; }

private:
    QFuture<QStringList> m_names;
};

ScriptEditor::ScriptEditor(QWidget* parent)
    : QsciScintilla(parent)
{
    auto* python = new QsciLexerPython(this);
    m_completions = new Completions(python);
    python->setDefaultFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    python->setFont(python->defaultFont(0));
    setLexer(python);
    standardCommands()->find(QsciCommand::LineTranspose)->setKey(0); // Ctrl+T begins a new script.
    setUtf8(true);
    setFrameShape(NoFrame);
    setAutoIndent(true);
    setIndentationsUseTabs(false);
    setTabWidth(4);
    setBackspaceUnindents(true);
    setWrapMode(WrapWord);
    setWrapIndentMode(WrapIndentIndented);
    setAutoCompletionSource(AcsAll);
    setAutoCompletionThreshold(3);
    // Once a word is typed in full, Enter must begin a new line and not just close the list.
    connect(this, &QsciScintilla::SCN_CHARADDED, this, [this] {
        if (!isListActive())
            return;
        QByteArray offered(SendScintilla(SCI_AUTOCGETCURRENTTEXT), '\0');
        SendScintilla(SCI_AUTOCGETCURRENTTEXT, 0UL, static_cast<void*>(offered.data()));
        const int end = static_cast<int>(SendScintilla(SCI_GETCURRENTPOS));
        if (text(static_cast<int>(SendScintilla(SCI_WORDSTARTPOSITION, end, 1L)), end) == offered)
            cancelList();
    });
    setAnnotationDisplay(AnnotationIndented);
    setMarginLineNumbers(Numbers, true);
    setMarginWidth(Numbers, "0000");
    setMarginMarkerMask(Breakpoints, 1 << Breakpoint);
    setMarginSensitivity(Numbers, true);
    setMarginSensitivity(Breakpoints, true);
    markerDefine(Circle, Breakpoint);
    markerDefine(Invisible, pinMarker);
    for (const Mark mark : {Selected, Current, Failed})
        markerDefine(Background, mark);
    applyTheme();

    connect(this, &QsciScintilla::marginClicked, this, [this](int, int line) { toggleBreakpoint(line + 1); });
    connect(this, &QsciScintilla::textChanged, this, [this] {
        viewport()->update(); // The sample comes and goes as a whole.
        if (hasFocus())
            m_completions->fetch();
    });
}

void ScriptEditor::paintEvent(QPaintEvent* event)
{
    QsciScintilla::paintEvent(event);
    if (length() > 0)
        return;
    QPainter painter(viewport());
    painter.setFont(lexer()->font(QsciLexerPython::Default));
    painter.setPen(currentTheme().mutedText);
    painter.drawText(viewport()->rect().adjusted(marginWidth(Numbers) + marginWidth(Breakpoints) + 4, 0, 0, 0), sample);
}

void ScriptEditor::applyTheme()
{
    using Python = QsciLexerPython;
    const Theme& theme = currentTheme();
    const auto paint = [&](const QColor& colour, std::initializer_list<int> styles) {
        for (const int style : styles)
            lexer()->setColor(mix(colour, theme.text, 0.2), style);
    };
    lexer()->setDefaultPaper(theme.surface);
    lexer()->setPaper(theme.surface);
    lexer()->setColor(theme.text);
    paint(theme.mutedText, {Python::Comment, Python::CommentBlock});
    paint(theme.accent, {Python::Keyword});
    paint(theme.changed, {Python::ClassName, Python::FunctionMethodName, Python::Decorator});
    paint(theme.warning, {Python::Number});
    paint(theme.success,
          {Python::DoubleQuotedString, Python::SingleQuotedString, Python::TripleSingleQuotedString,
           Python::TripleDoubleQuotedString, Python::DoubleQuotedFString, Python::SingleQuotedFString,
           Python::TripleSingleQuotedFString, Python::TripleDoubleQuotedFString, Python::UnclosedString});
    SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, theme.surface);
    setMarginsBackgroundColor(theme.surface);
    setMarginsForegroundColor(theme.mutedText);
    setMarginsFont(lexer()->font(0));
    setCaretForegroundColor(theme.text);
    setSelectionBackgroundColor(mix(theme.surface, theme.accent, 0.3));
    resetSelectionForegroundColor();
    setMarkerBackgroundColor(theme.error, Breakpoint);
    setMarkerForegroundColor(theme.error, Breakpoint);
    setMarkerBackgroundColor(mix(theme.surface, theme.accent, 0.12), Selected);
    setMarkerBackgroundColor(mix(theme.surface, theme.current, 0.3), Current);
    setMarkerBackgroundColor(mix(theme.surface, theme.error, 0.18), Failed);
    QsciStyle(errorStyle, "Error", theme.error, theme.surface, font()).apply(this);
}

bool ScriptEditor::event(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange && lexer())
        applyTheme();
    return QsciScintilla::event(event);
}

void ScriptEditor::contextMenuEvent(QContextMenuEvent* event)
{
    QMenu* menu = createStandardContextMenu();
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const int line = event->reason() == QContextMenuEvent::Mouse ? lineAt(event->pos()) + 1 : cursorLine();
    emit menuAboutToShow(menu, line);
    menu->popup(event->globalPos());
}

void ScriptEditor::load(const QString& source)
{
    markerDeleteAll();
    clearAnnotations();
    m_pins.clear();
    setText(source);
    setEolMode(source.contains("\r\n") ? EolWindows : EolUnix);
    setModified(false);
    emit breakpointsChanged();
}

void ScriptEditor::pinLines()
{
    markerDeleteAll(pinMarker);
    m_pins.clear();
    for (int line = 0; line < lines(); ++line)
        m_pins.push_back(markerAdd(line, pinMarker));
}

int ScriptEditor::lineNow(int lineWhenRun) const
{
    return lineWhenRun > 0 && lineWhenRun <= std::ssize(m_pins) ? markerLine(m_pins[lineWhenRun - 1]) + 1 : 0;
}

int ScriptEditor::lineWhenRun(int lineNow) const
{
    const auto found = std::ranges::lower_bound(m_pins, lineNow - 1, {}, [this](int pin) { return markerLine(pin); });
    return found != m_pins.end() && markerLine(*found) == lineNow - 1 ? static_cast<int>(found - m_pins.begin()) + 1
                                                                      : 0;
}

int ScriptEditor::cursorLine() const
{
    int line = 0;
    int column = 0;
    getCursorPosition(&line, &column);
    return line + 1;
}

std::set<int> ScriptEditor::markedLines(Mark mark) const
{
    std::set<int> marked;
    for (int line = markerFindNext(0, 1U << mark); line >= 0; line = markerFindNext(line + 1, 1U << mark))
        marked.insert(line + 1);
    return marked;
}

void ScriptEditor::toggleBreakpoint(int line)
{
    if (markersAtLine(line - 1) & 1U << Breakpoint)
        markerDelete(line - 1, Breakpoint);
    else
        markerAdd(line - 1, Breakpoint);
    emit breakpointsChanged();
}

void ScriptEditor::markLine(Mark mark, int line)
{
    markerDeleteAll(mark);
    if (line == 0)
        return;
    markerAdd(line - 1, mark);
    ensureLineVisible(line - 1);
    const long start = SendScintilla(SCI_POSITIONFROMLINE, line - 1);
    SendScintilla(SCI_SCROLLRANGE, start, start);
}

void ScriptEditor::showError(int line, const QString& message)
{
    clearAnnotations();
    markLine(Failed, line);
    if (line == 0)
        return;
    // Scintilla does not wrap a note.
    const int columns = std::max(20, (width() - 90) / fontMetrics().averageCharWidth());
    const QRegularExpression row(QString("(.{1,%1})(?: +|$)").arg(columns));
    annotate(line - 1, message.section('\n', 0, 0).left(500).replace(row, "\\1\n").trimmed(), errorStyle);
}

} // namespace gs
