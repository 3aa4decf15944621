#include "engine/ops/environment.h"

#include "engine/tensor/error.h"

#include <algorithm>

namespace gs {

namespace fs = std::filesystem;

void Environment::print(std::string_view text) const
{
    if (onPrint && !isReplaying)
        onPrint(text);
}

fs::path Environment::pathToRead(const std::string& name) const
{
    std::error_code error;
    fs::path real = fs::weakly_canonical(readable.empty() ? fs::path(name) : readable.front() / name, error);
    const auto holds = [&](const fs::path& allowed) {
        const fs::path inside = real.lexically_relative(fs::weakly_canonical(allowed, error));
        return !error && !inside.empty() && *inside.begin() != "..";
    };
    if (error || name.find('\0') != std::string::npos || std::ranges::none_of(readable, holds))
        throw Error(fmt::format("the graph asks to read {}, which is outside the model's folder", name),
                    "Copy the file into that folder, or feed this op's output.");
    return real;
}

fs::path Environment::pathToWrite(const std::string& name) const
{
    if (!mayWrite)
        throw Error(fmt::format("the graph asks to write {}", name), "If you trust it, allow that with --allow-write.");
    return name;
}

} // namespace gs
