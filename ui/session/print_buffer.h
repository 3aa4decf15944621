#pragma once

#include <QStringList>

#include <deque>
#include <mutex>

namespace gs {

/// Carries the graph's prints between threads. It keeps only the latest, so that an endless loop cannot fill memory.
class PrintBuffer {
public:
    void add(std::string_view text);
    /// Empties it. The first line says how many were left out, if any were.
    QStringList take();

private:
    std::mutex m_mutex;
    std::deque<std::string> m_lines;
    int64_t m_skipped = 0;
};

} // namespace gs
