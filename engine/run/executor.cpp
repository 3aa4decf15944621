#include "engine/run/executor.h"

#include "engine/tensor/cast.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

/// As TensorFlow's If and While judge a tensor.
bool isTrue(const Tensor& tensor)
{
    if (!tensor.shape().isScalar())
        return tensor.size() > 0;
    if (tensor.dtype() == DType::Bool)
        return *tensor.elements<bool>();
    return tensor.dtype() == DType::String ? !tensor.item<std::string>().empty()
                                           : cast(tensor, DType::Bool).item<bool>();
}

/// Anything out of range takes the last of `count` choices.
int choiceOf(const Tensor& index, int count)
{
    const int64_t choice = index.toInt();
    return choice >= 0 && choice < count ? static_cast<int>(choice) : count - 1;
}

/// A scalar of four bytes at most, of the commonest dtypes.
bool isWord(const Tensor& tensor)
{
    constexpr auto bit = [](DType dtype) { return 1U << static_cast<int>(dtype); };
    return !tensor.buffer() && tensor.rank() == 0
        && (bit(tensor.dtype()) & (bit(DType::Float32) | bit(DType::Int32) | bit(DType::Bool)));
}

class Executor {
public:
    Executor(const Plan& plan, State& state, const Environment& environment)
        : m_plan(plan)
        , m_state(state)
        , m_environment(environment)
        , m_slots(state.values.data())
        , m_flags(state.flags.data())
    {
    }

    /// Out of line, so that its locals get registers. They reach the state only when somebody may look.
    template <bool isWatched>
    [[gnu::noinline]] Halt run(const Control& control)
    {
        static const std::atomic<bool> calm = false;
        const std::atomic<bool>& interrupt = control.interrupt ? *control.interrupt : calm;
        const Step* const first = m_plan.steps.data();
        const uint8_t* const traps = control.traps.data();
        uint8_t* const flags = m_flags;
        int64_t* const ranAt = m_state.ranAt.data();
        const int64_t untilStep = control.untilStep;
        int64_t count = m_state.steps;
        int position = m_state.next;
        int last = m_state.last;
        const auto publish = [&] {
            m_state.steps = count;
            m_state.next = position;
            m_state.last = last;
        };
        try {
            for (const Step* step = first + position;;) {
                const uint8_t trap = isWatched ? traps[position] : 0;
                int jump = noJump;
                bool live = !(flags[step->guards[0]] | flags[step->guards[1]]);
                if (live) [[likely]] {
                    if (trap & Control::Before) [[unlikely]] {
                        publish();
                        control.before(position);
                    }
                    live = perform(*step, jump);
                } else {
                    jump = skip(*step);
                }
                if (step->flag != unusedFlag)
                    flags[step->flag] = !live;
                release(*step);

                const int performed = position;
                const bool counts = live && step->isCounted;
                if (counts) [[likely]] {
                    ranAt[position] = ++count;
                    last = position;
                }
                if (jump == noJump) [[likely]] {
                    ++position;
                    ++step;
                } else if (step->action == Action::End) {
                    publish();
                    return Halt::Finished;
                } else {
                    position = jump;
                    step = first + jump;
                }

                if ((trap & Control::After) && live) [[unlikely]] {
                    publish();
                    if (control.after(performed))
                        return Halt::Trapped;
                }
                if ((count >= untilStep || interrupt.load(std::memory_order_relaxed)) && counts) [[unlikely]] {
                    publish();
                    return count >= untilStep ? Halt::ReachedStep : Halt::Interrupted;
                }
            }
        } catch (...) {
            publish();
            throw;
        }
    }

private:
    static constexpr int noJump = -1;

    [[gnu::always_inline]] void release(const Step& step)
    {
        for (const int slot : step.releases) {
            if (m_slots[slot].buffer()) [[unlikely]]
                m_slots[slot].clear();
        }
    }

    /// False if the step turns out to be dead.
    [[gnu::always_inline]] bool perform(const Step& step, int& jump)
    {
        const Wiring& wiring = step.wiring;
        if (step.action == Action::Compute) {
            Call call(m_slots, wiring, m_state.resources, m_environment);
            step.kernel(call);
            return true;
        }
        if (step.action == Action::Forward) {
            forward(wiring, 0, 0);
            return true;
        }
        switch (step.action) {
        case Action::Read:
            read(wiring);
            break;
        case Action::Switch:
            route(step);
            break;
        case Action::Merge:
            return merge(step, firstLive(step.operands));
        case Action::LoopMerge:
            return merge(step, m_state.iterations[step.block] > 0 ? 1 - step.operands[2] : step.operands[2]);
        case Action::BeginLoop:
            m_state.iterations[(&step + 1)->block] = -1;
            break;
        case Action::Iterate:
            ++m_state.iterations[step.block];
            break;
        case Action::RepeatIfLive:
            jump = firstLive(step.operands) >= 0 ? step.target : noJump;
            break;
        case Action::LeaveUnless:
            jump = isTrue(m_slots[wiring.inputs[0]]) ? noJump : step.target;
            break;
        case Action::Branch:
            jump = step.operands[branchOf(step)];
            break;
        case Action::Jump:
            jump = step.target;
            break;
        case Action::End:
            jump = 0;
            break;
        case Action::Compute:
        case Action::Forward:
        case Action::Mark:
        case Action::ExpectLive:
            break;
        }
        return true;
    }

    /// Gives the position to jump to, if any.
    int skip(const Step& step)
    {
        require(step.action != Action::ExpectLive, "its function returns a value from a branch that was not taken");
        if (step.node->role == Role::Switch && step.isCounted)
            std::fill_n(m_flags + step.flag + 1, step.node->outputCount(), 1);
        return step.target;
    }

    [[gnu::always_inline]] void forward(const Wiring& wiring, int input, int output)
    {
        Tensor& source = m_slots[wiring.inputs[input]];
        Tensor& target = m_slots[wiring.firstOutput + output];
        // A loop's counters are overwritten in place. Reading all of a tensor whose one number has just been stored
        // would stall the processor.
        if (isWord(source) && source.dtype() == target.dtype() && target.rank() == 0 && !target.buffer()) [[likely]] {
            if (source.dtype() == DType::Bool)
                *target.mutableElements<bool>() = *source.elements<bool>();
            else
                std::memcpy(target.mutableBytes(), source.bytes(), sizeof(int32_t));
        } else if (source.buffer() && input < 32 && (wiring.expiring >> input & 1)) {
            target = std::move(source);
        } else {
            target = source;
        }
    }

    void read(const Wiring& wiring)
    {
        const Tensor& source = m_slots[wiring.inputs[0]];
        m_slots[wiring.firstOutput] =
            source.dtype() == DType::Reference ? m_state.resources.get<Variable>(source).read() : source;
    }

    [[gnu::always_inline]] void route(const Step& step)
    {
        const Tensor& predicate = m_slots[step.wiring.inputs[1]];
        const int count = step.wiring.outputCount;
        require(predicate.shape().isScalar() && count > 0, "the condition must be a scalar, but has shape {}",
                predicate.shape());
        const int taken =
            count == 2 && predicate.dtype() == DType::Bool ? *predicate.elements<bool>() : choiceOf(predicate, count);
        uint8_t* const outputFlags = m_flags + step.flag + 1;
        if (count == 2)
            outputFlags[1 - taken] = 1;
        else
            std::fill_n(outputFlags, count, 1);
        outputFlags[taken] = 0;
        forward(step.wiring, 0, taken);
    }

    [[gnu::always_inline]] bool merge(const Step& step, int input)
    {
        if (input < 0 || m_flags[step.operands[input]])
            return false;
        forward(step.wiring, input, 0);
        Tensor& index = m_slots[step.wiring.firstOutput + 1];
        if (index.dtype() != DType::Int32)
            index.reset(DType::Int32, {});
        *index.mutableElements<int32_t>() = input;
        return true;
    }

    int firstLive(std::span<const int> flags) const
    {
        for (int position = 0; position < std::ssize(flags); ++position) {
            if (!m_flags[flags[position]])
                return position;
        }
        return -1;
    }

    int branchOf(const Step& step) const
    {
        const Tensor& condition = m_slots[step.wiring.inputs[0]];
        if (step.node->role == Role::If)
            return isTrue(condition) ? 0 : 1;
        return choiceOf(condition, static_cast<int>(step.operands.size()));
    }

    const Plan& m_plan;
    State& m_state;
    const Environment& m_environment;
    Tensor* m_slots;
    uint8_t* m_flags;
};

} // namespace

void State::begin(const Plan& plan, const std::map<TensorRef, Tensor>& feeds)
{
    next = 0;
    last = -1;
    stepsBeforeRun = steps;
    values.resize(plan.slotCount);
    flags.assign(plan.flagCount, 0);
    iterations.assign(plan.blocks.size(), 0);
    ranAt.resize(plan.steps.size());
    resources.dropTemporaries();
    for (const auto& [tensor, slot] : plan.feedSlots)
        values[slot] = feeds.at(tensor);
    for (const auto& [slot, value] : plan.constants)
        values[slot] = value;
}

const Tensor& State::valueAt(int slot) const
{
    const auto* variable =
        isHandle(values[slot]) ? dynamic_cast<const Variable*>(&resources.at(values[slot])) : nullptr;
    return variable ? variable->value : values[slot];
}

std::vector<int64_t> State::iterationsAt(const Plan& plan, int position) const
{
    std::vector<int64_t> result;
    for (int loop = plan.blocks[plan.steps[position].block].loop; loop > 0;
         loop = plan.blocks[plan.blocks[loop].parent].loop)
        result.insert(result.begin(), iterations[loop]);
    return result;
}

Halt execute(const Plan& plan, State& state, const Environment& environment, const Control& control)
{
    if (state.steps >= control.untilStep)
        return Halt::ReachedStep;
    const FlushDenormals flush;
    const auto failingNode = [&] { return plan.steps[state.next].node.path(); };
    try {
        Executor executor(plan, state, environment);
        return control.traps.empty() ? executor.run<false>(control) : executor.run<true>(control);
    } catch (Error& error) {
        if (error.node.empty())
            error.node = failingNode();
        throw;
    } catch (const std::bad_alloc&) {
        throw Error("there is no memory left", "Use a smaller batch.", failingNode());
    } catch (const std::exception& error) {
        throw Error(error.what(), "Check the shapes and attributes of this op.", failingNode());
    }
}

NamedTensors resultsOf(const Plan& plan, const State& state)
{
    NamedTensors results;
    for (const Plan::Result& result : plan.results) {
        const NodeRef node = result.fetch.tensor.node;
        const bool ran =
            plan.feedSlots.contains(result.fetch.tensor) || state.ranAt[plan.stepOf(node)] > state.stepsBeforeRun;
        if (!ran || state.flags[result.flag]) {
            if (result.fetch.isOptional)
                continue;
            throw Error("it lies on a branch that was not taken, so it has no value",
                        "Fetch the result of the cond instead, or feed a condition that takes this branch.",
                        node.path());
        }
        const Tensor& value = state.values[result.slot];
        const bool isVariable =
            value.dtype() == DType::Reference || (value.dtype() == DType::Resource && node->op == "VarHandleOp");
        if (result.fetch.isOptional
            && (isVariable ? !state.valueAt(result.slot).hasValue() : value.dtype() == DType::Resource))
            continue;
        results.emplace_back(result.fetch.name, isVariable ? state.resources.get<Variable>(value).read() : value);
    }
    return results;
}

} // namespace gs
