// fuzz TARGET FOLDER [OPTION...]   fuzzes, keeping in FOLDER the seeds and the inputs that reach new code
// fuzz TARGET FILE...              tries those inputs
// fuzz                             lists the targets
// Run it in tests/. The options are libFuzzer's.

#include "tests/engine/scarce_memory.h"
#include "tests/fuzz/mutation.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

using namespace gs::fuzz;

namespace {

const Target* target = nullptr;

std::string_view viewOf(const uint8_t* data, size_t size)
{
    return {reinterpret_cast<const char*>(data), size};
}

} // namespace

extern "C" {

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

int LLVMFuzzerInitialize(int* count, char*** arguments)
{
    const auto found = std::ranges::find(allTargets(), *count > 2 ? (*arguments)[1] : "", &Target::name);
    if (found == allTargets().end()) {
        for (const Target& known : allTargets())
            fmt::print("{}\n", known.name);
        std::exit(*count > 1);
    }
    target = &*found;
    std::swap((*arguments)[0], (*arguments)[1]);
    ++*arguments;
    --*count;
    gs::makeMemoryScarce();
    const Seeds seeds = target->seeds();
    for (size_t seed = 0; seed < seeds.size() && std::filesystem::is_directory((*arguments)[1]); ++seed)
        std::ofstream(fmt::format("{}/seed-{}", (*arguments)[1], seed), std::ios::binary) << seeds[seed];
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed)
{
    std::mt19937 random(seed);
    if (!target->prototype || random() % 8 == 0)
        return LLVMFuzzerMutate(data, size, room);
    return withFieldsChanged(viewOf(data, size), *target->prototype, random).copy(reinterpret_cast<char*>(data), room);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
    target->accepts(viewOf(data, size));
    return 0;
}
}
