#pragma once

#include "engine/ops/resources.h"

#include <array>

namespace gs {

struct Environment;

/// Where one node's tensors lie among a run's slots.
struct Wiring {
    const int* inputs = nullptr;
    int inputCount = 0;
    int firstOutput = 0;
    int outputCount = 0;
    uint32_t expiring = 0; ///< A bit for each of the first inputs that nothing reads after this node.
    uint64_t nodeKey = 0; ///< A hash of a stateful node's path.
};

/// One execution of a kernel. The number of inputs and outputs matches the op's signature; nothing else is checked.
/// An input that the signature marks as a reference arrives as a handle, and any other as a value.
class Call {
public:
    Call(Tensor* tensors, const Wiring& wiring, Resources& resources, const Environment& environment)
        : m_slots(tensors)
        , m_wiring(wiring)
        , m_resources(resources)
        , m_environment(environment)
    {
    }

    int inputCount() const { return m_wiring.inputCount; }
    int outputCount() const { return m_wiring.outputCount; }
    const Tensor& in(int input) const { return m_slots[m_wiring.inputs[input]]; }
    /// Assign every output. Until then it may hold the previous iteration's value.
    Tensor& out(int output = 0) const { return m_slots[m_wiring.firstOutput + output]; }

    /// An output whose elements are unset.
    Tensor& allocate(int output, DType dtype, const Shape& shape) const
    {
        out(output).reset(dtype, shape);
        return out(output);
    }

    /// The input's buffer may be overwritten, since nobody else will see it again.
    bool mayOverwrite(int input) const
    {
        return input < 32 && (m_wiring.expiring >> input & 1) && in(input).buffer() && in(input).isExclusive();
    }
    /// The input, moved out if it is expiring, so that writing to it need not copy. Do not use in(input) afterwards;
    /// a pointer to its data stays good if mayOverwrite(input) held.
    Tensor take(int input) const
    {
        return mayOverwrite(input) ? std::move(m_slots[m_wiring.inputs[input]]) : Tensor(in(input));
    }

    Resources& resources() const { return m_resources; }
    const Environment& environment() const { return m_environment; }
    /// For a stateful op: the run's seed, the node, and how often it has run. The same again in a replay.
    std::array<uint64_t, 3> nextRandomKey() const;

private:
    Tensor* m_slots;
    const Wiring& m_wiring;
    Resources& m_resources;
    const Environment& m_environment;
};

/// Computes a node's outputs. It may keep caches, such as packed weights, but results must not depend on them:
/// state that matters lives in Resources, where it is saved and rewound. One thread calls it at a time.
using Kernel = std::function<void(Call&)>;

/// Runs a kernel on loose tensors, outside any plan.
std::vector<Tensor> runKernel(const Kernel& kernel, std::vector<Tensor> inputs, int outputCount, Resources& resources,
                              const Environment& environment);

} // namespace gs
