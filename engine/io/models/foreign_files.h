#pragma once

#include "engine/io/files.h"

namespace gs {

// These throw an Error that says what the file is, if its first bytes show that it is no TensorFlow graph.
void refuseForeignText(std::string_view head);
void refuseIfForeign(const InputFile& file);

/// Throws the best explanation for a binary file that parsed as none of TensorFlow's messages.
[[noreturn]] void refuseUnreadable(const InputFile& file);

} // namespace gs
