#pragma once

#include "ui/panels/panel.h"

class QPlainTextEdit;

namespace gs {

/// The commands, typed or from buttons, with their answers and the graph's own prints.
class ConsolePanel : public QWidget {
    Q_OBJECT

public:
    explicit ConsolePanel(DebugSession& session);

private:
    void append(const QString& text, Tint tint);
    void changeEvent(QEvent* event) override;

    QPlainTextEdit* m_log;
};

} // namespace gs
