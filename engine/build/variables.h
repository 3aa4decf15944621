#pragma once

#include "engine/build/builder.h"

#include <set>

namespace gs::build {

struct VariableRequest {
    std::string name = "Variable";
    /// Runs at the top level, inside the variable's name scope. A literal is named "initial_value".
    std::function<Operand()> initialValue;
    std::optional<Shape> shape; ///< Otherwise the initial value's.
    DType dtype = DType::Invalid; ///< If given, a reused variable must have it.
    bool isTrainable = true;
    bool isResource = false;
};

struct GraphVariable {
    std::string name; ///< Its node's.
    Value handle; ///< The reference or the resource. Assign to it, and ask for gradients by it.
    Value initialValue;
    Value value; ///< Fetch this to see the variable.
    Operation* initializer = nullptr;
    DType dtype = DType::Invalid;
    Shape shape;

    bool isResource() const { return handle.dtype() == DType::Resource; }
};

/// One graph's variables and variable scopes.
class Variables {
public:
    explicit Variables(Builder& builder)
        : m_builder(builder)
    {
    }

    /// As tf.Variable: always a new one, with a unique name in the name scope.
    const GraphVariable& create(const VariableRequest& request);
    /// As tf.get_variable: named within the variable scope, and made or found as the context's `reuse` says.
    const GraphVariable& get(const VariableRequest& request);

    /// Enters a variable scope and a name scope. Never, as `reuse`, keeps the enclosing scope's choice.
    /// With `makeUnique`, as for a default name, a name that has been opened before gets a suffix.
    void openScope(std::string_view name, Context::Reuse reuse = Context::Never, bool makeUnique = false);

    /// Its value for an operation that is about to be added: a resource is read anew each time.
    Value read(const GraphVariable& variable);
    enum Change { Set, Add, Subtract };
    /// Gives the new value.
    Value assign(const GraphVariable& variable, const Operand& value, Change change = Set, std::string_view name = {});

private:
    const GraphVariable& make(const VariableRequest& request, const std::string& scope, bool inInitializerScope);

    Builder& m_builder;
    std::deque<GraphVariable> m_all;
    std::map<std::string, const GraphVariable*> m_shared;
    std::set<std::string> m_openedScopes;
};

} // namespace gs::build
