#pragma once

#include <Qsci/qsciscintilla.h>

#include <set>

namespace gs {

/// Python with highlighting, completion and breakpoints. Lines count from 1, and 0 is none.
class ScriptEditor : public QsciScintilla {
    Q_OBJECT

public:
    enum Mark { Breakpoint, Selected, Current, Failed };

    explicit ScriptEditor(QWidget* parent = nullptr);

    void load(const QString& source);
    /// The text is about to run. Later edits move its lines, and these two follow them.
    void pinLines();
    int lineNow(int lineWhenRun) const;
    int lineWhenRun(int lineNow) const;

    int cursorLine() const;
    std::set<int> markedLines(Mark mark) const;
    void toggleBreakpoint(int line);
    /// Moves the mark there, and scrolls to it.
    void markLine(Mark mark, int line);
    void showError(int line, const QString& message);

signals:
    void breakpointsChanged();
    void menuAboutToShow(QMenu* menu, int line);

private:
    class Completions;

    void applyTheme();
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

    Completions* m_completions;
    std::vector<int> m_pins; ///< A marker's handle for each line that ran.
};

} // namespace gs
