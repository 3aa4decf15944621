// An input is an op's name, a line end, and the choices that pick one of its samples and spoil it.

#include "tests/engine/op_trial.h"
#include "tests/engine/recorded_case.h"
#include "tests/fuzz/targets.h"

namespace gs::fuzz {
namespace {

using Samples = std::map<std::string_view, std::vector<OpSample>>;

Samples smallSamples()
{
    const auto isSmall = [](const Tensor& input) { return input.size() <= 2000; };
    Samples samples;
    for (const std::string& folder : caseFolders({"corpus/ops", "corpus/recorded", "corpus/flow"})) {
        for (OpSample& sample : samplesOf(folder)) {
            if (std::ranges::all_of(sample.inputs, isSmall))
                samples[sample.node->op].push_back(std::move(sample));
        }
    }
    return samples;
}

const Samples& samples()
{
    static const Samples all = smallSamples();
    return all;
}

Seeds seeds()
{
    Seeds all;
    for (const auto& entry : samples())
        all.push_back(fmt::format("{}\n{:0<24}", entry.first, ""));
    return all;
}

void tryOp(std::string_view input)
{
    const size_t end = input.find('\n');
    const auto found = samples().find(input.substr(0, end));
    require(found != samples().end(), "there is no such op");
    Choices choices{std::string(input.substr(end + 1))};
    const OpSample& sample = found->second[choices.below(found->second.size())];
    if (const std::string fault = faultWithWrongInputs(sample, choices); !fault.empty())
        throw std::logic_error(fault);
}

} // namespace

Target kernelTarget()
{
    return {"kernel", seeds, tryOp};
}

} // namespace gs::fuzz
