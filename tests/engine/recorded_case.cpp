#include "tests/engine/recorded_case.h"

#include "engine/debug/json.h"
#include "engine/io/files.h"
#include "engine/io/npy.h"

#include <QDirIterator>
#include <QTest>

namespace gs {

RecordedCase::RecordedCase(const std::string& folder)
{
    const Json description = Json::parse(readFile(folder + "/case.json"));
    model = openModel(folder + "/" + description["model"].get<std::string>());
    const NamedTensors list = readNpz(folder + "/arrays.npz");
    const std::map<std::string, Tensor> arrays(list.begin(), list.end());
    for (const Json& run : description["runs"]) {
        if (run.contains("error_node"))
            continue;
        RunOptions& options = goodRuns.emplace_back();
        options.inits = run.value("init", std::vector<std::string>{});
        options.signature = run.value("signature", "");
        for (const auto& fetch : run["fetches"].items())
            options.fetches.push_back(fetch.key());
        NamedTensors feeds;
        for (const auto& feed : run["feeds"].items())
            feeds.emplace_back(feed.key(), arrays.at(feed.value()));
        if (!feeds.empty())
            writeNpz(options.feedFiles.emplace_back(scratch.filePath("%1.npz").arg(goodRuns.size()).toStdString()),
                     feeds);
    }
}

std::vector<std::string> caseFolders(const QStringList& groups)
{
    std::vector<std::string> folders;
    for (const QString& group : groups) {
        for (QDirIterator files(group, {"arrays.npz"}, QDir::Files, QDirIterator::Subdirectories); files.hasNext();)
            folders.push_back(files.nextFileInfo().path().toStdString());
    }
    std::ranges::sort(folders);
    return folders;
}

void addCaseRows(const QStringList& groups)
{
    QTest::addColumn<QString>("folder");
    for (const std::string& name : caseFolders(groups)) {
        const QString folder = QString::fromStdString(name);
        QTest::newRow(qPrintable(folder.section('/', -2))) << folder;
    }
}

} // namespace gs
