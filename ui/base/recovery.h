#pragma once

#include <QLockFile>
#include <QThreadPool>

#include <filesystem>

namespace gs {

/// Keeps a copy of unsaved work in the user's data folder, where it is found again after a crash.
/// A lock tells which copies are still in use. Writing is done in order, on another thread.
class Recovery : public QObject {
    Q_OBJECT

public:
    enum class Kind { Graph, Script };
    using Writer = std::function<void(const std::filesystem::path& copy)>;

    explicit Recovery(Kind kind);
    ~Recovery() override { m_writer.waitForDone(); }

    /// `origin` is the file that the work belongs to, or just a name.
    void keep(const std::filesystem::path& origin, Writer write);
    /// The work has been saved or given up.
    void forget();
    /// Makes an abandoned copy this one's own.
    void takeOver(const QString& copy);

    /// The newest copy whose program has ended, or an empty name.
    static QString findAbandoned(Kind kind);
    static std::filesystem::path originOf(const QString& copy);
    static void remove(const QString& copy);

signals:
    void failed(const QString& message);

private:
    bool lock();

    QString m_copy;
    QLockFile m_lock; ///< The writer's, since taking it waits for the disk.
    bool m_isUsed = false;
    std::atomic<int> m_latest = 0; ///< Copies before this one need not be written any more.
    QThreadPool m_writer;
};

} // namespace gs
