#pragma once

#include "engine/ops/random/philox.h"

// Single values of some distributions, by the methods that TensorFlow uses, so that a stream gives its numbers.
// `index` picks the value's own part of the stream.
namespace gs {

double gammaVariate(const Philox& stream, int64_t index, double alpha);

/// Values above `highest` are drawn again. Throws on a rate above it.
double poissonVariate(const Philox& stream, int64_t index, double rate, double highest);

/// The method changes where the expected number of successes, or of failures, reaches `manyFrom`, which is about 10.
double binomialVariate(const Philox& stream, int64_t index, double trials, double chance, double manyFrom);

} // namespace gs
