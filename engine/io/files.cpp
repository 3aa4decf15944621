#include "engine/io/files.h"

#include "engine/io/file_draft.h"
#include "engine/tensor/buffer.h"
#include "engine/tensor/strings.h"

#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

namespace gs {

namespace fs = std::filesystem;

InputFile::InputFile(fs::path file)
    : m_path(std::move(file))
    , m_descriptor(::open(m_path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))
{
    if (m_descriptor < 0)
        throw Error(fmt::format("cannot read {}: {}", m_path.string(), std::strerror(errno)),
                    "Check the file's name and permissions.");
    struct stat status { };
    if (::fstat(m_descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        ::close(m_descriptor);
        throw Error(fmt::format("{} is a folder, a pipe or a device", m_path.string()), "Name an ordinary file.");
    }
    m_size = status.st_size;
}

InputFile::~InputFile()
{
    ::close(m_descriptor);
}

void InputFile::expect(int64_t offset, int64_t count) const
{
    if (offset < 0 || count < 0 || count > m_size - offset)
        throw Error(fmt::format("{} is cut short: it has {} bytes, but should have {} more after byte {}",
                                m_path.string(), m_size, count, offset),
                    "Copy or download it again.");
}

void InputFile::readInto(void* target, int64_t offset, int64_t count) const
{
    expect(offset, count);
    for (int64_t done = 0; done < count;) {
        const ssize_t got = ::pread(m_descriptor, static_cast<char*>(target) + done, count - done, offset + done);
        require(got > 0, "cannot read {}: {}", m_path.string(), got == 0 ? "it has shrunk" : std::strerror(errno));
        done += got;
    }
}

std::string InputFile::read(int64_t offset, int64_t count) const
{
    expect(offset, count);
    require(count <= maxTensorBytes, "{} is larger than the limit of {} GiB", m_path.string(), maxTensorBytes >> 30);
    std::string bytes(count, '\0');
    readInto(bytes.data(), offset, count);
    return bytes;
}

std::string InputFile::head() const
{
    constexpr int64_t headSize = 4096;
    return read(0, std::min(m_size, headSize));
}

std::string readFile(const fs::path& file)
{
    const InputFile input(file);
    return input.read(0, input.size());
}

std::string readTextFile(const fs::path& file)
{
    std::string text = readFile(file);
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
        namingFile(file, [&] { text = toUtf8(text, "UTF-16"); });
    if (constexpr std::string_view mark = "\xef\xbb\xbf"; text.starts_with(mark))
        text.erase(0, mark.size());
    if (text.find('\n') == std::string::npos)
        std::ranges::replace(text, '\r', '\n');
    return text;
}

std::string startOfText(std::string_view head)
{
    std::string text(head.substr(std::min(head.find_first_not_of("\xef\xbb\xbf\xff\xfe"), head.size())));
    std::erase(text, '\0');
    return std::string(trimmed(text));
}

std::string toUtf8(std::string_view text, const char* encoding)
{
    const std::unique_ptr<void, decltype(&iconv_close)> converter(iconv_open("UTF-8", encoding), iconv_close);
    std::string result(text.size() * 2, '\0');
    char* source = const_cast<char*>(text.data());
    char* target = result.data();
    size_t sourceLeft = text.size();
    size_t targetLeft = result.size();
    iconv(converter.get(), &source, &sourceLeft, &target, &targetLeft);
    require(sourceLeft == 0, "the text is not valid {}", encoding);
    result.resize(result.size() - targetLeft);
    return result;
}

void writePiecesAtomically(const fs::path& file, std::span<const std::string_view> pieces)
{
    FileDraft(file, pieces).commit();
}

void writeFileAtomically(const fs::path& file, std::string_view contents)
{
    writePiecesAtomically(file, {&contents, 1});
}

void namingFile(const fs::path& file, const std::function<void()>& read)
{
    try {
        read();
    } catch (Error& error) {
        if (error.cause.find(file.string()) == std::string::npos)
            error.cause = fmt::format("{}: {}", file.string(), error.cause);
        throw;
    }
}

} // namespace gs
