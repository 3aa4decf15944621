// The ways in which an op names its stream of random numbers, and the ops that convert between them.

#include "engine/ops/array/operands.h"
#include "engine/ops/random/stream_source.h"
#include "engine/ops/state/variables.h"

namespace gs {
namespace {

constexpr int32_t philoxAlgorithm = 1;
constexpr uint64_t blocksPerValue = 256; ///< What a generator reserves.

void requirePhilox(const Tensor& algorithm)
{
    constexpr int automatic = 3;
    require(algorithm.toInt() == philoxAlgorithm || algorithm.toInt() == automatic,
            "random algorithm {} is not implemented; only Philox (1) is", algorithm.toInt());
}

Philox streamOfSeed(const Tensor& seed)
{
    require(seed.shape() == Shape{2}, "the seed must have shape [2], but has shape {}", seed.shape());
    return Philox::fromSeeds(Ints(seed)[0], Ints(seed)[1]);
}

/// The stream in the variable of a tf.random.Generator.
Philox generatorStream(const Call& call)
{
    const std::span<const int64_t> state = readVariable(call).values<int64_t>();
    require(state.size() >= 3, "a generator's state needs 3 numbers, but has {}", state.size());
    return {static_cast<uint64_t>(state[2]), static_cast<uint64_t>(state[0]), static_cast<uint64_t>(state[1])};
}

void advanceGenerator(const Call& call, uint64_t values)
{
    const Philox next = generatorStream(call).skipped(values * blocksPerValue);
    int64_t* state = editVariable(call).mutableData<int64_t>();
    state[0] = static_cast<int64_t>(next.counterLow);
    state[1] = static_cast<int64_t>(next.counterHigh);
}

void keyAndCounter(Call& call)
{
    const Philox stream = streamOfSeed(call.in(0));
    call.out(0) = Tensor::from<uint64_t>({stream.key});
    call.out(1) = Tensor::from<uint64_t>({stream.counterLow, stream.counterHigh});
    if (call.outputCount() > 2)
        call.out(2) = Tensor::scalar(philoxAlgorithm);
}

void keyAndCounterShapes(Inference& inference)
{
    scalarShapes(inference);
    inference.set(0, {1});
    inference.set(1, {2});
}

void algorithm(Call& call)
{
    call.out() = Tensor::scalar(philoxAlgorithm);
}

void readAndSkip(Call& call)
{
    requirePhilox(call.in(1));
    if (call.outputCount() > 0)
        call.out() = readVariable(call).window(0, {3});
    advanceGenerator(call, call.in(2).toInt());
}

Shape stateShape(const Operands&)
{
    return {3};
}

} // namespace

StreamSource::StreamSource(const Node& node)
    : m_seedInput(node.inputNamed("seed"))
    , m_keyInput(node.inputNamed("key"))
    , m_algorithmInput(std::max(node.inputNamed("alg"), node.inputNamed("algorithm")))
    , m_usesGenerator(node.inputNamed("resource") == 0)
    , m_seed(node.attrOr<int64_t>("seed", 0))
    , m_seed2(node.attrOr<int64_t>("seed2", 0))
{
}

void StreamSource::draw(const Call& call, const std::function<Tensor(const Philox&)>& make,
                        std::optional<int64_t> reserved) const
{
    if (m_algorithmInput >= 0)
        requirePhilox(call.in(m_algorithmInput));
    call.out() = make(streamIn(call, reserved));
    if (m_usesGenerator)
        advanceGenerator(call, reserved.value_or(call.out().size()));
}

Philox StreamSource::streamIn(const Call& call, std::optional<int64_t> reserved) const
{
    if (m_usesGenerator)
        return generatorStream(call);
    if (m_seedInput >= 0)
        return streamOfSeed(call.in(m_seedInput));
    if (m_keyInput >= 0) {
        const std::span<const uint64_t> counter = call.in(m_keyInput + 1).values<uint64_t>();
        require(counter.size() >= 2, "the counter needs 2 numbers, but has {}", counter.size());
        return {call.in(m_keyInput).item<uint64_t>(), counter[0], counter[1]};
    }
    // Under run seed 0, an op with seeds of its own gives TensorFlow's numbers for as long as its size stays the same.
    constexpr uint64_t blocksPerValue = 256;
    const auto [runSeed, node, execution] = call.nextRandomKey();
    const bool isSeeded = m_seed != 0 || m_seed2 != 0;
    if (isSeeded && runSeed == 0 && reserved
        && call.resources().nextExecution(Philox::fromSeeds(node, *reserved).key) == execution)
        return {m_seed, execution * *reserved * blocksPerValue, m_seed2};
    const uint64_t variation = runSeed == 0 && execution == 0 ? 0 : Philox::fromSeeds(runSeed, execution).key;
    return {m_seed ^ variation, 0, isSeeded ? m_seed2 : node};
}

void addStreamOps(OpRegistry& ops)
{
    ops.add({
        {"StatelessRandomGetKeyCounter", always(keyAndCounter), keyAndCounterShapes},
        {"StatelessRandomGetAlg", always(algorithm), scalarShapes},
        {"RngReadAndSkip", always(readAndSkip), ruleFrom(stateShape)},
    });
    ops.alias("StatelessRandomGetKeyCounter", {"StatelessRandomGetKeyCounterAlg"});
    ops.alias("RngReadAndSkip", {"RngSkip"});
}

} // namespace gs
