#include "ui/window/documents.h"

#include "ui/base/dialogs.h"
#include "ui/base/latest_job.h"
#include "ui/session/examples.h"
#include "ui/session/text.h"
#include "ui/window/outside_files.h"

namespace gs {
namespace {

constexpr const char* recentKey = "recentFiles";

/// Held while the list is read or changed, but not while it goes to the disk.
std::mutex recentTurn;

} // namespace

Documents::Documents(DebugSession& session, Focus& focus, QWidget& window)
    : m_session(session)
    , m_focus(focus)
    , m_window(window)
    , m_editor(session, focus, window)
{
    connect(&m_editor, &Editor::edited, this, &Documents::adoptEdited);
    connect(&m_editor, &Editor::changed, this, &Documents::changed);
    connect(&m_editor, &Editor::noticed, this, &Documents::noticed);
    m_rememberSoon.setSingleShot(true);
    m_rememberSoon.setInterval(std::chrono::seconds(5));
    connect(&m_rememberSoon, &QTimer::timeout, this, &Documents::rememberSettings);
    connect(&m_remembering, &QFutureWatcherBase::finished, this, [this] {
        if (const QString failure = m_remembering.result(); !failure.isEmpty() && std::exchange(m_usesMemory, false))
            emit noticed({Notice::Kind::Warning, "Feeds and breakpoints cannot be remembered: " + failure});
    });
    connect(&session, &DebugSession::changed, this, [this] {
        if (!m_saved && m_session.isPrepared())
            m_saved = m_session.project();
        m_rememberSoon.start();
        emit changed();
    });
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, [this] {
        emit noticed({Notice::Kind::Warning,
                      "The model has changed on disk. Reloading keeps the feeds, breakpoints and view.",
                      {{"Reload", [this] { reload(); }}}});
    });
}

QStringList Documents::recentFiles()
{
    const QSettings settings;
    const std::scoped_lock lock(recentTurn);
    return settings.value(recentKey).toStringList();
}

/// On another thread, because QSettings waits for the disk. It reports no failures.
void Documents::addRecentFile(const QString& file)
{
    LatestJob::startOwn(
        m_window, [](const QString&) {},
        [this, file] {
            constexpr int mostFiles = 8;
            QSettings settings;
            const std::scoped_lock lock(recentTurn);
            QStringList files = settings.value(recentKey).toStringList();
            files.removeAll(file);
            files.prepend(file);
            settings.setValue(recentKey, files.mid(0, mostFiles));
            return [this] { emit recentFilesChanged(); };
        });
}

void Documents::openFile(const QString& file)
{
    if (isScriptFile(toPath(file)))
        emit scriptRequested(file);
    else
        open({.file = toPath(file), .usesMemory = m_usesMemory});
}

void Documents::open(const OpenRequest& request)
{
    whenSaved([this, request] { open(startOpening(request)); });
}

void Documents::open(QFuture<Document> opening)
{
    stopLoading();
    m_isReloading = false;
    m_loading = new QFutureWatcher<Document>(this);
    connect(m_loading, &QFutureWatcherBase::finished, this, [this] {
        const Document document = m_loading->result();
        std::exchange(m_loading, nullptr)->deleteLater();
        if (!document.outsideFiles.empty())
            return askBeforeOpening(document);
        if (document.model)
            adopt(document);
        else
            emit noticed({Notice::Kind::Error, document.failure});
        if (document.model)
            emit modelOpened(document.example);
        emit changed();
        emit opened();
    });
    m_loading->setFuture(opening);
    emit changed();
}

void Documents::askBeforeOpening(const Document& document)
{
    askAboutOutsideFiles(m_window, document, [this, document](OutsideFiles answer) {
        OpenRequest request = document.request;
        if (answer == OutsideFiles::Read)
            rememberConsent(request.file, document.outsideFiles);
        request.outsideFiles = answer;
        if (answer != OutsideFiles::Ask)
            open(startOpening(request));
    });
    emit changed();
}

void Documents::reload(const std::string& checkpoint)
{
    m_editor.whenSaved([this, checkpoint] {
        Project project = currentProject();
        if (!checkpoint.empty())
            project.open.checkpoint = checkpoint;
        open(startOpening({.file = m_projectFile.empty() ? project.model : m_projectFile,
                           .settings = project,
                           .outsideFiles = OutsideFiles::Read}));
        m_isReloading = true;
    });
}

void Documents::openPart(const OpenOptions& part)
{
    open(
        {.file = m_session.project().model, .settings = Project{.open = part}, .isPartial = true, .usesMemory = false});
}

void Documents::stopLoading()
{
    if (m_loading)
        m_loading->cancel();
    delete std::exchange(m_loading, nullptr);
}

void Documents::cancel()
{
    stopLoading();
    emit changed();
}

void Documents::close(const std::function<void()>& goOn)
{
    whenSaved([this, goOn] {
        cancel();
        adopt({});
        goOn();
        emit changed();
    });
}

void Documents::adopt(const Document& document)
{
    const QJsonObject view = QJsonDocument::fromJson(QByteArray::fromStdString(document.project.view)).object();
    const QJsonObject picture = view["picture"].toObject();
    const std::filesystem::path labels = document.example && !document.example->labels.isEmpty()
        ? document.project.model.parent_path() / toPath(document.example->labels)
        : document.project.labels;
    const ModelPtr before = m_session.model(); // The picture and the panels let go of its nodes below.
    m_projectFile = document.projectFile;
    if (!m_isReloading) {
        m_saved.reset();
        m_isExample = document.example != nullptr;
    }
    m_focus.clear();
    m_focus.setLabelsFile(pathText(labels));
    m_focus.view().setModel(document.model, picture.isEmpty() ? QString() : QJsonDocument(picture).toJson());
    m_session.open(document.model, document.project);
    if (!m_watcher.files().isEmpty())
        m_watcher.removePaths(m_watcher.files());
    if (document.model && !m_editor.shows(document.model))
        m_watcher.addPath(pathText(document.model->file().path));
    if (document.model && !document.example && !m_editor.shows(document.model) && !m_isReloading && m_usesMemory)
        addRecentFile(pathText(m_projectFile.empty() ? document.project.model : m_projectFile));
    greet(document);
}

void Documents::adoptEdited(ModelPtr model, const std::function<void(Project&)>& edit)
{
    Document document{.model = std::move(model)};
    if (edit) {
        document.project = currentProject();
        document.projectFile = m_projectFile;
        edit(document.project);
    } else {
        document.project.model = document.model->file().path;
        document.project.run.folder = toPath(QDir::currentPath());
    }
    cancel();
    m_isReloading = bool(edit);
    adopt(document);
    emit changed();
}

void Documents::greet(const Document& document)
{
    if (document.model && !document.model->file().warnings.empty())
        emit noticed({Notice::Kind::Warning, qt(fmt::format("{}", fmt::join(document.model->file().warnings, "\n")))});
    else
        emit noticed({Notice::Kind::Tip, document.example ? document.example->tip : QString()});
}

Project Documents::currentProject() const
{
    Project project = m_session.project();
    const QJsonObject view{{"picture", QJsonDocument::fromJson(m_focus.view().saveState().toUtf8()).object()}};
    project.labels = toPath(m_focus.labelsFile());
    project.view = QJsonDocument(view).toJson().toStdString();
    return project;
}

void Documents::rememberSettings()
{
    if (m_session.project().model.empty())
        return; // A script's graph has no file to be known by.
    if (!m_usesMemory || !m_session.model() || !m_projectFile.empty() || m_editor.shows(m_session.model()))
        return;
    m_remembering.setFuture(remember(currentProject()));
}

bool Documents::isModified() const
{
    return m_editor.isModified() || isProjectModified();
}

bool Documents::isProjectModified() const
{
    return !m_projectFile.empty() && m_saved && m_session.isPrepared() && *m_saved != m_session.project();
}

void Documents::whenSaved(const std::function<void()>& goOn)
{
    rememberSettings();
    m_editor.whenSaved([this, goOn] {
        const auto saveFirst = [this, goOn] {
            if (write(m_projectFile))
                goOn();
        };
        isProjectModified() ? askToSave(m_window, title(), saveFirst, goOn) : goOn();
    });
}

void Documents::save()
{
    if (m_editor.isModified())
        return m_editor.save();
    m_projectFile.empty() ? saveAs() : void(write(m_projectFile));
}

void Documents::saveAs()
{
    askForFile(&m_window, "Save Project", QFileDialog::AcceptSave, QFileInfo(title()).completeBaseName() + ".graphstep",
               "GraphStep projects (*.graphstep)", [this](const QString& file) { write(toPath(file)); });
}

bool Documents::write(const std::filesystem::path& file)
{
    try {
        const Project project = currentProject();
        writeProject(file, project);
        rememberConsent(file, filesOutside(project, file));
    } catch (const std::exception& error) {
        emit noticed({Notice::Kind::Error, qt(error.what())});
        return false;
    }
    m_projectFile = std::filesystem::absolute(file);
    m_saved = m_session.project();
    addRecentFile(pathText(m_projectFile));
    emit m_focus.view().message("Saved " + pathText(m_projectFile));
    emit changed();
    return true;
}

QString Documents::title() const
{
    return m_session.model() ? modelTitle(m_projectFile.empty() ? m_session.model()->file().path : m_projectFile)
                             : QString();
}

QString Documents::file() const
{
    if (!m_session.model() || m_isExample)
        return {};
    const std::filesystem::path& model = m_session.model()->file().path;
    // A SavedModel goes by its folder, and what is made from it does not belong in there.
    return pathText(!m_projectFile.empty()              ? m_projectFile
                        : model.stem() == "saved_model" ? model.parent_path()
                                                        : model);
}

QString Documents::folder() const
{
    const QStringList recent = recentFiles();
    return recent.isEmpty() ? QDir::currentPath() : QFileInfo(recent.front()).absolutePath();
}

} // namespace gs
