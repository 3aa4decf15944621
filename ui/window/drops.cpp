#include "ui/window/drops.h"

#include "ui/panels/forms.h"
#include "ui/session/text.h"
#include "ui/window/documents.h"

namespace gs {

void feedFile(const QString& file, NodeRef node, DebugSession& session, Focus& focus)
{
    const auto& inputs = session.snapshot()->setup->inputs;
    if (!node && file.endsWith(".npz", Qt::CaseInsensitive)) {
        session.changeOptions([path = toPath(file)](RunOptions& options) {
            options.feeds.clear();
            options.feedFiles = {path};
        });
    } else if (node || !inputs.empty()) {
        askForFeed(&focus.view(), session, node ? TensorRef{node, 0} : inputs.front().tensor, file);
    } else {
        emit focus.view().message("Nothing needs feeding. To feed a tensor anyway, select its node and press F2.");
    }
}

void nameClassesFrom(const QString& file, Focus& focus)
{
    focus.setLabelsFile(file);
    emit focus.view().message("The classes are now named by " + QFileInfo(file).fileName());
}

void takeDroppedFile(const QString& file, NodeRef node, DebugSession& session, Documents& documents, Focus& focus)
{
    static const QStringList dataSuffixes = {"npy", "csv", "tsv", "png",      "jpg",      "jpeg",
                                             "bmp", "gif", "wav", "tfrecord", "tfrecords"};
    static const QStringList modelSuffixes = {"pb", "pbtxt", "meta", "index", "graphstep"};
    const QFileInfo info(file);
    const QString suffix = info.suffix().toLower();
    if (!session.model() || info.isDir() || modelSuffixes.contains(suffix))
        return documents.openFile(file);

    const auto& inputs = session.snapshot()->setup->inputs;
    const bool isOnInput = node && std::ranges::count(inputs, TensorRef{node, 0}, &RunSetup::Input::tensor) > 0;
    const bool isData = dataSuffixes.contains(suffix);
    if (isOnInput || (isData && node && node->outputCount() > 0 && !hasValuePerIteration({node, 0})))
        feedFile(file, node, session, focus);
    else if (isData || suffix == "npz")
        feedFile(file, {}, session, focus);
    else if (suffix == "txt" && !info.fileName().contains("graph"))
        nameClassesFrom(file, focus);
    else
        documents.openFile(file);
}

} // namespace gs
