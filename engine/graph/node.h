#pragma once

#include "engine/graph/signature.h"

namespace tensorflow {
class NodeDef;
}

namespace gs {

/// An output of a node in the same Body. `node` is -1 where the file names something that does not exist.
struct Port {
    int node = -1;
    int output = 0;

    bool isValid() const { return node >= 0; }
    auto operator<=>(const Port&) const = default;
};

/// The part that a node plays in control flow. The Ref variants of an op share its role.
enum class Role : uint8_t {
    Plain,
    Argument, ///< A function's parameter.
    Switch,
    Merge,
    Enter,
    Exit,
    NextIteration,
    LoopCond,
    While,
    If,
    Case,
    Call,
};

/// What holds for all the nodes of one file.
struct Origin {
    int producer = 0; ///< The GraphDef version.
    std::shared_ptr<const void> owner; ///< Keeps the messages alive.
};

/// One op of a graph or function. Its texts point into the file's messages.
struct Node {
    std::string_view name; ///< Within its Body. See NodeRef::path() for the whole name.
    std::string_view op;
    std::string_view device;
    const OpSignature* signature = nullptr; ///< Null for a custom op.
    Role role = Role::Plain;
    int frame = -1; ///< The innermost v1 loop that it runs in. An Enter is outside its loop, and an Exit inside.
    std::vector<Port> inputs;
    std::vector<int> controls;
    std::vector<DType> outputTypes; ///< One for each output; Invalid where unknown.
    std::string problem; ///< Why it cannot run, if the file is at fault: a missing input, an illegal cycle.
    const tensorflow::NodeDef* def = nullptr;
    const Origin* origin = nullptr;

    int inputCount() const { return static_cast<int>(inputs.size()); }
    int outputCount() const { return static_cast<int>(outputTypes.size()); }
    bool isStateful() const { return !signature || signature->isStateful; }
    bool hasCallees() const { return role >= Role::While; }

    /// The file's value, else the op's default.
    std::optional<Attr> findAttr(std::string_view attr) const;
    bool hasAttr(std::string_view attr) const;
    /// T is one of Attr's types. Throws if the attribute is missing or has another type.
    template <class T>
    T attr(std::string_view attr) const;
    /// For an attribute that only some versions of an op have.
    template <class T>
    T attrOr(std::string_view name, T fallback) const
    {
        return hasAttr(name) ? attr<T>(name) : fallback;
    }
    /// Those that the file gives, sorted.
    std::vector<std::string_view> attrNames() const;
    /// The shape of a tensor attribute, without reading its elements.
    Shape tensorAttrShape(std::string_view attr) const;

    /// The dtypes that an argument of the signature stands for, one for each of its tensors.
    std::vector<DType> typesOf(const ArgSignature& arg) const;
    /// The position of the first tensor of the signature's input with that name, or -1.
    int inputNamed(std::string_view arg) const;
    /// The argument that an input or output belongs to; null where the signature does not say.
    const ArgSignature* inputArg(int input) const;
    const ArgSignature* outputArg(int output) const;
};

} // namespace gs
