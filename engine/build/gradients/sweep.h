#pragma once

#include "engine/build/flow.h"

namespace gs::build {

/// The operations between some sources and some targets, along values that can have a gradient.
class Sweep {
public:
    /// An operation, or a whole v1 cond or loop.
    struct Unit {
        Operation* operation;
        Values inputs;
        Values outputs;
    };

    /// The walk back from `targets` ends at `limits`. A value in `aliases` counts as the one it maps to.
    Sweep(const Values& targets, const Values& sources, const Values& limits, std::map<Value, Value> aliases = {});

    /// Those that depend on a source, each after its inputs.
    const std::vector<Unit>& units() const { return m_units; }
    Value canonical(Value value) const;
    bool dependsOnSource(Value value) const { return m_dependent.contains(canonical(value)); }
    bool feedsTarget(Value value) const { return m_reached.contains(canonical(value)); }

private:
    std::optional<Unit> discover(Value value);
    void settle(Unit unit);

    std::map<Value, Value> m_aliases;
    std::set<Value> m_limits;
    std::set<Value> m_dependent;
    std::set<Value> m_reached;
    std::set<const void*> m_visited;
    std::vector<Unit> m_units;
};

} // namespace gs::build
