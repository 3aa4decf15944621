#include "ui/session/document.h"

#include "engine/graph/cancellation.h"
#include "engine/io/files.h"
#include "ui/base/disposal.h"
#include "ui/base/latest_job.h"
#include "ui/session/examples.h"
#include "ui/session/text.h"

#include <QtConcurrentRun>

namespace gs {
namespace {

std::filesystem::path dataFile(const QString& folder, const std::string& key)
{
    const QByteArray name = QCryptographicHash::hash(QByteArrayView(key), QCryptographicHash::Sha1).toHex();
    return toPath(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + '/' + folder + '/' + name);
}

std::filesystem::path memoryFile(const std::filesystem::path& model)
{
    return dataFile("models", model) += ".graphstep";
}

/// It exists once the user has let that project read that file.
std::filesystem::path consentFile(const std::filesystem::path& project, const std::filesystem::path& file)
{
    return dataFile("allowed", std::filesystem::canonical(project).string() + '\0' + file.string());
}

/// One thread, so that the last settings are written last. The program waits for it before it ends.
QThreadPool& memoryWriter()
{
    static const auto pool = [] {
        auto made = std::make_unique<QThreadPool>();
        made->setMaxThreadCount(1);
        return made;
    }();
    return *pool;
}

std::optional<Project> recall(const std::filesystem::path& model)
{
    memoryWriter().waitForDone();

    try {
        return readProject(memoryFile(model));
    } catch (const Error&) {
        return {}; // Never opened before, or remembered by another version.
    }
}

bool hasConsent(const std::filesystem::path& project, const std::set<std::filesystem::path>& files)
{
    memoryWriter().waitForDone();
    return std::ranges::all_of(files, [&](const auto& file) { return exists(consentFile(project, file)); });
}

/// Goes back to the tag set, log run or checkpoint of the last time, if that is still there.
void reopenAsRemembered(Document& document, Project& remembered)
{
    try {
        if (remembered.open != OpenOptions{})
            document.model = openModel(remembered.model, remembered.open);
    } catch (const Error&) {
        remembered.open = {};
    }
}

Project settingsFor(const OpenRequest& request, Document& document, const std::filesystem::path& file)
{
    std::optional<Project> remembered = request.usesMemory && !request.example ? recall(file) : std::nullopt;
    if (request.settings) {
        Project project = remembered.value_or(Project{});
        project.open = request.settings->open;
        project.run = request.settings->run;
        return project;
    }
    if (remembered) {
        reopenAsRemembered(document, *remembered);
        return *remembered;
    }
    Project project{.run = request.example ? request.example->run : RunOptions{}};
    project.run.folder = request.example ? file.parent_path() : std::filesystem::path();
    return project;
}

Document open(const OpenRequest& request)
{
    Document document{.example = request.example};
    std::filesystem::path file = request.example ? unpackExample(*request.example) : request.file;
    std::optional<Project> settings = request.settings;
    if (isProjectFile(file)) {
        const bool isAllowed = request.outsideFiles == OutsideFiles::Read;
        if (!settings)
            settings = readProject(file);
        const auto outside = isAllowed ? std::set<std::filesystem::path>() : filesOutside(readProject(file), file);
        if (request.outsideFiles == OutsideFiles::Skip)
            settings = withoutFiles(*settings, outside); // It is not the project's file now, so saving spares that.
        else if (hasConsent(file, outside))
            document.projectFile = std::filesystem::absolute(file);
        else
            return {.outsideFiles = outside, .request = request};
        file = settings->model;
    }
    document.model = openModel(file, settings ? settings->open : OpenOptions{});
    // The other runs of a log are found from its folder, not from the file that holds this one.
    file = document.model->file().logRuns.size() > 1 ? std::filesystem::absolute(file) : document.model->file().path;

    const bool isComplete = settings && !request.isPartial;
    Project& project = document.project = isComplete ? *settings : settingsFor(request, document, file);
    project.model = file;
    if (project.run.folder.empty())
        project.run.folder = toPath(QDir::currentPath()); // Empty if it has been removed.
    const Summary& summary = document.model->summary();
    document.model->shapes();
    document.model = disposable(document.model);
    if (!isComplete && project.run.inits.empty())
        std::ranges::transform(summary.initializers, std::back_inserter(project.run.inits), &NodeRef::path);
    return document;
}

} // namespace

bool isScriptFile(const std::filesystem::path& file)
{
    return file.extension() == ".py";
}

QFuture<Document> startOpening(OpenRequest request)
{
    return QtConcurrent::run([request = std::move(request)](QPromise<Document>& promise) {
        const CancellableLoad load([&] { return promise.isCanceled(); });
        try {
            Document document;
            const QString failure = failureOf([&] { document = open(request); });
            promise.addResult(failure.isEmpty() ? document : Document{.failure = failure});
        } catch (const LoadCancelled&) {
            // Nobody waits for it.
        }
    });
}

QFuture<QString> remember(const Project& project)
{
    return QtConcurrent::run(&memoryWriter(), [project, file = memoryFile(project.model)] {
        return failureOf([&] {
            std::filesystem::create_directories(file.parent_path());
            writeProject(file, project);
        });
    });
}

void rememberConsent(const std::filesystem::path& projectFile, const std::set<std::filesystem::path>& files)
{
    memoryWriter().start([projectFile, files] {
        // After a failure, the question is only asked again.
        failureOf([&] {
            for (const std::filesystem::path& file : files) {
                const std::filesystem::path note = consentFile(projectFile, file);
                std::filesystem::create_directories(note.parent_path());
                writeFileAtomically(note, {});
            }
        });
    });
}

} // namespace gs
