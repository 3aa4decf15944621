#pragma once

#include "ui/base/recovery.h"

#include <QObject>
#include <QTimer>

namespace gs {

class ScriptEditor;

/// The file behind the editor's text. Nothing here loses unsaved text without asking.
class ScriptFile : public QObject {
    Q_OBJECT

public:
    explicit ScriptFile(ScriptEditor& editor);

    /// Goes on once the user has said what is to become of unsaved changes.
    void whenSaved(const std::function<void()>& goOn);
    /// These replace the text at once, so call them from whenSaved(). False if there was nothing to load.
    bool open(const QString& path);
    bool recover(const QString& copy);
    void begin(const QString& name = "untitled.py", const QString& source = {});
    void save(const std::function<void()>& afterwards = {});
    void saveAs(const std::function<void()>& afterwards = {});

    /// Only a name, for text that has never been saved.
    const QString& path() const { return m_path; }
    bool isModified() const;

signals:
    void changed();
    void failed(const QString& message);

private:
    bool succeeds(const std::function<void()>& attempt);
    void write(const QString& path, const std::function<void()>& afterwards);

    ScriptEditor& m_editor;
    QString m_path = "untitled.py";
    Recovery m_recovery{Recovery::Kind::Script};
    QTimer m_keepSoon;
};

} // namespace gs
