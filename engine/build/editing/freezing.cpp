// A frozen variable's handle becomes its value, so every node and function that passes the handle on changes type.

#include "engine/build/defs.h"
#include "engine/build/editing/cutting.h"
#include "proto/graph.pb.h"

namespace gs::build {
namespace {

using tensorflow::FunctionDef;
using tensorflow::NodeDef;

/// From a position or a port that held a variable, to the dtype that it now has.
using Positions = std::map<int, DType>;
using Ports = std::map<Port, DType>;

void become(NodeDef& def, const std::string& op, const std::vector<std::pair<std::string, Attr>>& attrs)
{
    def.set_op(op);
    google::protobuf::Map<std::string, tensorflow::AttrValue>& all = *def.mutable_attr();
    for (auto entry = all.begin(); entry != all.end();)
        entry = entry->first.starts_with('_') ? std::next(entry) : all.erase(entry);
    for (const auto& [name, value] : attrs)
        setAttr(def, name, value);
}

void forgetShapes(NodeDef& def)
{
    def.clear_experimental_type();
    for (const char* attr : {"_output_shapes", "_read_only_resource_inputs", "_handle_dtypes", "_handle_shapes"})
        def.mutable_attr()->erase(attr);
}

void retype(NodeDef& def, const std::string& attr, const Positions& positions)
{
    if (!def.attr().contains(attr))
        return;
    auto& types = *def.mutable_attr()->at(attr).mutable_list()->mutable_type();
    for (const auto& [position, dtype] : positions) {
        if (position < types.size())
            types[position] = static_cast<int>(dtype);
    }
}

/// Where the nodes of one graph or function are changed and added.
struct Target {
    std::function<NodeDef&(int)> edit;
    std::function<std::string(const std::string&, const Tensor&)> addConstant; ///< Gives the text of its output.
};

class Freezer {
public:
    explicit Freezer(Draft& draft)
        : m_draft(draft)
    {
    }

    /// Follows the frozen ports through a site, and adds to them.
    void convert(const Site& site, Ports& frozen, const Target& target)
    {
        for (const int index : site.body.order) {
            const NodeRef node = site.node(index);
            Positions inputs;
            for (int input = 0; input < node->inputCount(); ++input) {
                if (const auto found = frozen.find(node->inputs[input]); found != frozen.end())
                    inputs[input] = found->second;
            }
            if (inputs.empty())
                continue;
            NodeDef& def = target.edit(index);
            for (const auto& [output, dtype] :
                 node->hasCallees() ? convertCaller(node, def, inputs) : convertOp(node, def, inputs, target))
                frozen[{index, output}] = dtype;
        }
    }

private:
    static Positions convertOp(NodeRef node, NodeDef& def, const Positions& inputs, const Target& target)
    {
        const auto [input, dtype] = *inputs.begin();
        const bool isResource = node.site->tensor(node->inputs[input]).dtype() == DType::Resource;
        const bool takesReference = node->inputArg(input) && node->inputArg(input)->isRef;
        if (!isResource && !takesReference)
            return {};
        if (node->op == "IdentityN") {
            forgetShapes(def);
            retype(def, "T", inputs);
            return inputs;
        }
        if (node->role != Role::Plain || node->op.ends_with("Identity")) {
            forgetShapes(def);
            def.set_op(def.op().substr(def.op().starts_with("Ref") ? 3 : 0));
            setAttr(def, "T", dtype);
            return node->role == Role::Switch ? Positions{{0, dtype}, {1, dtype}} : Positions{{0, dtype}};
        }
        convertReader(node, def, dtype, target);
        return {};
    }

    static void convertReader(NodeRef node, NodeDef& def, DType dtype, const Target& target)
    {
        if (node->op == "ReadVariableOp") {
            become(def, "Identity", {{"T", dtype}});
        } else if (node->op == "VariableShape") {
            become(def, "Shape", {{"T", dtype}, {"out_type", node->outputTypes.front()}});
        } else if (node->op == "ResourceGatherNd") {
            become(def, "GatherNd", {{"Tparams", dtype}, {"Tindices", node->attr<DType>("Tindices")}});
        } else if (node->op == "ResourceGather") {
            const int64_t batch = node->attr<int64_t>("batch_dims");
            become(def, "GatherV2",
                   {{"Tparams", dtype},
                    {"Tindices", node->attr<DType>("Tindices")},
                    {"Taxis", DType::Int64},
                    {"batch_dims", batch}});
            std::vector<std::string> inputs = dataInputsOf(def);
            inputs.push_back(target.addConstant(def.name() + "/axis", Tensor::scalar(batch)));
            setDataInputs(def, inputs);
        } else if (node->op == "VarIsInitializedOp" || node->op == "IsVariableInitialized") {
            become(def, "Const", {{"dtype", DType::Bool}, {"value", Tensor::scalar(true)}});
            def.set_input(0, fmt::format("^{}", nodeNamedIn(def.input(0))));
        } else {
            throw Error(fmt::format("the outputs need this {}, which cannot work on a frozen variable", node->op),
                        "Choose outputs that change no variable, as those of inference.", node.path());
        }
    }

    Positions convertCaller(NodeRef node, NodeDef& def, const Positions& inputs)
    {
        const bool isLoop = node->role == Role::While;
        const int skipped = node->role == Role::If || node->role == Role::Case ? 1 : 0;
        Positions arguments;
        for (const auto& [input, dtype] : inputs) {
            if (node.site->tensor(node->inputs[input]).dtype() == DType::Resource)
                arguments[input - skipped] = dtype;
        }
        if (arguments.empty())
            return {};
        require(!node.callees().empty(), "{}: {}", node.path(), node.calleeProblem());
        Positions results;
        for (const Site* callee : node.callees())
            renameCallee(def, callee->body.name, convertFunction(*callee, arguments, results));
        forgetShapes(def);
        retype(def, isLoop ? "T" : "Tin", arguments);
        retype(def, "Tout", results);
        if (!results.empty())
            def.mutable_attr()->erase("output_shapes");
        return results;
    }

    static void renameCallee(NodeDef& def, const std::string& from, const std::string& to)
    {
        if (def.op() == from)
            def.set_op(to);
        for (auto& entry : *def.mutable_attr()) {
            if (entry.second.has_func() && entry.second.func().name() == from)
                entry.second.mutable_func()->set_name(to);
            for (int index = 0; index < entry.second.list().func_size(); ++index) {
                if (entry.second.list().func(index).name() == from)
                    entry.second.mutable_list()->mutable_func(index)->set_name(to);
            }
        }
    }

    /// Gives the name of the function's frozen copy, and adds the results that have changed type.
    std::string convertFunction(const Site& site, const Positions& arguments, Positions& results)
    {
        const Body& body = site.body;
        FunctionDef def = *m_draft.findFunction(body.name);
        Ports frozen;
        for (const auto& [position, dtype] : arguments) {
            require(position < body.argumentCount, "the function {} does not fit its caller", body.name);
            frozen[{position, 0}] = dtype;
            retypeArg(*def.mutable_signature()->mutable_input_arg(position), dtype);
            def.mutable_arg_attr()->erase(position);
            def.mutable_resource_arg_unique_id()->erase(position);
        }
        const auto edit = [&](int index) -> NodeDef& { return *def.mutable_node_def(index - body.argumentCount); };
        convert(site, frozen, {edit, [&](std::string name, const Tensor& value) {
                                   while (body.find(name) >= 0)
                                       name += '_';
                                   NodeDef& constant = *def.add_node_def();
                                   constant.set_name(name);
                                   become(constant, "Const", {{"dtype", value.dtype()}, {"value", value}});
                                   return name + ":output:0";
                               }});
        for (int position = 0; position < std::min<int>(body.results.size(), def.signature().output_arg_size());
             ++position) {
            if (const auto found = frozen.find(body.results[position]); found != frozen.end())
                retypeArg(*def.mutable_signature()->mutable_output_arg(position), results[position] = found->second);
        }
        renameOutputs(def, body);
        for (const char* attr : {"_input_shapes", "api_implements", "backward_function_name", "forward_function_name"})
            def.mutable_attr()->erase(attr);
        std::string name = body.name + "_frozen";
        for (int suffix = 1; m_draft.findFunction(name); ++suffix)
            name = fmt::format("{}_frozen_{}", body.name, suffix);
        def.mutable_signature()->set_name(name);
        m_draft.setFunction(std::move(def));
        return name;
    }

    static void retypeArg(tensorflow::OpDef::ArgDef& arg, DType dtype)
    {
        arg.set_type(static_cast<tensorflow::DataType>(dtype));
        arg.clear_handle_data();
        arg.clear_experimental_full_type();
    }

    /// In a function an input names its op's output, which has changed with the op.
    static void renameOutputs(FunctionDef& def, const Body& body)
    {
        const auto update = [&](std::string& text) {
            const int index = text.starts_with('^') ? -1 : body.find(nodeNamedIn(text));
            if (index >= body.argumentCount && body.nodes[index].role == Role::Plain
                && def.node_def(index - body.argumentCount).op() != body.nodes[index].op)
                text = fmt::format("{}:output:0", body.nodes[index].name);
        };
        for (NodeDef& node : *def.mutable_node_def())
            std::ranges::for_each(*node.mutable_input(), update);
        for (auto& entry : *def.mutable_ret())
            update(entry.second);
    }

    Draft& m_draft;
};

Tensor valueOf(const Node& variable, const Resources& values)
{
    const auto found = values.names().find(resourceName(variable));
    Tensor value =
        found == values.names().end() ? Tensor() : values.get<Variable>(Resources::handle(found->second)).value;
    if (!value.hasValue())
        throw Error("the variable has no value to freeze",
                    "Open the model with its checkpoint, or run its initializer.", std::string(variable.name));
    return value;
}

/// A frozen graph is for use elsewhere, where the devices that it was trained on may not exist.
void clearDevices(Draft& draft)
{
    for (int index = 0; index < draft.size(); ++index) {
        if (!draft.node(index).device().empty())
            draft.edit(index).clear_device();
    }
}

} // namespace

void freeze(Draft& draft, const Cut& cut, const Resources& values)
{
    cutInlining(draft, resolveEnds(*draft.model(), cut));
    clearDevices(draft);
    const ModelPtr model = draft.model();
    const Site& root = model->graph().root();
    Ports frozen;
    for (int index = 0; index < std::ssize(root.body.nodes); ++index) {
        const Node& node = root.body.nodes[index];
        if (node.op != "Variable" && node.op != "VariableV2" && node.op != "VarHandleOp")
            continue;
        const Tensor value = valueOf(node, values);
        NodeDef& def = draft.edit(index);
        forgetShapes(def);
        become(def, "Const", {{"dtype", value.dtype()}, {"value", value}});
        frozen[{index, 0}] = value.dtype();
    }
    NodeDef* edited = nullptr;
    const auto edit = [&](int index) -> NodeDef& { return *(edited = &draft.edit(index)); };
    Freezer(draft).convert(root, frozen, {edit, [&](const std::string& name, const Tensor& value) {
                                              NodeDef& constant = draft.add(name, "");
                                              become(constant, "Const", {{"dtype", value.dtype()}, {"value", value}});
                                              // In a v1 loop a constant must be told which iteration it is in.
                                              constant.add_input(fmt::format("^{}", nodeNamedIn(edited->input(0))));
                                              return constant.name();
                                          }});
    draft.dropUnusedFunctions();
}

} // namespace gs::build
