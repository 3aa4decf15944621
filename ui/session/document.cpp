#include "ui/session/document.h"

#include "ui/session/examples.h"
#include "ui/session/text.h"

#include <QtConcurrentRun>

namespace gs {
namespace {

std::filesystem::path memoryFile(const std::filesystem::path& model)
{
    const QByteArray key = QCryptographicHash::hash(model.c_str(), QCryptographicHash::Sha1).toHex();
    return toPath(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/models/" + key + ".graphstep");
}

std::optional<Project> recall(const std::filesystem::path& model)
{
    try {
        return readProject(memoryFile(model));
    } catch (const Error&) {
        return {}; // Never opened before, or remembered by another version.
    }
}

Document open(const OpenRequest& request)
{
    Document document{.example = request.example};
    std::filesystem::path file = request.example ? unpackExample(*request.example) : request.file;
    std::optional<Project> settings = request.settings;
    if (isProjectFile(file)) {
        document.projectFile = std::filesystem::absolute(file);
        if (!settings)
            settings = readProject(file);
        file = settings->model;
    }
    document.model = openModel(file, settings ? settings->open : OpenOptions{});
    // The other runs of a log are found from its folder, not from the file that holds this one.
    file = document.model->file().logRuns.size() > 1 ? std::filesystem::absolute(file) : document.model->file().path;
    if (!settings && request.usesMemory && !request.example)
        settings = recall(file);

    Project& project = document.project = settings.value_or(Project{});
    project.model = file;
    project.open = request.settings || !document.projectFile.empty() ? project.open : OpenOptions{};
    if (request.example && !settings)
        project.run = request.example->run;
    if (project.run.folder.empty())
        project.run.folder = request.example && !settings ? file.parent_path() : std::filesystem::current_path();
    const Summary& summary = document.model->summary();
    document.model->shapes();
    if (project.run.inits.empty() && (!settings || request.addsInitializers))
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
    return QtConcurrent::run([request = std::move(request)] {
        try {
            return open(request);
        } catch (const std::exception& error) {
            return Document{.failure = qt(error.what())};
        }
    });
}

void remember(const Project& project)
{
    const std::filesystem::path file = memoryFile(project.model);
    std::filesystem::create_directories(file.parent_path());
    writeProject(file, project);
}

} // namespace gs
