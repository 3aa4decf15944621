#pragma once

#include <filesystem>
#include <functional>
#include <random>
#include <string>
#include <thread>
#include <vector>

namespace google::protobuf {
class Message;
}

namespace gs::fuzz {

using Seeds = std::vector<std::string>;

/// A reader or parser that must survive any bytes. The current folder is tests/.
struct Target {
    std::string name;
    std::function<Seeds()> seeds;
    /// May throw an Error. Anything else that escapes is a fault.
    std::function<void(std::string_view)> use;
    /// Set where an input is a message, so that mutations can keep it well formed.
    const google::protobuf::Message* prototype = nullptr;

    /// False if the input is refused.
    bool accepts(std::string_view input) const;
};

std::vector<Target> modelTargets();
std::vector<Target> checkpointTargets();
std::vector<Target> feedTargets();
std::vector<Target> debuggerTargets();
Target kernelTarget();
const std::vector<Target>& allTargets();

/// A file of that name and contents, in a folder that lasts as long as the process.
std::filesystem::path scratchFile(const std::filesystem::path& name, std::string_view contents);

/// The files under these folders that match a wildcard and are small enough to mutate well, in a fixed order.
Seeds smallFiles(const std::vector<std::string>& folders, const char* pattern);

/// Runs `action`, and says whether it got through without an Error or running out of memory.
bool succeeds(const std::function<void()>& action);

/// Presses Ctrl+C again and again while it lives, since an input may ask for a run without end.
std::jthread impatientUser(std::function<void()> interrupt);

} // namespace gs::fuzz
