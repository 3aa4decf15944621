#include "ui/script/recovery.h"

#include "engine/io/files.h"
#include "ui/session/text.h"

namespace gs {
namespace {

QDir draftFolder()
{
    return {QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/unsaved-scripts"};
}

} // namespace

bool Recovery::mayHaveDrafts()
{
    return !draftFolder().entryList({"*.json"}).isEmpty();
}

bool Recovery::claim(const QString& path)
{
    auto lock = std::make_unique<QLockFile>(path + ".lock");
    lock->setStaleLockTime(0); // Only the end of its process frees it.
    if (!lock->tryLock())
        return false;
    m_lock = std::move(lock);
    m_path = path;
    return true;
}

void Recovery::keep(const Draft& draft)
{
    const QDir folder = draftFolder();
    require(m_lock
                || (folder.mkpath(".") && claim(folder.filePath(QUuid::createUuid().toString(QUuid::Id128) + ".json"))),
            "cannot write in {}", folder.path().toStdString());
    writeFileAtomically(toPath(m_path),
                        QJsonDocument(QJsonObject{{"file", draft.file}, {"text", draft.text}}).toJson().toStdString());
}

void Recovery::discard()
{
    if (m_lock)
        QFile::remove(m_path);
    m_lock.reset();
}

std::optional<Recovery::Draft> Recovery::adoptAbandoned()
{
    for (const QFileInfo& entry : draftFolder().entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
        if (QFile file(entry.filePath()); !m_lock && file.open(QIODevice::ReadOnly) && claim(entry.filePath())) {
            const QJsonObject draft = QJsonDocument::fromJson(file.readAll()).object();
            return Draft{draft["file"].toString(), draft["text"].toString()};
        }
    }
    return std::nullopt;
}

} // namespace gs
