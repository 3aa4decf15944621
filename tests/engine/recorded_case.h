#pragma once

#include "engine/run/request.h"

#include <QTemporaryDir>

namespace gs {

/// A case of tests/corpus, opened.
struct RecordedCase {
    explicit RecordedCase(const std::string& folder);

    QTemporaryDir scratch; ///< Holds the runs' feeds.
    ModelPtr model;
    std::vector<RunOptions> goodRuns; ///< Those that TensorFlow does not fail.
};

/// The cases that have arrays, at any depth.
std::vector<std::string> caseFolders(const QStringList& groups);
/// Adds a column "folder" to a test's data, with a row for each of them.
void addCaseRows(const QStringList& groups);

} // namespace gs
