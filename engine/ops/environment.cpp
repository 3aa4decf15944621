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
    // Links in `readable` are not followed: whoever made the model may have made those too.
    const auto isAllowed = [&](const fs::path& path) {
        return std::ranges::any_of(readable, [&](const fs::path& allowed) {
            const fs::path inside = path.lexically_relative(allowed);
            return !inside.empty() && *inside.begin() != "..";
        });
    };
    std::error_code error;
    const fs::path asked = fs::absolute(readable.empty() ? fs::path(name) : readable.front() / name, error);
    // Twice, since the first leaves the link in "missing/../link" as it is.
    fs::path real = fs::weakly_canonical(fs::weakly_canonical(asked, error), error);
    if (error || name.find('\0') != std::string::npos || !isAllowed(real))
        throw Error(fmt::format("the graph asks to read {}, which is outside the model's folder", name),
                    isAllowed(asked.lexically_normal())
                        ? "A link leads there. If you trust the model, copy its folder with `cp -rL` and open the copy."
                        : "Copy the file into that folder, or feed this op's output.");
    if (onRead)
        onRead(real);
    return real;
}

fs::path Environment::pathToWrite(const std::string& name) const
{
    if (!mayWrite)
        throw Error(fmt::format("the graph asks to write {}", name),
                    "If you trust it, let it write files: with --allow-write, or in the window's Run menu.");
    return name;
}

} // namespace gs
