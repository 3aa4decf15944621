#include "ui/editor/recovery.h"

#include "engine/build/editing/surgery.h"
#include "engine/io/files.h"
#include "ui/session/text.h"

namespace gs {
namespace {

QDir recoveryFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/unsaved-graphs";
}

} // namespace

GraphRecovery::GraphRecovery()
    : m_copy(recoveryFolder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".pb"))
    , m_lock(m_copy + ".lock")
{
    m_writer.setMaxThreadCount(1);
}

bool GraphRecovery::lock()
{
    return m_lock.isLocked() || (recoveryFolder().mkpath(".") && m_lock.tryLock());
}

void GraphRecovery::keep(ModelPtr model)
{
    if (!lock())
        return qWarning("Unsaved edits cannot be kept in %s", qPrintable(recoveryFolder().path()));
    m_writer.start([this, model = std::move(model), copy = m_copy, number = ++m_latest] {
        if (number != m_latest)
            return;
        try {
            writeFileAtomically(toPath(copy + ".origin"), model->file().path.native());
            build::saveGraph(model->graph(), toPath(copy));
        } catch (const Error& error) {
            qWarning("Unsaved edits cannot be kept: %s", error.what());
        }
    });
}

void GraphRecovery::forget()
{
    if (m_lock.isLocked())
        m_writer.start([copy = m_copy] { remove(copy); });
}

void GraphRecovery::takeOver(const QString& copy)
{
    if (!lock())
        return;
    m_writer.start([copy, own = m_copy] {
        remove(own);
        QFile::rename(copy + ".origin", own + ".origin");
        QFile::rename(copy, own);
    });
}

QString GraphRecovery::findAbandoned()
{
    for (const QFileInfo& copy : recoveryFolder().entryInfoList({"*.pb"}, QDir::Files, QDir::Time)) {
        QLockFile lock(copy.filePath() + ".lock");
        lock.setStaleLockTime(0);
        if (lock.tryLock())
            return copy.filePath();
    }
    return {};
}

ModelFile GraphRecovery::read(const QString& copy)
{
    ModelFile file = openModelFile(toPath(copy));
    file.path = readFile(toPath(copy + ".origin"));
    try {
        ModelFile original = file.path.is_absolute() ? openModelFile(file.path) : file;
        original.graph = file.graph;
        return original;
    } catch (const Error&) {
        return file;
    }
}

void GraphRecovery::remove(const QString& copy)
{
    QFile::remove(copy);
    QFile::remove(copy + ".origin");
}

} // namespace gs
