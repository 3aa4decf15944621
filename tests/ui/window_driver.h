#pragma once

#include "ui/panels/parts/table.h"
#include "ui/window/main_window.h"

#include <QMessageBox>
#include <QTemporaryDir>
#include <QTest>

namespace gs {

class Appearance;

/// The real window, worked by clicks and keys. Each has empty settings of its own, unless it is told to keep them.
/// Every method that acts waits until the window has settled, and throws if it cannot do what it was asked.
class WindowDriver {
public:
    enum class Settings { Fresh, Kept };

    explicit WindowDriver(Settings settings = Settings::Fresh);
    ~WindowDriver();

    MainWindow& window() { return *m_window; }
    DebugSession& session() { return m_session; }
    const Stop& stop() const { return m_session.snapshot()->moment->stop; }
    NodeRef node(const QString& name) const;
    /// A path in a folder that goes away with the driver. With `contents`, the file is written.
    QString file(const QString& name, const QByteArray& contents = {}) const;

    /// A shown widget, by its accessible name.
    template <class Widget>
    Widget* find(const QString& name) const
    {
        for (Widget* widget : m_window->findChildren<Widget*>(name)) {
            if (widget->isVisible())
                return widget;
        }
        throw std::runtime_error("nothing shown is named " + name.toStdString());
    }
    template <class Widget>
    Widget* dialog() const
    {
        auto* modal = qobject_cast<Widget*>(QApplication::activeModalWidget());
        if (!modal)
            throw std::runtime_error("no such dialog is open");
        return modal;
    }

    /// Spares a benchmark the checks of every table's model, which read all its rows.
    void trustModels() { m_checksModels = false; }

    void settle();
    /// Drops the file on the window, or on a node.
    void drop(const QString& file, const QString& onNode = {});
    void dropOn(QWidget* target, const QString& file, QPoint point = {5, 5});
    /// Through the command palette.
    void choose(const QString& command);
    void press(const QKeySequence& keys);
    /// A button by its name, or in the toolbar by its label.
    void click(const QString& button);
    void clickNode(const QString& name);
    void clickRow(const QString& table, int row, int column = 0);
    void showPanel(const QString& name);
    /// Replaces a field's text, and presses Enter unless told not to.
    void type(const QString& field, const QString& text, bool enters = true);
    void command(const QString& line);
    /// Answers the question that is open.
    void answer(QMessageBox::StandardButton button);
    /// Answers the file dialog that is open.
    void pickFile(const QString& file);

    QString label(const QString& name) const;
    QString notice(const QString& name = "Run notice") const;
    QStringList column(const QString& table, int column, int role = Qt::DisplayRole) const;
    /// The second line of the inspector's first row, such as "output = 8".
    QString inspectedValue() const;
    std::vector<double> plotted(const QString& plot = "Plot") const;

private:
    QTemporaryDir m_folder;
    DebugSession m_session;
    std::unique_ptr<MainWindow> m_window;
    bool m_checksModels = true;
};

/// The absolute path of a file of the tests' folder.
QString fixture(const QString& name);
/// Empty if it cannot be read.
QByteArray contentsOf(const QString& file);

} // namespace gs
