#include "engine/ops/random/variates.h"

#include <cmath>
#include <numbers>

namespace gs {
namespace {

constexpr int64_t blocksPerValue = 256;

/// Each block makes two numbers of one kind, and the second is used first.
class Draws {
public:
    Draws(const Philox& stream, int64_t firstBlock)
        : m_words(stream.skipped(firstBlock))
    {
    }

    double uniform() { return next(m_spareUniform, uniformGroup<double>); }
    double normal() { return next(m_spareNormal, normalGroup<double>); }

private:
    double next(std::optional<double>& spare, Group<double> (*make)(const Philox::Block&))
    {
        if (spare)
            return *std::exchange(spare, std::nullopt);
        const Group<double> pair = make(m_words.block());
        spare = pair[0];
        return pair[1];
    }

    RandomWords m_words;
    std::optional<double> m_spareUniform;
    std::optional<double> m_spareNormal;
};

double logFactorial(double k)
{
    int sign = 0;
    return lgamma_r(k + 1, &sign);
}

/// A proposal of Hörmann's transformed rejection, whose hat has the parameters `a` and `b`.
struct Proposal {
    Proposal(Draws& draws, double a, double b, double centre)
    {
        const double u = draws.uniform() - 0.5;
        height = draws.uniform();
        margin = 0.5 - std::abs(u);
        value = std::floor((2 * a / margin + b) * u + centre);
        slope = a / (margin * margin) + b;
    }

    /// Within a rectangle that is known to lie under the density.
    bool isSafe(double safeHeight) const { return margin >= 0.07 && height <= safeHeight; }

    double height;
    double margin;
    double value;
    double slope;
};

/// What Stirling's formula leaves out of log k!.
double stirlingError(double k)
{
    if (k > 9) {
        const double square = (k + 1) * (k + 1);
        return (1.0 / 12 - (1.0 / 360 - 1.0 / 1260 / square) / square) / (k + 1);
    }
    k = std::floor(k);
    return logFactorial(k) - (k + 0.5) * std::log(k + 1) + (k + 1) - std::log(2 * std::numbers::pi) / 2;
}

double manySuccesses(Draws draws, double trials, double chance)
{
    const double deviation = std::sqrt(trials * chance * (1 - chance));
    const double b = 1.15 + 2.53 * deviation;
    const double odds = chance / (1 - chance);
    const double mode = std::floor((trials + 1) * chance);
    for (;;) {
        const Proposal proposal(draws, -0.0873 + 0.0248 * b + 0.01 * chance, b, trials * chance + 0.5);
        const double k = proposal.value;
        if (proposal.isSafe(0.92 - 4.2 / b))
            return k;
        if (k < 0 || k > trials)
            continue;
        const double logRatioToMode = (mode + 0.5) * std::log((mode + 1) / (odds * (trials - mode + 1)))
            + (trials + 1) * std::log((trials - mode + 1) / (trials - k + 1))
            + (k + 0.5) * std::log(odds * (trials - k + 1) / (k + 1)) + stirlingError(mode)
            + stirlingError(trials - mode) - stirlingError(k) - stirlingError(trials - k);
        if (std::log(proposal.height * (2.83 + 5.1 / b) * deviation / proposal.slope) <= logRatioToMode)
            return k;
    }
}

/// Counts the waits for a success that fit within the trials.
double fewSuccesses(Draws draws, double trials, double chance)
{
    double successes = -1;
    for (double spent = 0; spent <= trials; ++successes)
        spent += std::ceil(std::log(draws.uniform()) / std::log1p(-chance));
    return successes;
}

} // namespace

/// Marsaglia and Tsang's method.
double gammaVariate(const Philox& stream, int64_t index, double alpha)
{
    Draws draws(stream, blocksPerValue * index);
    if (alpha == 1)
        return -std::log1p(-draws.uniform());
    const double d = alpha + (alpha < 1 ? 2.0 : -1.0) / 3;
    for (;;) {
        const double x = draws.normal();
        const double root = 1 + x / (3 * std::sqrt(d));
        if (root <= 0)
            continue;
        const double cube = root * root * root;
        const double u = draws.uniform();
        if (u < 1 - 0.0331 * x * x * x * x || std::log(u) < x * x / 2 + d * (1 - cube + std::log(cube)))
            return d * cube * (alpha < 1 ? std::pow(draws.uniform(), 1 / alpha) : 1);
    }
}

double poissonVariate(const Philox& stream, int64_t index, double rate, double highest)
{
    require(rate <= highest, "a Poisson rate cannot be {}", rate);
    Draws draws(stream, blocksPerValue * index);
    if (rate < 10) {
        double events = 0;
        for (double product = draws.uniform(); product > std::exp(-rate); product *= draws.uniform())
            ++events;
        return events;
    }
    const double b = 0.931 + 2.53 * std::sqrt(rate);
    for (;;) {
        const Proposal proposal(draws, -0.059 + 0.02483 * b, b, rate + 0.43);
        const double k = proposal.value;
        if (k > highest || k < 0 || (proposal.margin < 0.013 && proposal.height > proposal.margin))
            continue;
        if (proposal.isSafe(0.9277 - 3.6224 / (b - 2))
            || std::log(proposal.height * (1.1239 + 1.1328 / (b - 3.4)) / proposal.slope)
                <= -rate + k * std::log(rate) - logFactorial(k))
            return k;
    }
}

double binomialVariate(const Philox& stream, int64_t index, double trials, double chance, double manyFrom)
{
    constexpr int64_t blocksForFew = 42;
    if (trials <= 0 || chance <= 0)
        return 0;
    if (chance >= 1 || std::isnan(trials + chance))
        return std::isnan(chance) ? chance : trials;
    const double rarer = std::min(chance, 1 - chance);
    const double count = trials * rarer >= manyFrom ? manySuccesses({stream, blocksPerValue * index}, trials, rarer)
                                                    : fewSuccesses({stream, blocksForFew * index}, trials, rarer);
    return chance <= 0.5 ? count : trials - count;
}

} // namespace gs
