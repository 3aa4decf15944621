#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

namespace gs {

/// Throws an Error that names the file and the cause.
std::string readFile(const std::filesystem::path& file);

/// The file as UTF-8, without the byte-order mark that Windows programs write, or old Macs' line ends.
std::string readTextFile(const std::filesystem::path& file);

/// A text file's first words, from its first bytes: without a byte-order mark or blanks, for telling its kind.
std::string startOfText(std::string_view head);

/// Writes beside the file and renames, so a full disk or a kill leaves the old contents whole.
void writeFileAtomically(const std::filesystem::path& file, std::string_view contents);
/// The same, for contents that lie in several pieces.
void writePiecesAtomically(const std::filesystem::path& file, std::span<const std::string_view> pieces);

/// Runs `read`, and puts the file's name before the cause of any Error.
void namingFile(const std::filesystem::path& file, const std::function<void()>& read);

/// An open file, read in parts. Every failure throws an Error that names it.
class InputFile {
public:
    explicit InputFile(std::filesystem::path file);
    ~InputFile();
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;

    const std::filesystem::path& path() const { return m_path; }
    int descriptor() const { return m_descriptor; }
    int64_t size() const { return m_size; }

    /// Throws unless the file holds these bytes.
    void expect(int64_t offset, int64_t count) const;
    void readInto(void* target, int64_t offset, int64_t count) const;
    std::string read(int64_t offset, int64_t count) const;
    /// The first few thousand bytes, which tell a file's kind.
    std::string head() const;

private:
    std::filesystem::path m_path;
    int m_descriptor = -1;
    int64_t m_size = 0;
};

/// UTF-8 from text in one of iconv's encodings, such as "UTF-16".
std::string toUtf8(std::string_view text, const char* encoding);

} // namespace gs
