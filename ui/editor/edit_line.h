#pragma once

#include <QKeyEvent>
#include <QLineEdit>

namespace gs {

/// A field that leaves the keys for undo and redo to the graph, unless something has been typed in it.
class EditLine : public QLineEdit {
protected:
    bool event(QEvent* event) override
    {
        if (event->type() == QEvent::ShortcutOverride && !isModified()) {
            const auto* key = static_cast<QKeyEvent*>(event);
            if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo))
                return false;
        }
        return QLineEdit::event(event);
    }
};

} // namespace gs
