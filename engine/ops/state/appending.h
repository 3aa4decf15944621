#pragma once

#include "engine/ops/environment.h"
#include "engine/tensor/error.h"

#include <fstream>

namespace gs {

/// Adds to the end of a file, if the user allows it. A replay adds nothing.
inline void appendToFile(const Environment& environment, const std::string& name, std::string_view bytes)
{
    const std::filesystem::path path = environment.pathToWrite(name);
    if (environment.isReplaying)
        return;
    std::ofstream file(path, std::ios::app | std::ios::binary);
    require(!(file << bytes).flush().fail(), "cannot write to {}", name);
}

} // namespace gs
