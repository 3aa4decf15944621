#pragma once

#include <QString>

#include <filesystem>

namespace gs {

inline QString qt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

QString pathText(const std::filesystem::path& path);
std::filesystem::path toPath(const QString& text);

/// "101,770".
QString grouped(int64_t number);
/// "1 node", "2,048 nodes".
QString counted(int64_t number, const QString& noun);
/// With a capital and a full stop.
QString sentence(const QString& text);
/// Rich text that shows `text` literally, as a tooltip must be.
QString literal(const QString& text);

} // namespace gs
