#include "engine/build/variables.h"

#include "engine/build/capturing.h"

namespace gs::build {
namespace {

std::string within(const std::string& scope, std::string_view name)
{
    return scope.empty() ? std::string(name) : fmt::format("{}/{}", scope, name);
}

void checkReused(const GraphVariable& variable, const VariableRequest& request)
{
    require(!request.shape || request.shape->isCompatibleWith(variable.shape),
            "the variable {} has the shape {}, and cannot be shared as {}", variable.name, variable.shape,
            request.shape.value_or(Shape{}));
    require(request.dtype == DType::Invalid || request.dtype == variable.dtype,
            "the variable {} is {}, and cannot be shared as {}", variable.name, variable.dtype, request.dtype);
}

void checkAssignable(const GraphVariable& variable, const Shape& shape)
{
    require(variable.shape.isCompatibleWith(shape), "the variable {} has the shape {}, but the value has the shape {}",
            variable.name, variable.shape, shape);
}

} // namespace

const GraphVariable& Variables::create(const VariableRequest& request)
{
    const Inside inside(m_builder.top());
    return make(request, m_builder.openNameScope(request.name), false);
}

const GraphVariable& Variables::get(const VariableRequest& request)
{
    const Context::Reuse reuse = m_builder.context().reuse;
    const std::string name = within(m_builder.context().variableScope, request.name);
    if (const auto found = m_shared.find(name); found != m_shared.end()) {
        if (reuse == Context::Never)
            throw Error(fmt::format("the variable {} already exists", name),
                        "To share it, set reuse=True or reuse=tf.AUTO_REUSE in its variable scope.");
        checkReused(*found->second, request);
        return *found->second;
    }
    if (reuse == Context::Always)
        throw Error(fmt::format("the variable {} does not exist, or was not created with get_variable", name),
                    "To create it where it is missing, set reuse=tf.AUTO_REUSE in its variable scope.");
    const Inside inside(m_builder.top(), "");
    const GraphVariable& variable = make(request, m_builder.openNameScope(name), true);
    return *(m_shared[name] = &variable);
}

const GraphVariable& Variables::make(const VariableRequest& request, const std::string& scope, bool inInitializerScope)
{
    if (inInitializerScope)
        m_builder.openNameScope("Initializer");
    const Operand initial = request.initialValue();
    m_builder.context().nameScope = scope;
    GraphVariable variable{.name = scope.substr(0, scope.size() - 1)};
    variable.initialValue = initial.value ? initial.value : m_builder.constant(initial.literal, "initial_value");
    variable.dtype = variable.initialValue.dtype();
    variable.shape = request.shape.value_or(variable.initialValue.shape());
    checkAssignable(variable, variable.initialValue.shape());

    Attrs attrs{{"dtype", variable.dtype}, {"shape", variable.shape}};
    if (request.isResource)
        attrs.emplace_back("shared_name", variable.name);
    variable.handle = m_builder.op(request.isResource ? "VarHandleOp" : "VariableV2", {}, attrs, scope);
    variable.initializer = &m_builder.add(
        {request.isResource ? "AssignVariableOp" : "Assign", {variable.handle, variable.initialValue}, {}, "Assign"});
    variable.value = request.isResource
        ? m_builder.op("ReadVariableOp", {variable.handle}, {{"dtype", variable.dtype}}, "Read/ReadVariableOp")
        : m_builder.op("Identity", {variable.handle}, {}, "read");

    if (request.isTrainable)
        m_builder.markTrainable(variable.name);
    return m_all.emplace_back(std::move(variable));
}

void Variables::openScope(std::string_view name, Context::Reuse reuse, bool makeUnique)
{
    Context& context = m_builder.context();
    std::string chosen(name);
    for (int suffix = 1; makeUnique && m_openedScopes.contains(within(context.variableScope, chosen)); ++suffix)
        chosen = fmt::format("{}_{}", name, suffix);
    if (!chosen.empty()) {
        m_builder.openNameScope(name);
        context.variableScope = within(context.variableScope, chosen);
    }
    // Opening a scope again starts its default names afresh, so that a second pass finds the same variables.
    m_openedScopes.erase(m_openedScopes.lower_bound(context.variableScope + '/'),
                         m_openedScopes.lower_bound(context.variableScope + char('/' + 1)));
    m_openedScopes.insert(context.variableScope);
    context.reuse = reuse == Context::Never ? context.reuse : reuse;
}

Value Variables::read(const GraphVariable& variable)
{
    return variable.isResource() ? m_builder.op("ReadVariableOp", {variable.handle}, {{"dtype", variable.dtype}})
                                 : variable.value;
}

Value Variables::assign(const GraphVariable& variable, const Operand& value, Change change, std::string_view name)
{
    checkAssignable(variable, value.value ? value.value.shape() : value.literal.shape());
    const std::string op = change == Set ? "Assign" : change == Add ? "AssignAdd" : "AssignSub";
    if (!variable.isResource())
        return m_builder.op(op, {variable.handle, value}, {}, name);
    Operation& write = m_builder.add({op + "VariableOp", {variable.handle, value}, {{"dtype", variable.dtype}}, name});
    const SavedContext saved(m_builder);
    m_builder.context().controls.push_back(&write);
    return read(variable);
}

} // namespace gs::build
