#pragma once

#include "engine/graph/graph.h"

#include <set>

namespace tensorflow {
class FunctionDef;
}

namespace google::protobuf {
class MessageLite;
}

namespace gs::build {

/// The GraphDef version of TensorFlow 1.15, which has every op that the builder writes.
inline constexpr int producerVersion = 134;

void setAttr(tensorflow::NodeDef& def, const std::string& name, const Attr& value);

/// As a signature spells it: "int", "list(shape)". Empty for an empty list.
std::string_view attrTypeOf(const Attr& value);

/// The value as the signature's type, such as a float for an int. Throws if it cannot be that.
Attr fitAttr(const AttrSignature& signature, const Attr& value);

/// As a GraphDef spells an input: "node" or "node:2".
std::string inputText(std::string_view node, int output);

/// Adds the names that a node may call: its op, and the functions in its attributes.
void collectCallees(const tensorflow::NodeDef& def, std::set<std::string>& names);

using FunctionFinder = std::function<const tensorflow::FunctionDef*(const std::string&)>;

/// The functions among `names`, and all that they call. `find` gives null for a name that is no function.
std::map<std::string, const tensorflow::FunctionDef*> reachableFunctions(std::set<std::string> names,
                                                                         const FunctionFinder& find);

/// Renames the nodes that a node asks to be placed with. Those for which `rename` gives nothing are dropped.
void renameColocations(tensorflow::NodeDef& def, const std::function<std::string(const std::string&)>& rename);

/// A copy of a node's message that means the same in a graph of today's version.
void copyModernised(const Node& node, tensorflow::NodeDef& def);

/// For a copy of one of `body`'s nodes under `prefix`: renames its loop's frame and the nodes it is placed with.
void relocate(tensorflow::NodeDef& copy, const Node& node, const Body& body, const std::string& prefix,
              const std::function<std::string(int)>& newName);

/// Adds a message, without copying it, to a graph that lives in an arena. The caller must keep it alive.
void lend(tensorflow::GraphDef& graph, const tensorflow::NodeDef& node);
void lend(tensorflow::GraphDef& graph, const tensorflow::FunctionDef& function);

/// The same bytes for the same contents.
std::string canonicalBytes(const google::protobuf::MessageLite& message);

/// Throws if a function would take the name of a different one. `existing` may be null.
void checkSameFunction(const tensorflow::FunctionDef* existing, const tensorflow::FunctionDef& added);

} // namespace gs::build
