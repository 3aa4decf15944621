#include "ui/window/command_palette.h"

#include "ui/base/controls.h"
#include "ui/panels/parts/notice_bar.h"
#include "ui/panels/parts/table.h"

namespace gs {
namespace {

struct Entry {
    QPointer<QAction> action;
    QString name;
    QString menu;
};

QString plainName(const QAction& action)
{
    return action.text().replace(QRegularExpression("&(.)"), "\\1");
}

void collect(const QList<QAction*>& actions, const QString& path, std::vector<Entry>& entries)
{
    for (QAction* action : actions) {
        if (QMenu* menu = action->menu())
            collect(menu->actions(), path + (path.isEmpty() ? "" : " › ") + plainName(*action), entries);
        else if (!action->isSeparator() && action->isVisible())
            entries.push_back({action, plainName(*action), path});
    }
}

class CommandPalette : public QDialog {
public:
    explicit CommandPalette(QMainWindow& window)
        : QDialog(&window, Qt::Popup)
        , m_field(named("Command name", new QLineEdit))
        , m_table(new Table("Commands", {"", "", ""}))
    {
        named("Command palette", this);
        setAttribute(Qt::WA_DeleteOnClose);
        for (const NoticeBar* bar : window.findChildren<NoticeBar*>()) {
            if (bar->isVisible())
                collect(bar->actions(), "The message", m_all);
        }
        collect(window.menuBar()->actions(), {}, m_all);
        m_field->setPlaceholderText("Type what you want to do");
        m_field->installEventFilter(this);
        m_table->setEmptyText("No command has those words.");
        m_table->setFocusPolicy(Qt::NoFocus);
        auto* frame = new QFrame;
        frame->setFrameStyle(QFrame::Box | QFrame::Plain);
        frame->setForegroundRole(QPalette::PlaceholderText);
        columnIn(this)->addWidget(frame);
        QVBoxLayout* column = columnIn(frame, 8, 6);
        column->addWidget(m_field);
        column->addWidget(m_table);
        connect(m_field, &QLineEdit::textChanged, this, &CommandPalette::narrow);
        connect(m_field, &QLineEdit::returnPressed, this, [this] { trigger(m_table->currentRow()); });
        connect(m_table, &Table::clicked, this, [this](const QModelIndex& index) { trigger(index.row()); });
        narrow({});
        resize(600, 380);
        move(window.mapToGlobal(QPoint((window.width() - width()) / 2, 64)));
        m_field->setFocus();
    }

private:
    bool eventFilter(QObject*, QEvent* event) override
    {
        const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
        const bool movesInList =
            key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown;
        if (movesInList)
            QCoreApplication::sendEvent(m_table, event);
        return movesInList;
    }

    void narrow(const QString& typed)
    {
        const QStringList words = typed.split(' ', Qt::SkipEmptyParts);
        m_shown = m_all;
        std::erase_if(m_shown, [&](const Entry& entry) {
            const QString text = entry.menu + ' ' + entry.name;
            return !entry.action || !std::ranges::all_of(words, [&](const QString& word) {
                return text.contains(word, Qt::CaseInsensitive);
            });
        });
        std::ranges::stable_sort(m_shown, {}, [&](const Entry& entry) {
            return std::tuple(!entry.action->isEnabled(), !entry.name.startsWith(typed, Qt::CaseInsensitive),
                              !entry.name.contains(typed, Qt::CaseInsensitive));
        });
        std::vector<Row> rows;
        for (const auto& [action, name, menu] : m_shown) {
            rows.push_back(
                {{.text = name + (action->isChecked() ? "  ✓" : ""),
                  .tint = action->isEnabled() ? &Theme::text : &Theme::edge},
                 {.text = menu, .tint = &Theme::mutedText},
                 {.text = action->shortcut().toString(QKeySequence::NativeText), .tint = &Theme::mutedText}});
        }
        m_table->setRows(std::move(rows));
        m_table->setCurrentRow(0);
    }

    void trigger(int row)
    {
        if (QAction* action = row >= 0 ? m_shown[row].action.data() : nullptr; action && action->isEnabled()) {
            close();
            action->trigger();
        }
    }

    QLineEdit* m_field;
    Table* m_table;
    std::vector<Entry> m_all;
    std::vector<Entry> m_shown;
};

} // namespace

void openCommandPalette(QMainWindow& window)
{
    (new CommandPalette(window))->show();
}

} // namespace gs
