#pragma once

#include "engine/ops/call.h"
#include "engine/ops/inference.h"

#include <unordered_map>

namespace gs {

/// Reads a node's attributes, once, and gives its kernel. Throws on a value that is wrong or not implemented.
using KernelFactory = std::function<Kernel(const Node&)>;

/// All that GraphStep knows about one op type, beyond its signature.
struct Op {
    std::string_view name;
    KernelFactory kernel; ///< Empty for an op that has a shape rule alone.
    ShapeRule shape;
};

/// For a kernel that needs no attributes.
inline KernelFactory always(Kernel kernel)
{
    return [kernel = std::move(kernel)](const Node&) { return kernel; };
}

class OpRegistry {
public:
    void add(Op op);
    void add(std::initializer_list<Op> ops);
    /// Other names for an op that has been added, such as its older versions.
    void alias(std::string_view op, std::initializer_list<std::string_view> others);

    const Op* find(std::string_view name) const;
    /// Sorted by name.
    std::vector<const Op*> all() const;

private:
    std::unordered_map<std::string_view, Op> m_ops;
};

/// Every family's ops.
const OpRegistry& opRegistry();

/// The node has a kernel, or is control flow that the executor runs itself.
bool canRun(const Node& node);

} // namespace gs
