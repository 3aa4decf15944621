#include "engine/debug/read_files.h"

#include "engine/tensor/error.h"

#include <sys/stat.h>

namespace gs {

void ReadFiles::note(const std::filesystem::path& file, bool isReplay)
{
    struct stat status { };
    if (::stat(file.c_str(), &status) != 0)
        return;
    const Stamp stamp{static_cast<int64_t>(status.st_ino), status.st_size, status.st_mtim.tv_sec,
                      status.st_mtim.tv_nsec};
    if (m_stamps.try_emplace(file, stamp).first->second != stamp && isReplay)
        throw Error(fmt::format("{} has changed since this run read it, so the step cannot be repeated", file.string()),
                    "Start the run again.");
}

} // namespace gs
