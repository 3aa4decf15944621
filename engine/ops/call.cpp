#include "engine/ops/call.h"

#include "engine/ops/environment.h"
#include "engine/tensor/cast.h"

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

Kernel viaFloat32(DType narrow, Kernel kernel, uint32_t keptOutputs)
{
    if (narrow != DType::Half && narrow != DType::BFloat16)
        return kernel;
    return [narrow, keptOutputs, kernel = std::move(kernel)](Call& call) {
        std::vector<Tensor> inputs;
        for (int input = 0; input < call.inputCount(); ++input)
            inputs.push_back(call.in(input).dtype() == narrow ? cast(call.in(input), DType::Float32) : call.in(input));
        const auto outputs =
            runKernel(kernel, std::move(inputs), call.outputCount(), call.resources(), call.environment());
        for (int output = 0; output < call.outputCount(); ++output) {
            const bool kept = outputs[output].dtype() != DType::Float32 || (output < 32 && (keptOutputs >> output & 1));
            call.out(output) = kept ? outputs[output] : cast(outputs[output], narrow);
        }
    };
}

} // namespace gs
