#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace gs {

/// New contents, written beside their file. Dropped unless committed.
class FileDraft {
public:
    FileDraft(std::filesystem::path file, std::span<const std::string_view> pieces);
    FileDraft(std::filesystem::path file, std::string_view contents);
    ~FileDraft();
    FileDraft(const FileDraft&) = delete;
    FileDraft& operator=(const FileDraft&) = delete;

    /// Where the contents are until then.
    const std::filesystem::path& path() const { return m_draft; }
    void commit();

private:
    void check(int error);

    std::filesystem::path m_file;
    std::filesystem::path m_draft;
};

} // namespace gs
