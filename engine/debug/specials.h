#pragma once

#include "engine/debug/moment.h"
#include "engine/tensor/statistics.h"

namespace gs {

/// The slots of a step's outputs. A fed placeholder's is its feed.
std::pair<int, int> outputSlots(const Plan& plan, const Step& step);

/// The value, or the variable or list that it stands for, holds a NaN or an infinity.
bool holdsSpecial(const State& state, const Tensor& value, Special special);

/// The op changes the variables that it is given.
bool writesVariables(const Node& node);

/// Finds the steps that make a NaN, or an infinity, from inputs that hold none.
class SpecialFinder {
public:
    SpecialFinder(const Plan& plan, Special special);

    /// The traps that a position needs; 0 if it cannot make one.
    uint8_t trapsAt(int position) const;
    void before(const State& state, int position);
    bool made(const State& state, int position) const;

private:
    bool inputsHold(const State& state, const Step& step) const;

    const Plan& m_plan;
    Special m_special;
    std::vector<bool> m_writes;
    bool m_heldBefore = false;
};

/// The first such element of the result of the step that has just run, with the operands behind it.
std::optional<BadElement> describeSpecial(const Plan& plan, const State& state, Special special);

/// The op works element by element on two broadcast inputs.
bool broadcasts(const Node& node);

} // namespace gs
