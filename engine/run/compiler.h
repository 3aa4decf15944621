#pragma once

#include "engine/run/plan.h"
#include "engine/run/schedule.h"

namespace gs {

/// Builds a Plan. compiler.cpp has single nodes, and compiler_blocks.cpp loops, branches and calls.
class Compiler {
public:
    explicit Compiler(const Request& request);

    std::shared_ptr<Plan> compile(const Graph& graph);

private:
    /// A tensor as its consumers find it.
    struct Operand {
        int slot = -1;
        int flag = alwaysLive;
        bool mayBeReference = false;
    };
    /// One site while its steps are being made.
    struct Scope {
        const Site& site;
        std::vector<bool> needed;
        std::vector<std::vector<Unit>> units;
        Plan::SiteLayout& layout;
        std::vector<int> flags; ///< For each node: whether it is dead.
        std::vector<bool> forwardsReference;
        std::span<const int> arguments; ///< The slots that the arguments come from.
    };

    void addRoot(NodeRef node);
    /// Gives the slots of the site's results.
    std::vector<int> compileSite(const Site& site, std::span<const int> arguments);
    Scope openScope(const Site& site, std::span<const int> arguments);
    void compileUnits(Scope& scope, int frame);
    void compileNode(Scope& scope, int index);
    void compileOp(Scope& scope, int index, Step step);
    void compileMerge(Scope& scope, int index);
    void compileFrame(Scope& scope, int frame);
    void compileCaller(Scope& scope, int index, Step step);
    void compileWhile(NodeRef node, std::span<const int> inputs, int firstOutput);
    void compileBranches(NodeRef node, std::span<const int> inputs, int firstOutput);
    void compileInto(const Site& site, std::span<const int> arguments, int firstOutput);

    Operand operandOf(const Scope& scope, Port port) const;
    /// A step for the node, guarded by everything that could make it dead.
    Step guardedStep(Scope& scope, int index);
    /// The slot with the operand's value, after a step that reads it if it may be a reference.
    int valueSlot(const Operand& operand, const Step& consumer);
    void wire(Step& step, std::span<const int> inputs, int firstOutput, int outputCount);
    int emit(Step step);
    int emit(Action action, NodeRef node, std::span<const int> inputs = {}, int output = -1);
    int beginLoop(NodeRef node);
    void openBlock(Block::Kind kind, NodeRef node, std::string role = {});
    void closeBlock();
    int position() const { return static_cast<int>(m_plan->steps.size()); }
    int newFlags(int count = 1) { return std::exchange(m_plan->flagCount, m_plan->flagCount + count); }
    int newSlots(int count = 1) { return std::exchange(m_plan->slotCount, m_plan->slotCount + count); }

    const Request& m_request;
    std::shared_ptr<Plan> m_plan = std::make_shared<Plan>();
    std::unordered_map<const Site*, std::vector<int>> m_roots;
    std::map<TensorRef, int> m_fetchFlags;
    int m_block = 0;
};

/// Makes each step free the values that nothing reads after it.
void planReleases(Plan& plan);

} // namespace gs
