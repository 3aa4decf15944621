#pragma once

#include "engine/analysis/model.h"
#include "engine/build/operation.h"

#include <deque>

namespace google::protobuf {
class Arena;
}

namespace gs::build {

struct LibraryFunction;
using Library = std::map<std::string, std::shared_ptr<const LibraryFunction>>;

struct OpRequest {
    std::string_view op;
    std::vector<Operand> inputs; ///< With lists flattened.
    Attrs attrs; ///< Dtypes and list lengths that follow from the inputs may be left out.
    std::string_view name; ///< Empty for the op's type. With a trailing slash it is taken as it stands.
    std::vector<int> listLengths; ///< Of each list argument. Needed only where they differ.
    std::vector<Operation*> controls; ///< Besides the context's.
};

/// What new operations take from their surroundings. To leave a `with` block, assign a copy made before it.
struct Context {
    Block* block = nullptr;
    std::string nameScope; ///< Empty, or with a trailing slash.
    std::string device; ///< See mergeDevices().
    std::vector<Operation*> controls;
    std::string variableScope; ///< Without a trailing slash.
    enum Reuse { Never, Always, Auto } reuse = Never;
    int line = 0;
};

/// A graph at one moment. Immutable, safe to share between threads, and independent of its Builder.
/// Its top-level nodes have their operations' indices.
struct Snapshot {
    ModelPtr model;
    std::vector<int> lines;
    Library library;

    /// The source line that made a node, in a function too, or 0.
    int lineOf(NodeRef node) const;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

/// Makes a graph op by op, naming nodes as TensorFlow does and inferring shapes as it goes. For one thread at a time.
/// See also control_flow.h, variables.h, gradients.h and importing.h.
class Builder {
public:
    Builder();
    ~Builder();
    Builder(const Builder&) = delete;
    Builder& operator=(const Builder&) = delete;

    Block& top() { return m_blocks.front(); }
    Context& context() { return m_context; }
    /// The top level, or the function that is being built.
    Block& graph() const { return *m_context.block->graph; }

    /// Inputs from outside the current function, branch or loop are brought in. Throws, naming the node,
    /// a TypeMismatch if dtypes do not fit and an Error if shapes or attributes do not.
    Operation& add(const OpRequest& request);
    /// The first output of a new operation.
    Value op(std::string_view op, std::vector<Operand> inputs, Attrs attrs = {}, std::string_view name = {});
    Value constant(const Tensor& value, std::string_view name = {});
    Value placeholder(DType dtype, const Shape& shape, std::string_view name = {});
    /// A NoOp that waits for them all.
    Operation& group(std::vector<Operation*> operations, std::string_view name = "group_deps");

    /// Adds to what is known of a shape. Throws if it contradicts that.
    void setShape(Value value, const Shape& shape);
    /// The value as the current block sees it. Throws if it belongs to another graph, or to a finished loop.
    Value capture(Value value);

    /// The name within the current scope, with "_1" and so on if it is taken.
    std::string uniqueName(std::string_view name, bool markAsUsed = true);
    /// Enters a fresh scope, and gives its whole name with a trailing slash. A name that has such a slash is entered
    /// as it stands, and an empty one is the root.
    std::string openNameScope(std::string_view name);

    /// Snapshots list the variable as one that training changes.
    void markTrainable(std::string name) { m_trainableVariables.push_back(std::move(name)); }

    /// Of the top level, or of a function as a graph of its own. It shares its nodes with the builder,
    /// and is the same object until something changes.
    SnapshotPtr snapshot(const Block& graph);
    SnapshotPtr snapshot() { return snapshot(top()); }

    // For the rest of this layer.

    Block& addBlock(Block::Kind kind);
    Flow& keep(std::unique_ptr<Flow> flow);
    Library& library() { return m_library; }
    /// An empty NodeDef that lives as long as the builder and its snapshots.
    tensorflow::NodeDef& newDef();
    /// Adds a finished NodeDef to a block, with nothing captured, inferred or checked. Its inputs are rewritten.
    Operation& place(Block& block, tensorflow::NodeDef& def, Values inputs, std::vector<Operation*> controls,
                     std::vector<Fact> facts);
    /// The operation's NodeDef, to be changed. Snapshots keep the old one.
    tensorflow::NodeDef& edit(Operation& operation);
    /// After a change of `inputs` or `controls`.
    void rewire(Operation& operation);

private:
    Operation& adopt(Operation operation);

    std::shared_ptr<google::protobuf::Arena> m_arena;
    Origin m_origin;
    std::deque<Block> m_blocks;
    std::deque<Operation> m_operations;
    std::vector<std::unique_ptr<Flow>> m_flows;
    Library m_library;
    Context m_context;
    std::vector<std::string> m_trainableVariables;
    std::map<const Block*, SnapshotPtr> m_snapshots;
    int m_generation = 0;
};

/// Puts the builder's context back when it goes.
class SavedContext {
public:
    explicit SavedContext(Builder& builder)
        : m_builder(builder)
        , m_saved(builder.context())
    {
    }
    ~SavedContext() { m_builder.context() = std::move(m_saved); }
    SavedContext(const SavedContext&) = delete;

private:
    Builder& m_builder;
    Context m_saved;
};

/// An inner device over an outer one, spelled in full: "/job:a" and "/gpu:1" give "/job:a/device:GPU:1".
std::string mergeDevices(std::string_view outer, std::string_view inner);

/// Throws unless TensorFlow accepts it as a node's name.
void checkNodeName(std::string_view name);

} // namespace gs::build
