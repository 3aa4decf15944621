#include "engine/io/file_draft.h"

#include "engine/tensor/error.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>
#include <utility>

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

} // namespace

FileDraft::FileDraft(fs::path file, std::span<const std::string_view> pieces)
    : m_file(std::move(file))
{
    struct stat old { };
    const bool exists = ::stat(m_file.c_str(), &old) == 0;
    // A device or a pipe, such as /dev/stdout, must not be replaced.
    if (exists && !S_ISREG(old.st_mode)) {
        check(writeAndClose(::open(m_file.c_str(), O_WRONLY | O_CLOEXEC), pieces, false));
        return;
    }
    // Renaming would get round a file's protection against writing.
    check(exists && ::access(m_file.c_str(), W_OK) != 0 ? errno : 0);
    if (std::error_code ignored; fs::is_symlink(m_file, ignored) && exists)
        m_file = fs::canonical(m_file, ignored);
    // Not the process's id alone: in a container it is the same each time, and a kill leaves a draft behind.
    m_draft = m_file.parent_path() / fmt::format(".graphstep-{}-{:x}", ::getpid(), std::random_device{}());
    const mode_t mode = exists ? old.st_mode & 0777 : 0666;
    check(writeAndClose(::open(m_draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode), pieces, exists));
    // The umask may have narrowed it.
    if (exists)
        ::chmod(m_draft.c_str(), mode);
}

FileDraft::FileDraft(fs::path file, std::string_view contents)
    : FileDraft(std::move(file), std::span(&contents, 1))
{
}

FileDraft::~FileDraft()
{
    if (!m_draft.empty())
        ::unlink(m_draft.c_str());
}

void FileDraft::commit()
{
    check(m_draft.empty() || ::rename(m_draft.c_str(), m_file.c_str()) == 0 ? 0 : errno);
    m_draft.clear();
}

void FileDraft::check(int error)
{
    if (error == 0)
        return;
    ::unlink(std::exchange(m_draft, {}).c_str());
    throw Error(fmt::format("cannot write {}: {}", m_file.string(), std::strerror(error)),
                "Choose a folder that exists and has room, and a file that you may write.");
}

} // namespace gs
