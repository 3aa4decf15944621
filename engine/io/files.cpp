#include "engine/io/files.h"

#include "engine/io/strings.h"
#include "engine/tensor/buffer.h"

#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>

namespace gs {
namespace {

namespace fs = std::filesystem;

bool writeAll(int descriptor, std::string_view bytes)
{
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR)
            return false;
        bytes.remove_prefix(std::max<ssize_t>(written, 0));
    }
    return true;
}

/// Gives errno, or 0.
int writeAndClose(int descriptor, std::span<const std::string_view> pieces, bool sync)
{
    if (descriptor < 0)
        return errno;
    const bool written = std::ranges::all_of(pieces, [&](auto piece) { return writeAll(descriptor, piece); })
        && (!sync || ::fdatasync(descriptor) == 0);
    const int error = written ? 0 : errno;
    return ::close(descriptor) == 0 ? error : errno;
}

int replace(const fs::path& file, std::span<const std::string_view> pieces)
{
    struct stat old { };
    const bool exists = ::stat(file.c_str(), &old) == 0;
    // A device or a pipe, such as /dev/stdout, must not be replaced.
    if (exists && !S_ISREG(old.st_mode))
        return writeAndClose(::open(file.c_str(), O_WRONLY | O_CLOEXEC), pieces, false);

    static std::atomic<int> serial = 0;
    std::error_code ignored;
    const fs::path real = exists ? fs::canonical(file, ignored) : file;
    const fs::path draft = real.parent_path() / fmt::format(".graphstep-{}-{}", ::getpid(), serial++);
    const mode_t mode = exists ? old.st_mode & 0777 : 0666;
    int error = writeAndClose(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode), pieces, exists);
    if (error == 0 && ::rename(draft.c_str(), real.c_str()) != 0)
        error = errno;
    if (error != 0)
        ::unlink(draft.c_str());
    return error;
}

} // namespace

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
    if (const int error = replace(file, pieces))
        throw Error(fmt::format("cannot write {}: {}", file.string(), std::strerror(error)),
                    "Choose a folder that exists, has room and lets you write.");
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
