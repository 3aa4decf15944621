#include "ui/base/recovery.h"

#include "engine/io/files.h"
#include "ui/base/latest_job.h"
#include "ui/base/words.h"

namespace gs {
namespace {

QDir recoveryFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/unsaved";
}

QString suffixOf(Recovery::Kind kind)
{
    return kind == Recovery::Kind::Graph ? ".pb" : ".py";
}

} // namespace

Recovery::Recovery(Kind kind)
    : m_copy(recoveryFolder().filePath(QUuid::createUuid().toString(QUuid::Id128) + suffixOf(kind)))
    , m_lock(m_copy + ".lock")
{
    m_writer.setMaxThreadCount(1);
}

bool Recovery::lock()
{
    if (m_lock.isLocked() || (recoveryFolder().mkpath(".") && m_lock.tryLock()))
        return true;
    emit failed("Unsaved work would not survive a crash: cannot write in " + recoveryFolder().path());
    return false;
}

void Recovery::keep(const std::filesystem::path& origin, Writer write)
{
    m_isUsed = true;
    m_writer.start([this, origin, write = std::move(write), copy = m_copy, number = ++m_latest] {
        if (number != m_latest || !lock())
            return;
        const QString failure = failureOf([&] {
            writeFileAtomically(toPath(copy + ".origin"), origin.native());
            write(toPath(copy));
        });
        if (!failure.isEmpty())
            emit failed("Unsaved work would not survive a crash: " + failure);
    });
}

void Recovery::forget()
{
    ++m_latest;
    if (m_isUsed)
        m_writer.start([copy = m_copy] { remove(copy); });
}

void Recovery::takeOver(const QString& copy)
{
    m_isUsed = true;
    m_writer.start([this, copy, own = m_copy] {
        if (!lock())
            return;
        remove(own);
        QFile::copy(copy + ".origin", own + ".origin");
        if (QFile::rename(copy, own))
            remove(copy);
    });
}

QString Recovery::findAbandoned(Kind kind)
{
    for (const QFileInfo& copy : recoveryFolder().entryInfoList({'*' + suffixOf(kind)}, QDir::Files, QDir::Time)) {
        QLockFile lock(copy.filePath() + ".lock");
        lock.setStaleLockTime(0); // Only the end of its process frees it.
        if (lock.tryLock())
            return copy.filePath();
    }
    return {};
}

std::filesystem::path Recovery::originOf(const QString& copy)
{
    return readFile(toPath(copy + ".origin"));
}

void Recovery::remove(const QString& copy)
{
    QFile::remove(copy);
    QFile::remove(copy + ".origin");
}

} // namespace gs
