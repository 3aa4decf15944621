#pragma once

#include "engine/debug/console.h"
#include "engine/debug/json.h"

namespace gs {

/// A console command's answer in both forms. A large one is filled in only in the form that was asked for.
struct Reply {
    Json json = Json::object();
    Answer answer;
};

Reply stopReply(const Debugger& debugger);
Reply valueReply(const Moment& moment, std::string_view name, Format format);
Reply historyReply(const History& history, const Stop& stop, Format format);
Reply stackReply(const Moment& moment);
Reply originReply(std::vector<OriginLink> chain, const Stop& stop);
Reply breakpointsReply(const Debugger& debugger);
Reply variablesReply(const Moment& moment);

/// The value of "name[slice]" now. Throws, saying why, if it has none.
Tensor valueOf(const Moment& moment, std::string_view name);

} // namespace gs
