#pragma once

#include "ui/editor/editor.h"
#include "ui/panels/focus.h"
#include "ui/panels/parts/notice_bar.h"
#include "ui/session/debug_session.h"
#include "ui/session/document.h"

#include <QFileSystemWatcher>
#include <QFutureWatcher>

namespace gs {

/// Opens, reloads, remembers and saves what the window shows. A file that cannot be opened leaves what was open.
class Documents : public QObject {
    Q_OBJECT

public:
    Documents(DebugSession& session, Focus& focus, QWidget& window);
    ~Documents() override { stopLoading(); }

    void open(const OpenRequest& request);
    void open(QFuture<Document> opening);
    void openFile(const QString& file);
    /// Reads the model again, or another of its checkpoints, and keeps the settings.
    void reload(const std::string& checkpoint = {});
    /// Another graph of the same file, to which the settings would not apply.
    void openPart(const OpenOptions& part);
    void cancel();
    /// These two go on once the user has said what is to become of unsaved changes.
    void close(const std::function<void()>& goOn = [] {});
    void whenSaved(const std::function<void()>& goOn);
    void save();
    void saveAs();
    /// Keeps the settings of a model that has no project, for the next time.
    void rememberSettings();
    /// For a scripted window, which should neither depend on nor change what the user has done before.
    void disableMemory() { m_usesMemory = false; }

    Editor& editor() { return m_editor; }
    const Editor& editor() const { return m_editor; }
    bool isLoading() const { return m_loading != nullptr; }
    bool isModified() const;
    QString title() const;
    /// The project, else the model. Empty for an example.
    QString file() const;
    /// That of the file that was opened last.
    QString folder() const;
    static QStringList recentFiles();

signals:
    /// Loading has begun or ended, or the title may have changed.
    void changed();
    void opened();
    void recentFilesChanged();
    void modelOpened(const gs::Example* example);
    /// A Python file has been asked for, or with no name a new script.
    void scriptRequested(const QString& file);
    void noticed(const gs::Notice& notice);

private:
    void stopLoading();
    void addRecentFile(const QString& file);
    void askBeforeOpening(const Document& document);
    void adopt(const Document& document);
    void adoptEdited(ModelPtr model, const std::function<void(Project&)>& edit);
    bool isProjectModified() const;
    void greet(const Document& document);
    Project currentProject() const;
    bool write(const std::filesystem::path& file);

    DebugSession& m_session;
    Focus& m_focus;
    QWidget& m_window;
    Editor m_editor;
    QFutureWatcher<Document>* m_loading = nullptr;
    std::filesystem::path m_projectFile;
    std::optional<Project> m_saved; ///< Without its view. Taken once the debugger has tidied the names.
    bool m_usesMemory = true;
    bool m_isReloading = false;
    bool m_isExample = false;
    QFileSystemWatcher m_watcher;
    QTimer m_rememberSoon;
    QFutureWatcher<QString> m_remembering;
};

} // namespace gs
