#pragma once

#include "engine/build/builder.h"
#include "engine/build/defs.h"

namespace gs::build {

struct LibraryFunction {
    std::shared_ptr<const tensorflow::FunctionDef> def;
    std::vector<int> lines; ///< For each argument, and then for each node.
};

/// A block with its ends: a function, a branch, or a loop's condition or body.
struct Arm {
    Block* block = nullptr;
    Values arguments;
    Values results;
    std::vector<Operation*> effects; ///< What must run, whether or not the results need it.
};

/// Writes a function's block to the library. Its name is `stem` and a hash of its contents, so that functions from
/// different graphs never clash.
std::string defineFunction(const Arm& arm, std::string_view stem);

/// The part of a library that these names need.
Library neededBy(std::set<std::string> names, const Library& library);

} // namespace gs::build
