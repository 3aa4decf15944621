#include "ui/session/print_buffer.h"

#include "ui/session/text.h"

namespace gs {

void PrintBuffer::add(std::string_view text)
{
    constexpr size_t mostLines = 500;
    constexpr size_t longestLine = 10'000;
    if (text.ends_with('\n'))
        text.remove_suffix(1);
    const std::scoped_lock lock(m_mutex);
    m_lines.push_back(std::string(text.substr(0, longestLine)) + (text.size() > longestLine ? "…" : ""));
    if (m_lines.size() > mostLines) {
        m_lines.pop_front();
        ++m_skipped;
    }
}

QStringList PrintBuffer::take()
{
    const std::scoped_lock lock(m_mutex);
    QStringList lines;
    if (m_skipped > 0)
        lines << "… " + counted(std::exchange(m_skipped, 0), "print") + " left out …";
    for (const std::string& line : std::exchange(m_lines, {}))
        lines << qt(line);
    return lines;
}

} // namespace gs
