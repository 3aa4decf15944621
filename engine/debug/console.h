#pragma once

#include "engine/debug/debugger.h"

namespace gs {

struct Answer {
    std::string text; ///< For people, without a last line end; or with Format::Json, one line of JSON.
    bool failed = false; ///< The command was wrong. A failing node is a stop instead.
    bool quits = false;
    std::optional<Stop> stop; ///< Set if the command moved.
    std::vector<OriginLink> chain; ///< From `origin`.
    std::string tensor; ///< The name that `print` or `history` showed.
};

enum class Format { Text, Json };

/// Does one console command. This serves `graphstep debug`, the window's console and its buttons:
///
///     break, delete, enable, disable, breakpoints, ignore, unignore, watch, unwatch
///     run [N], start [N], continue, step [N], next, finish, iterate, until NODE|nan|inf, stop, reset
///     back [N], reverse-continue, goto STEP
///     print, history, where, origin, variables, set, save TENSOR FILE, help [COMMAND], quit
Answer runCommand(Debugger& debugger, std::string_view line, Format format = Format::Text);

/// Whole lines that `line` could go on to, by commands and node names. Safe while the debugger runs.
std::vector<std::string> completeCommand(const Graph& graph, std::string_view line, size_t limit = 200);

} // namespace gs
