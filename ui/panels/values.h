#pragma once

#include "engine/debug/debugger.h"
#include "ui/panels/parts/table.h"

namespace gs {

/// A value in a few words, in the colour of a NaN, of an override or of no value. It reads every element.
Cell valueCell(const Observation& observation);

/// The value is left over from an earlier iteration of a loop that is still going.
bool isStale(const Moment& moment, const Observation& observation);

/// There is a value now, and it is not the one before.
bool hasChanged(const Tensor& before, const Tensor& now);

/// The tensor's value, or before it has one, that of the weight that it only reads.
Observation observeOrWeight(const Moment& moment, TensorRef tensor);

/// Null where there is none, as for a tensor that the run does not need.
HistoryPtr historyIfAny(Debugger& debugger, const std::string& name);

} // namespace gs
