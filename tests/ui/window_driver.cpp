#include "tests/ui/window_driver.h"

#include "engine/graph/names.h"
#include "ui/plots/plot_view.h"
#include "ui/window/appearance.h"

#include <QAbstractItemModelTester>

namespace gs {
namespace {

/// Before anything can read the user's own settings. A copy of the program that a test starts has the same.
const bool hasOwnHome = [] {
    QCoreApplication::setOrganizationName("graphstep");
    if (qEnvironmentVariableIsSet("GRAPHSTEP_TEST_HOME"))
        return false;
    static const QTemporaryDir folder;
    for (const char* variable : {"GRAPHSTEP_TEST_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"})
        qputenv(variable, QFile::encodeName(folder.filePath(variable)));
    return true;
}();

/// A running script changes the current folder.
const QDir testsFolder = QDir::currentPath();

void expect(bool holds, const QString& problem)
{
    if (!holds)
        throw std::runtime_error(problem.toStdString());
}

void clickAt(QWidget* widget, const QPoint& point = {})
{
    QTest::mouseClick(widget, Qt::LeftButton, {}, point);
}

} // namespace

QString fixture(const QString& name)
{
    return testsFolder.absoluteFilePath(name);
}

QByteArray contentsOf(const QString& file)
{
    QFile opened(file);
    return opened.open(QFile::ReadOnly) ? opened.readAll() : QByteArray();
}

WindowDriver::WindowDriver(Settings settings)
{
    static Appearance* const appearance = [] {
        auto* made = new Appearance;
        made->setParent(qApp);
        return made;
    }();
    if (settings == Settings::Fresh && hasOwnHome) {
        QSettings().clear();
        QDir(qEnvironmentVariable("XDG_DATA_HOME")).removeRecursively();
    }
    m_window = std::make_unique<MainWindow>(m_session, *appearance);
    m_window->resize(1366, 740);
    m_window->show();
    expect(QTest::qWaitForWindowActive(m_window.get()), "the window did not become active");
}

WindowDriver::~WindowDriver()
{
    m_window->close();
}

NodeRef WindowDriver::node(const QString& name) const
{
    return findNode(m_session.model()->graph(), name.toStdString());
}

QString WindowDriver::file(const QString& name, const QByteArray& contents) const
{
    QFile written(QDir(m_folder.path()).filePath(name));
    if (!contents.isEmpty())
        expect(written.open(QFile::WriteOnly) && written.write(contents) == contents.size(), "cannot write " + name);
    return written.fileName();
}

void WindowDriver::settle()
{
    constexpr int patience = 60'000;
    int quietRounds = 0;
    const QDeadlineTimer deadline(patience);
    while (quietRounds < 3) {
        expect(!deadline.hasExpired(), "the window did not settle");
        QTest::qWait(m_window->isSettled() ? 0 : 1);
        quietRounds = m_window->isSettled() ? quietRounds + 1 : 0;
    }
    for (Table* table : m_window->findChildren<Table*>()) {
        if (m_checksModels && !table->findChild<QAbstractItemModelTester*>())
            new QAbstractItemModelTester(table->model(), table);
    }
    // Without a window manager, nothing hands the keyboard back after a dialog.
    if (!QApplication::activeModalWidget() && !QApplication::activePopupWidget() && m_window->isVisible()
        && !m_window->isActiveWindow()) {
        m_window->activateWindow();
        expect(QTest::qWaitForWindowActive(m_window.get()), "the window did not become active");
    }
}

void WindowDriver::drop(const QString& file, const QString& onNode)
{
    if (onNode.isEmpty())
        return dropOn(m_window.get(), file);
    dropOn(m_window->view().viewport(), file, m_window->view().nodeRect(node(onNode)).center());
}

void WindowDriver::dropOn(QWidget* target, const QString& file, QPoint point)
{
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(file)});
    QDragEnterEvent enter(point, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release(point, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(target, &enter);
    expect(enter.isAccepted(), "the drag was refused");
    QApplication::sendEvent(target, &release);
    settle();
}

void WindowDriver::choose(const QString& command)
{
    press({"Ctrl+K"});
    type("Command name", command, false);
    expect(column("Commands", 0).value(0).startsWith(command), "there is no command " + command);
    QTest::keyClick(find<QLineEdit>("Command name"), Qt::Key_Return);
    settle();
}

void WindowDriver::press(const QKeySequence& keys)
{
    QTest::keySequence(QApplication::focusWidget() ? QApplication::focusWidget() : m_window.get(), keys);
    settle();
}

void WindowDriver::click(const QString& button)
{
    const auto buttons = m_window->findChildren<QAbstractButton*>();
    const auto found = std::ranges::find_if(buttons, [&](const QAbstractButton* candidate) {
        return candidate->isVisible() && candidate->isEnabled()
            && (candidate->objectName() == button || candidate->text().remove('&') == button);
    });
    expect(found != buttons.end(), "there is no button " + button);
    const bool isBox = qobject_cast<QCheckBox*>(*found);
    clickAt(*found, isBox ? QPoint(6, (*found)->height() / 2) : QPoint());
    settle();
}

void WindowDriver::clickNode(const QString& name)
{
    GraphView& view = m_window->view();
    view.reveal(node(name));
    settle();
    expect(!view.nodeRect(node(name)).isEmpty(), name + " is not drawn");
    const QRect card = view.nodeRect(node(name));
    clickAt(view.viewport(), {card.center().x(), card.top() + std::min(card.height() / 2, 6)});
    settle();
    expect(view.selection().node == node(name), "a click on " + name + " selected " + view.selection().name);
}

void WindowDriver::clickRow(const QString& table, int row, int column)
{
    auto* view = find<Table>(table);
    const QModelIndex index = view->model()->index(row, column);
    view->scrollTo(index);
    // At its left end, where a check box would be.
    clickAt(view->viewport(), {view->visualRect(index).left() + 9, view->visualRect(index).center().y()});
    settle();
}

void WindowDriver::showPanel(const QString& name)
{
    for (QTabBar* tabs : m_window->findChildren<QTabBar*>(Qt::FindDirectChildrenOnly)) {
        for (int tab = 0; tabs->isVisible() && tab < tabs->count(); ++tab) {
            if (tabs->tabText(tab) == name) {
                clickAt(tabs, tabs->tabRect(tab).center());
                return settle();
            }
        }
    }
    expect(false, "there is no tab " + name);
}

void WindowDriver::type(const QString& field, const QString& text, bool enters)
{
    auto* edit = find<QLineEdit>(field);
    edit->setFocus();
    edit->selectAll();
    QTest::keyClick(edit, Qt::Key_Backspace);
    QTest::keyClicks(edit, text);
    if (enters)
        QTest::keyClick(edit, Qt::Key_Return);
    settle();
}

void WindowDriver::command(const QString& line)
{
    showPanel("Console");
    type("Console command", line);
}

void WindowDriver::answer(QMessageBox::StandardButton button)
{
    clickAt(dialog<QMessageBox>()->button(button));
    settle();
}

void WindowDriver::pickFile(const QString& file)
{
    auto* name = dialog<QFileDialog>()->findChild<QLineEdit*>("fileNameEdit");
    name->setText(file);
    QTest::keyClick(name, Qt::Key_Return);
    settle();
}

QString WindowDriver::label(const QString& name) const
{
    return find<QLabel>(name)->text();
}

QString WindowDriver::notice(const QString& name) const
{
    return m_window->findChild<NoticeBar*>(name)->text();
}

QStringList WindowDriver::column(const QString& table, int column, int role) const
{
    const QAbstractItemModel& model = *find<Table>(table)->model();
    QStringList texts;
    for (int row = 0; row < model.rowCount(); ++row)
        texts << model.index(row, column).data(role).toString();
    return texts;
}

QString WindowDriver::inspectedValue() const
{
    return column("Tensors", 0, Qt::AccessibleTextRole).value(0).section('\n', 1);
}

std::vector<double> WindowDriver::plotted(const QString& plot) const
{
    const PlotData& data = find<PlotView>(plot)->data();
    return data.isEmpty() ? std::vector<double>{} : data.series.front().y;
}

} // namespace gs
