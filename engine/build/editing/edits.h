#pragma once

#include "engine/build/editing/draft.h"

// What the editor does. Nodes are named by their top-level names. Each function throws an Error that gives the reason,
// and may then leave the draft half changed: work on a copy.

namespace gs::build {

using Names = std::vector<std::string>;

/// From a line such as "Exp", "Mul x, 0.5" or "y = MatMul a b". Inputs that it leaves out are unconnected, and
/// attributes that have no default get a usual value. Gives the new node's name.
std::string addOp(Draft& draft, std::string_view line);

/// `source` is a tensor's name, a literal that becomes a constant, or empty to disconnect. The position after a list's
/// last adds to it. Dtypes follow downstream, and a value from outside a v1 loop enters it through a new Enter.
/// A wire is refused if its dtype or shape does not fit, if it closes a cycle, or if it leaves a loop.
void connectInput(Draft& draft, const std::string& node, int input, std::string_view source);
/// The names are separated by commas.
void setControlInputs(Draft& draft, const std::string& node, std::string_view names);

/// An attribute as the user sees it.
struct AttrField {
    std::string name;
    std::string text;
    bool isEditable = true; ///< Not if it follows from the inputs, or is too large to show.
};

std::vector<AttrField> attrFields(const Node& node);
/// Reads what attrFields() writes. An empty text puts the default back.
void setAttribute(Draft& draft, const std::string& node, const std::string& attr, std::string_view text);

/// The constants under the node's name follow it. With a last slash, `from` is a scope.
Renames renameNodes(Draft& draft, const std::string& from, const std::string& to);
/// Puts the nodes in a new scope, inside the one that they share.
Renames groupNodes(Draft& draft, const Names& nodes, const std::string& scope);
/// With the constants under their names that nothing else uses.
void deleteNodes(Draft& draft, const Names& nodes);

/// A GraphDef of the nodes, the constants under their names and the functions that they call.
std::string copyNodes(const Draft& draft, const Names& nodes);
/// Gives the new nodes' names. They keep the inputs that this graph has.
Names pasteNodes(Draft& draft, std::string_view copied);

enum class Template { Loop, Cond };
/// A small working example in TensorFlow 1's form, whose nodes can all be edited. Gives its result's name.
std::string addTemplate(Draft& draft, Template kind);

/// Why each top-level node cannot run, by index: an open input, a wrong dtype or shape, a bad attribute.
std::map<int, std::string> findProblems(const Model& model);

} // namespace gs::build
