#pragma once

#include <QLockFile>
#include <QString>

#include <memory>
#include <optional>

namespace gs {

/// Keeps a copy of unsaved text in the user's data folder, where it is found again after a crash.
class Recovery {
public:
    struct Draft {
        QString file; ///< Empty for a script that was never saved.
        QString text;
    };

    /// A quick look, which also sees those of programs that are still running.
    static bool mayHaveDrafts();

    /// Throws an Error if the copy cannot be written.
    void keep(const Draft& draft);
    /// The text has been saved or given up.
    void discard();
    /// Takes over a copy whose program is no longer running.
    std::optional<Draft> adoptAbandoned();

private:
    bool claim(const QString& path);

    QString m_path;
    std::unique_ptr<QLockFile> m_lock;
};

} // namespace gs
