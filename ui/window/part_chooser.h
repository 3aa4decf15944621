#pragma once

#include <QWidget>

class QHBoxLayout;

namespace gs {

class DebugSession;
class Documents;
class Focus;

/// Chooses among a file's signatures, tag sets, checkpoints and log runs. Hidden unless there is a choice.
class PartChooser : public QWidget {
public:
    PartChooser(DebugSession& session, Documents& documents, Focus& focus);

private:
    void rebuild();
    void addChoice(const QString& name, const std::vector<std::string>& choices, const std::string& chosen,
                   std::function<void(const std::string&)> choose);

    DebugSession& m_session;
    Documents& m_documents;
    Focus& m_focus;
    QHBoxLayout* m_row;
};

} // namespace gs
