#include "ui/editor/editor.h"

#include "engine/build/editing/edits.h"
#include "engine/build/editing/surgery.h"
#include "ui/base/dialogs.h"
#include "ui/base/disposal.h"
#include "ui/editor/settings.h"
#include "ui/session/text.h"

namespace gs {
namespace {

constexpr const char* untitled = "Untitled.pbtxt";

/// With the checkpoint and signatures of the model that it was made from, if that can still be opened.
ModelFile readAbandoned(const QString& copy)
{
    ModelFile file = openModelFile(toPath(copy));
    file.path = Recovery::originOf(copy);
    try {
        ModelFile original = file.path.is_absolute() ? openModelFile(file.path) : file;
        original.graph = file.graph;
        return original;
    } catch (const Error&) {
        return file;
    }
}

} // namespace

Editor::Editor(DebugSession& session, Focus& focus, QWidget& window)
    : QObject(&window)
    , m_session(session)
    , m_focus(focus)
    , m_window(window)
    , m_job(this, [this](const QString& message) {
        emit noticed({Notice::Kind::Error, message});
    })
{
    connect(&m_job, &LatestJob::ended, this, [this] {
        emit changed();
        next();
    });
    connect(&m_recovery, &Recovery::failed, this, [this](const QString& text) {
        emit noticed({Notice::Kind::Warning, text});
    });
    connect(&session, &DebugSession::opened, this, [this] {
        if (m_session.model() == m_shown)
            return;
        m_waiting.clear();
        m_job.cancel();
        if (isModified() && !m_isDiscarded)
            offerBack(draftAt(m_position));
        reset(m_session.model());
        setEditing(false);
    });
}

void Editor::offerBack(const std::function<build::Draft()>& read)
{
    const auto restore = [this, read] { whenSaved([this, read] { begin(read, true, [this] { keepCopy(); }); }); };
    QTimer::singleShot(0, this, [this, restore] {
        emit noticed({Notice::Kind::Warning,
                      "This has replaced an edited graph that was not saved.",
                      {{"Bring It Back", restore}}});
    });
}

void Editor::keepCopy()
{
    m_recovery.keep(m_shown->file().path,
                    [model = m_shown](const auto& copy) { build::saveGraph(model->graph(), copy); });
}

void Editor::reset(ModelPtr opened)
{
    m_shown = m_opened = std::move(opened);
    m_steps = {{}};
    m_position = m_savedPosition = 0;
    m_isDiscarded = false;
    m_savedTo.clear();
    m_feeds.clear();
    m_problems.clear();
    m_recovery.forget();
}

void Editor::setEditing(bool isEditing)
{
    m_isEditing = isEditing && m_shown;
    if (m_isEditing) {
        enqueue([this] {
            return [this, model = m_shown]() -> LatestJob::Finish {
                return [this, problems = build::findProblems(*model)] { m_problems = problems; };
            };
        });
    }
    emit changed();
}

void Editor::enqueue(std::function<Job()> prepare)
{
    m_waiting.push_back(std::move(prepare));
    next();
}

void Editor::next()
{
    if (m_waiting.empty() || !m_job.isIdle())
        return;
    const Job job = m_waiting.front()();
    m_waiting.pop_front();
    m_job.start(job);
}

std::function<build::Draft()> Editor::draftAt(int position) const
{
    return [draft = m_steps[position].draft, opened = m_opened] {
        require(draft || opened, "no graph is open");
        return draft ? *draft : build::Draft(opened->file());
    };
}

Editor::Revision Editor::revisionOf(build::Draft draft, const std::filesystem::path& file)
{
    if (!file.empty())
        draft.file().path = file;
    const ModelPtr model = disposable(draft.model());
    model->summary();
    draft.forgetModel();
    return {disposable(std::make_shared<const build::Draft>(std::move(draft))), model, build::findProblems(*model)};
}

void Editor::show(const Revision& revision, const EditOutcome& outcome)
{
    const ModelPtr before = std::exchange(m_shown, revision.model);
    m_made = m_shown;
    m_isDiscarded = false;
    m_problems = revision.problems;
    emit edited(m_shown, [&](Project& project) {
        project.model = m_savedTo.empty() ? project.model : m_savedTo;
        carrySettings(project, *before, *m_shown, outcome.renames, m_feeds);
    });
    if (const int index = m_shown->graph().body().find(outcome.selected); index >= 0)
        m_focus.select(m_shown->graph().root().node(index));
    isModified() ? keepCopy() : m_recovery.forget();
}

void Editor::apply(const QString& label, Change change)
{
    enqueue([=, this] {
        return [=, this, read = draftAt(m_position), file = m_savedTo]() -> LatestJob::Finish {
            build::Draft draft = read();
            const EditOutcome outcome = change(draft);
            return [=, this, revision = revisionOf(std::move(draft), file)] {
                m_savedPosition = m_savedPosition > m_position ? -1 : m_savedPosition;
                m_steps.resize(++m_position);
                m_steps.push_back({revision.draft, label, outcome.renames});
                show(revision, outcome);
            };
        };
    });
}

void Editor::ask(Question question)
{
    enqueue([=, this] {
        return [question, read = draftAt(m_position)] {
            build::Draft draft = read();
            return question(draft);
        };
    });
}

QString Editor::labelOf(int direction) const
{
    const int step = direction < 0 ? m_position : m_position + 1;
    return step < std::ssize(m_steps) ? m_steps[step].label : QString();
}

void Editor::travel(int direction)
{
    enqueue([=, this]() -> Job {
        if (labelOf(direction).isEmpty())
            return [] { return [] {}; };
        EditOutcome outcome;
        for (const auto& [from, to] : m_steps[std::max(m_position, m_position + direction)].renames)
            outcome.renames[direction < 0 ? to : from] = direction < 0 ? from : to;
        return [=, this, read = draftAt(m_position + direction), file = m_savedTo]() -> LatestJob::Finish {
            return [=, this, revision = revisionOf(read(), file)] {
                m_position += direction;
                show(revision, outcome);
            };
        };
    });
}

void Editor::begin(std::function<build::Draft()> read, bool isUnsaved, std::function<void()> onShown)
{
    enqueue([=, this] {
        return [=, this]() -> LatestJob::Finish {
            return [=, this, revision = revisionOf(read(), {})] {
                reset(revision.model);
                m_made = m_shown;
                m_savedPosition = isUnsaved ? -1 : 0;
                emit edited(m_shown, {});
                setEditing(true);
                onShown();
            };
        };
    });
}

void Editor::startEmpty()
{
    const auto empty = [] {
        build::Draft draft;
        draft.file().path = untitled;
        return draft;
    };
    begin(empty, false, [this] {
        emit noticed({Notice::Kind::Tip,
                      "Type an op's name, such as \"x = Placeholder\" or \"Mul x, 2\". "
                      "Drag from the dot under a node to another node to wire them."});
    });
}

void Editor::restore(const QString& abandoned)
{
    begin([abandoned] { return build::Draft(readAbandoned(abandoned)); }, true,
          [this, abandoned] { m_recovery.takeOver(abandoned); });
}

void Editor::save(std::function<void()> goOn)
{
    m_savedTo.empty() ? saveAs(std::move(goOn)) : write(m_savedTo, goOn);
}

void Editor::saveAs(std::function<void()> goOn)
{
    // A new name is offered, so that the original is replaced only when the user picks it and agrees.
    const QFileInfo opened(m_shown->file().path.empty() ? untitled : pathText(m_shown->file().path));
    const QString fresh = opened.dir().filePath(opened.completeBaseName() + "_edited.pb");
    const QString start = opened.isAbsolute() && m_savedTo.empty() ? fresh : opened.absoluteFilePath();
    askForFile(&m_window, "Save Graph", QFileDialog::AcceptSave, start, "Graphs (*.pb *.pbtxt)",
               [this, goOn](const QString& file) { write(toPath(file), goOn); });
}

void Editor::write(const std::filesystem::path& file, const std::function<void()>& goOn)
{
    ask([=, this](build::Draft& draft) -> LatestJob::Finish {
        const Revision revision = revisionOf(draft, file);
        build::saveGraph(revision.model->graph(), file);
        return [=, this, caveats = build::savingCaveats(*revision.model)] {
            m_savedTo = file;
            m_savedPosition = m_position;
            show(revision, {});
            emit noticed({caveats.empty() ? Notice::Kind::Tip : Notice::Kind::Warning,
                          qt(fmt::format("Saved {}. {}", file.string(), fmt::join(caveats, " "))).trimmed()});
            if (goOn)
                goOn();
        };
    });
}

void Editor::whenSaved(const std::function<void()>& goOn)
{
    if (!isModified())
        return goOn();
    askToSave(
        m_window, "the edited graph", [this, goOn] { save(goOn); },
        [this, goOn] {
            m_isDiscarded = true;
            m_recovery.forget();
            goOn();
        });
}

} // namespace gs
