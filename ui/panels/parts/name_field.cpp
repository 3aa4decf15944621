#include "ui/panels/parts/name_field.h"

#include "ui/base/controls.h"
#include "ui/session/debug_session.h"
#include "ui/session/text.h"

namespace gs {

NameField::NameField(DebugSession& session, const QString& verb, const QString& name, const QString& placeholder)
    : m_session(session)
    , m_prefix(verb.isEmpty() ? verb : verb + ' ')
    , m_offers(new QStringListModel(this))
    , m_completer(new QCompleter(m_offers, this))
    , m_completing(this, session.reporter())
{
    named(name, this);
    setPlaceholderText(placeholder);
    m_completer->setWidget(this);
    connect(m_completer, qOverload<const QString&>(&QCompleter::activated), this, &QLineEdit::setText);
    connect(m_completer, qOverload<const QString&>(&QCompleter::highlighted), this, &QLineEdit::setText);
    // A list over the console would hide the output that the user is reading, so there it waits for Tab.
    connect(this, &QLineEdit::textEdited, this, [this] {
        if (!m_prefix.isEmpty() || m_completer->popup()->isVisible())
            complete(false);
    });
}

bool NameField::event(QEvent* event)
{
    const bool isTab = event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Tab;
    if (!isTab || text().isEmpty())
        return QLineEdit::event(event);
    complete(true);
    return true;
}

void NameField::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        m_completer->popup()->hide();
        const QString line = text().trimmed();
        clear();
        if (line.isEmpty())
            return;
        m_history.removeAll(line);
        m_history << line;
        m_recalled = m_history.size();
        emit entered(line);
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        recall(key == Qt::Key_Up ? -1 : 1);
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

void NameField::recall(int direction)
{
    m_recalled = std::clamp<qsizetype>(m_recalled + direction, 0, m_history.size());
    setText(m_history.value(m_recalled));
}

void NameField::complete(bool fillsIn)
{
    if (!m_session.model())
        return;
    m_completing.restart([this, fillsIn, model = m_session.model(), prefix = m_prefix, typed = text()] {
        QStringList lines;
        for (const std::string& line : completeCommand(model->graph(), (prefix + typed).toStdString()))
            lines << qt(line).mid(prefix.size());
        return [=, this] {
            if (text() == typed)
                offer(lines, fillsIn);
        };
    });
}

void NameField::offer(const QStringList& lines, bool fillsIn)
{
    if (fillsIn && !lines.isEmpty()) {
        QString shared = lines.front();
        for (const QString& line : lines)
            shared.truncate(std::ranges::mismatch(std::as_const(shared), line).in1 - shared.cbegin());
        if (lines.size() == 1 || shared.size() > text().size())
            setText(shared);
    }
    m_offers->setStringList(lines);
    if (lines.isEmpty() || text().isEmpty() || lines == QStringList{text()} || !hasFocus())
        m_completer->popup()->hide();
    else
        m_completer->complete();
}

} // namespace gs
