#include "engine/build/gradients.h"
#include "engine/build/importing.h"
#include "engine/script/bindings.h"
#include "proto/graph.pb.h"

namespace gs::script {

using namespace build;
using build::Values;

namespace {

using PlainOperand = std::variant<Value, Tensor>;
constexpr auto borrowed = py::return_value_policy::reference;

/// pybind11 cannot hold a pointer to const.
struct Traced {
    FunctionPtr function;
};

Operand operandOf(const PlainOperand& plain)
{
    return std::visit([](const auto& operand) { return Operand(operand); }, plain);
}

GraphBuilder& here(GraphBuilder& builder)
{
    builder.context().line = currentLine();
    return builder;
}

/// What the builder adds after the callback belongs to the line that it was at before.
template <class Result, class... Arguments>
std::function<Result(Arguments...)> callback(Builder& builder, const py::function& function)
{
    return [&builder, &function](Arguments... arguments) {
        const int line = builder.context().line;
        auto result = function(arguments...).template cast<Result>();
        builder.context().line = line;
        return result;
    };
}

Operation* add(GraphBuilder& builder, std::string_view op, const std::vector<PlainOperand>& inputs,
               const py::dict& attrs, std::string_view name, std::vector<int> listLengths)
{
    OpRequest request{.op = op, .attrs = attrsFor(op, attrs), .name = name, .listLengths = std::move(listLengths)};
    std::ranges::transform(inputs, std::back_inserter(request.inputs), operandOf);
    return &here(builder).add(request);
}

/// A Placeholder at the top level, or a Const for a small known value, for something from outside the graph.
Value standIn(GraphBuilder& builder, const Fact& fact, std::string_view name)
{
    const SavedContext saved(builder);
    builder.context() = {.block = &builder.top(), .line = currentLine()};
    if (fact.value.hasValue() && !fact.isPartial)
        return builder.constant(fact.value, name);
    const Value value = builder.placeholder(fact.dtype, fact.shape, name);
    value.op->facts[0].contents = fact.contents;
    return value;
}

Fact factOf(DType dtype, const Shape& shape, const std::optional<Tensor>& value, std::vector<Fact> contents)
{
    return {.dtype = dtype, .shape = shape, .value = value.value_or(Tensor()), .contents = std::move(contents)};
}

Form formOf(bool isFunctional)
{
    return isFunctional ? Form::Functions : Form::Frames;
}

Values addCond(GraphBuilder& builder, bool isFunctional, Value predicate, const py::function& whenTrue,
               const py::function& whenFalse, std::string_view name)
{
    return cond(here(builder), formOf(isFunctional), predicate, callback<Values>(builder, whenTrue),
                callback<Values>(builder, whenFalse), name);
}

Values addCase(GraphBuilder& builder, Value index, const std::vector<py::function>& branches, std::string_view name)
{
    std::vector<BranchMaker> makers;
    for (const py::function& branch : branches)
        makers.push_back(callback<Values>(builder, branch));
    return switchCase(here(builder), index, makers, name);
}

Values addLoop(GraphBuilder& builder, bool isFunctional, Values initial, const py::function& condition,
               const py::function& body, std::vector<Shape> invariants, Value limit, std::string_view name)
{
    return whileLoop(here(builder), formOf(isFunctional),
                     {std::move(initial), callback<Value, const Values&>(builder, condition),
                      callback<Values, const Values&>(builder, body), std::move(invariants), limit, name});
}

Traced trace(GraphBuilder& builder, std::string_view name, const std::vector<std::pair<std::string, Fact>>& named,
             const py::function& body)
{
    std::vector<Parameter> parameters;
    for (const auto& [parameter, fact] : named)
        parameters.push_back({parameter, fact});
    return {traceFunction(here(builder), name, parameters, callback<Values, const Values&>(builder, body))};
}

Values addGradients(GraphBuilder& builder, Values ys, Values xs, Values seeds, Values stops, std::string_view name,
                    const py::function& rule)
{
    const auto apply = callback<std::optional<Values>, const std::string&, Operation*, const Values&>(builder, rule);
    const CustomRule custom = [&](const std::string& ruleName, Operation& operation, const Values& incoming) {
        return apply(ruleName, &operation, incoming);
    };
    return gradients(here(builder), {std::move(ys), std::move(xs), std::move(seeds), std::move(stops), name, custom});
}

/// One whose nodes have been imported.
GraphVariable variableOf(Value handle, Value initialValue, Value value, Operation* initializer)
{
    return {std::string(handle.op->node.name), handle, initialValue, value, initializer, value.dtype(), value.shape()};
}

const GraphVariable* addVariable(GraphBuilder& builder, bool isShared, std::string name,
                                 const py::function& initialValue, const Shape& shape, DType dtype, bool isTrainable,
                                 bool isResource)
{
    const VariableRequest request{std::move(name),
                                  [&] { return operandOf(callback<PlainOperand>(builder, initialValue)()); },
                                  shape.hasRank() ? std::optional(shape) : std::nullopt,
                                  dtype,
                                  isTrainable,
                                  isResource};
    return isShared ? &here(builder).variables.get(request) : &here(builder).variables.create(request);
}

std::map<std::string, Operation*> importDefinition(GraphBuilder& builder, const MessageRef& definition,
                                                   std::string_view prefix, const std::map<std::string, Value>& inputs)
{
    const auto def = std::dynamic_pointer_cast<const tensorflow::GraphDef>(definition.message);
    require(def != nullptr, "expected a GraphDef, but got a {}", definition.message->GetTypeName());
    return importGraph(here(builder), Graph(def), prefix, inputs);
}

void bindParts(py::module_& module)
{
    py::class_<Fact>(module, "Fact")
        .def(py::init(&factOf))
        .def_readonly("dtype", &Fact::dtype)
        .def_readonly("shape", &Fact::shape)
        .def_readonly("contents", &Fact::contents, py::return_value_policy::copy);
    py::class_<build::Block>(module, "Block")
        .def_readonly("operations", &build::Block::operations, borrowed)
        .def("size", [](const build::Block& self) { return self.operations.size(); })
        .def("captures",
             [](const build::Block& self) {
                 return std::vector<std::pair<Value, Value>>(self.captured.begin(), self.captured.end());
             })
        .def(
            "find",
            [](const build::Block& self, std::string_view name) {
                return self.byName.contains(name) ? self.byName.at(name) : nullptr;
            },
            borrowed);
    py::class_<Operation>(module, "Operation")
        .def("identity",
             [](const Operation& self) { return py::make_tuple(self.node.name, self.node.op, self.node.device); })
        .def(
            "graph", [](const Operation& self) { return self.block->graph; }, borrowed)
        .def("dtypes",
             [](Operation& self) {
                 constexpr int referenceOffset = 100;
                 std::vector<int> numbers;
                 for (const Value value : self.outputs())
                     numbers.push_back(static_cast<int>(value.dtype()) + (value.isReference() ? referenceOffset : 0));
                 return numbers;
             })
        .def("fact", [](const Operation& self, int output) { return self.facts.at(output); })
        .def("constant",
             [](Operation& self, int output) {
                 return py::cast(self.output(output).constant(), py::return_value_policy::copy);
             })
        .def("definition", [](const Operation& self) { return copyOf(*self.node.def); })
        .def_readonly("index", &Operation::index)
        .def_readonly("inputs", &Operation::inputs)
        .def_readonly("controls", &Operation::controls, borrowed);
    py::class_<Context>(module, "Context")
        .def_readwrite("name_scope", &Context::nameScope)
        .def_readwrite("device", &Context::device)
        .def_readwrite("controls", &Context::controls, borrowed)
        .def_readwrite("variable_scope", &Context::variableScope)
        .def_property(
            "reuse", [](const Context& self) { return static_cast<int>(self.reuse); },
            [](Context& self, int reuse) { self.reuse = static_cast<Context::Reuse>(reuse); });
    py::class_<GraphVariable>(module, "Variable")
        .def(py::init(&variableOf))
        .def("parts", [](const GraphVariable& self) {
            return py::make_tuple<borrowed>(self.handle, self.initialValue, self.value, self.initializer, self.dtype,
                                            self.shape);
        });
    py::class_<Traced>(module, "Function").def("parts", [](const Traced& self) {
        const Function& function = *self.function;
        return py::make_tuple<borrowed>(function.name, function.graph, function.arguments, function.captures,
                                        function.results, function.effects);
    });
    module.def("merge_devices", mergeDevices);
}

} // namespace

void bindBuilder(py::module_& module)
{
    bindParts(module);
    using Self = GraphBuilder;
    py::class_<Self>(module, "Builder")
        .def(py::init())
        .def(
            "context", [](Self& self) { return &self.context(); }, borrowed)
        .def(
            "graph", [](Self& self) { return &self.graph(); }, borrowed)
        .def("add", add, borrowed)
        .def("stand_in", standIn)
        .def(
            "group",
            [](Self& self, std::vector<Operation*> operations, std::string_view name) {
                return &here(self).group(std::move(operations), name);
            },
            borrowed)
        .def("set_shape", &Self::setShape)
        .def("capture", &Self::capture)
        .def("unique_name", &Self::uniqueName)
        .def("open_name_scope", &Self::openNameScope)
        .def("cond", addCond)
        .def("switch_case", addCase)
        .def("while_loop", addLoop)
        .def("trace", trace)
        .def(
            "call",
            [](Self& self, const Traced& traced, Values arguments) {
                return &call(here(self), *traced.function, std::move(arguments));
            },
            borrowed)
        .def("keep_intermediates",
             [](Self& self, Operation& caller) { return Traced{keepIntermediates(self, caller)}; })
        .def("gradients", addGradients)
        .def("import_graph", importDefinition, borrowed)
        .def("definition",
             [](Self& self, const build::Block& graph) { return copyOf(self.snapshot(graph)->model->graph().def()); })
        .def("variable", addVariable, borrowed)
        .def("open_variable_scope",
             [](Self& self, std::string_view name, int reuse, bool makeUnique) {
                 self.variables.openScope(name, static_cast<Context::Reuse>(reuse), makeUnique);
             })
        .def("read", [](Self& self, const GraphVariable& variable) { return here(self).variables.read(variable); })
        .def("assign",
             [](Self& self, const GraphVariable& variable, const PlainOperand& value, int change,
                std::string_view name) {
                 return here(self).variables.assign(variable, operandOf(value), static_cast<Variables::Change>(change),
                                                    name);
             });
}

} // namespace gs::script
