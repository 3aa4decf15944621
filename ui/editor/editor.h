#pragma once

#include "engine/build/editing/draft.h"
#include "ui/base/latest_job.h"
#include "ui/base/recovery.h"
#include "ui/panels/focus.h"
#include "ui/panels/parts/notice_bar.h"
#include "ui/session/debug_session.h"

namespace gs {

/// What an edit leaves for the window to follow.
struct EditOutcome {
    std::string selected; ///< A node.
    build::Renames renames;
};

/// The edits of the open graph, with their undo. They are made in order on another thread, and each gives a new model.
class Editor : public QObject {
    Q_OBJECT

public:
    using Change = std::function<EditOutcome(build::Draft&)>;
    using Question = std::function<LatestJob::Finish(build::Draft&)>;
    using Problems = std::map<int, std::string>;

    Editor(DebugSession& session, Focus& focus, QWidget& window);

    DebugSession& session() const { return m_session; }
    Focus& focus() const { return m_focus; }
    QWidget& window() const { return m_window; }

    /// Editing mode shows ports, problems and the bar.
    bool isEditing() const { return m_isEditing; }
    void setEditing(bool isEditing);
    /// By top-level index, in the session's model. Known only in editing mode.
    const Problems& problems() const { return m_problems; }

    /// A refusal is shown as a notice, and changes nothing.
    void apply(const QString& label, Change change);
    /// Works on a copy of the graph, once the edits before it are done.
    void ask(Question question);
    /// -1 undoes, and 1 redoes.
    void travel(int direction);
    /// The edit that travel() would undo or redo; empty if there is none.
    QString labelOf(int direction) const;

    /// These two drop the open graph without asking.
    void startEmpty();
    void restore(const QString& abandoned);

    /// The model is one that the editor made, and not a file as it was opened.
    bool shows(const ModelPtr& model) const { return model && model == m_made.lock(); }
    bool isModified() const { return m_position != m_savedPosition; }
    /// The first time, and for saveAs(), the user chooses the file. `goOn` follows success.
    void save(std::function<void()> goOn = {});
    void saveAs(std::function<void()> goOn = {});
    /// Goes on once the user has said what is to become of unsaved edits.
    void whenSaved(const std::function<void()>& goOn);

signals:
    /// The window is to show this model in place of the open one, with the settings kept if `edit` is given.
    void edited(gs::ModelPtr model, const std::function<void(gs::Project&)>& edit);
    void changed();
    void noticed(const gs::Notice& notice);

private:
    using DraftPtr = std::shared_ptr<const build::Draft>;
    using Job = LatestJob::Work;

    struct Step {
        DraftPtr draft; ///< Null for the model as it was opened.
        QString label;
        build::Renames renames;
    };
    struct Revision {
        DraftPtr draft;
        ModelPtr model;
        Problems problems;
    };

    static Revision revisionOf(build::Draft draft, const std::filesystem::path& file);
    std::function<build::Draft()> draftAt(int position) const;
    /// `prepare` runs on this thread when its turn comes, and gives the work for the other.
    void enqueue(std::function<Job()> prepare);
    void next();
    /// For edits that something has replaced without asking, as a script's run does.
    void offerBack(const std::function<build::Draft()>& read);
    void keepCopy();
    void reset(ModelPtr opened);
    void begin(std::function<build::Draft()> read, bool isUnsaved, std::function<void()> onShown);
    void show(const Revision& revision, const EditOutcome& outcome);
    void write(const std::filesystem::path& file, const std::function<void()>& goOn);

    DebugSession& m_session;
    Focus& m_focus;
    QWidget& m_window;
    ModelPtr m_opened;
    ModelPtr m_shown;
    std::weak_ptr<const Model> m_made;
    std::vector<Step> m_steps{1};
    int m_position = 0;
    int m_savedPosition = 0;
    std::filesystem::path m_savedTo;
    std::map<std::string, std::string> m_feeds; ///< All that were ever given, so that an undo brings them back.
    Problems m_problems;
    bool m_isEditing = false;
    bool m_isDiscarded = false;
    std::deque<std::function<Job()>> m_waiting;
    LatestJob m_job;
    Recovery m_recovery{Recovery::Kind::Graph};
};

} // namespace gs
