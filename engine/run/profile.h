#pragma once

#include "engine/run/session.h"

namespace gs {

struct ProfileRow {
    std::string name; ///< A node's path, an op type or a scope.
    NodeRef node; ///< For a node's row.
    double seconds = 0;
    int64_t executions = 0;
    int64_t outputBytes = 0; ///< Over all executions.
};

/// Each list has the slowest first. A call's or loop's time belongs to the nodes inside it.
struct Profile {
    double seconds = 0;
    std::vector<ProfileRow> nodes;
    std::vector<ProfileRow> opTypes;
    std::vector<ProfileRow> scopes;
    NamedTensors results;
};

/// Times one run of the session, op by op. A first run also pays for preparing its kernels.
Profile profileRun(Session& session, const std::atomic<bool>* interrupt = nullptr);

} // namespace gs
