#pragma once

#include "ui/base/latest_job.h"

#include <QLineEdit>

class QCompleter;
class QStringListModel;

namespace gs {

class DebugSession;

/// A line that completes what the console would after `verb`: a node's name, or with no verb a whole command.
/// Enter hands the line over and empties it, and the arrow keys bring earlier lines back.
class NameField : public QLineEdit {
    Q_OBJECT

public:
    NameField(DebugSession& session, const QString& verb, const QString& name, const QString& placeholder);

signals:
    void entered(const QString& line);

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void complete(bool fillsIn);
    void offer(const QStringList& lines, bool fillsIn);
    void recall(int direction);

    DebugSession& m_session;
    QString m_prefix;
    QStringListModel* m_offers;
    QCompleter* m_completer;
    QStringList m_history;
    qsizetype m_recalled = 0;
    LatestJob m_completing;
};

} // namespace gs
