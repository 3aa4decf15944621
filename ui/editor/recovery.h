#pragma once

#include "engine/analysis/model.h"

#include <QLockFile>
#include <QThreadPool>

namespace gs {

/// Keeps a copy of an unsaved graph on disk, for after a crash. A lock tells which copies are still in use.
class GraphRecovery {
public:
    GraphRecovery();

    /// These two return at once.
    void keep(ModelPtr model);
    void forget();
    /// Makes an abandoned copy this one's own.
    void takeOver(const QString& copy);

    /// The newest copy whose program has ended, or an empty name.
    static QString findAbandoned();
    /// With the checkpoint and signatures of the model that it was made from, if that can still be opened.
    static ModelFile read(const QString& copy);
    static void remove(const QString& copy);

private:
    bool lock();

    QString m_copy;
    QLockFile m_lock;
    std::atomic<int> m_latest = 0; ///< Copies before this one need not be written any more.
    QThreadPool m_writer;
};

} // namespace gs
