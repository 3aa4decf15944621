#include "tests/fuzz/targets.h"

#include "engine/io/files.h"
#include "engine/tensor/error.h"

#include <QTemporaryDir>

#include <fnmatch.h>

#include <condition_variable>
#include <fstream>

namespace gs::fuzz {

namespace fs = std::filesystem;

bool Target::accepts(std::string_view input) const
{
    return succeeds([&] { use(input); });
}

const std::vector<Target>& allTargets()
{
    static const std::vector<Target> targets = [] {
        std::vector<Target> all{kernelTarget()};
        for (const auto group : {modelTargets, checkpointTargets, feedTargets, debuggerTargets})
            std::ranges::move(group(), std::back_inserter(all));
        return all;
    }();
    return targets;
}

fs::path scratchFile(const fs::path& name, std::string_view contents)
{
    static const QTemporaryDir folder;
    const fs::path file = folder.path().toStdString() / name;
    fs::create_directories(file.parent_path());
    // Some file systems flush a file that is overwritten, which would take most of the time.
    fs::remove(file);
    std::ofstream(file, std::ios::binary) << contents;
    return file;
}

Seeds smallFiles(const std::vector<std::string>& folders, const char* pattern)
{
    constexpr size_t largest = 24 << 10;
    std::set<fs::path> files;
    for (const std::string& folder : folders) {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
            if (entry.is_regular_file() && entry.file_size() <= largest
                && fnmatch(pattern, entry.path().filename().c_str(), 0) == 0)
                files.insert(entry);
        }
    }
    Seeds seeds;
    std::ranges::transform(files, std::back_inserter(seeds), readFile);
    return seeds;
}

bool succeeds(const std::function<void()>& action)
{
    try {
        action();
        return true;
    } catch (const Error&) {
        return false;
    } catch (const std::bad_alloc&) {
        return false;
    }
}

std::jthread impatientUser(std::function<void()> interrupt)
{
    return std::jthread([interrupt = std::move(interrupt)](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any never;
        while (!never.wait_for(lock, stop, std::chrono::milliseconds(200), [&] { return stop.stop_requested(); }))
            interrupt();
    });
}

} // namespace gs::fuzz
