#include "engine/ops/call.h"

#include "engine/ops/environment.h"

#include <numeric>

namespace gs {

std::array<uint64_t, 3> Call::nextRandomKey() const
{
    return {m_environment.seed, m_wiring.nodeKey, m_resources.nextExecution(m_wiring.nodeKey)};
}

std::vector<Tensor> runKernel(const Kernel& kernel, std::vector<Tensor> inputs, int outputCount, Resources& resources,
                              const Environment& environment)
{
    const int inputCount = static_cast<int>(inputs.size());
    std::vector<int> positions(inputCount);
    std::iota(positions.begin(), positions.end(), 0);
    std::vector<Tensor> slots = std::move(inputs);
    slots.resize(inputCount + outputCount);
    const Wiring wiring{positions.data(), inputCount, inputCount, outputCount, ~0U};
    Call call(slots.data(), wiring, resources, environment);
    kernel(call);
    slots.erase(slots.begin(), slots.begin() + inputCount);
    return slots;
}

} // namespace gs
