#include "engine/build/builder.h"
#include "engine/build/defs.h"
#include "engine/build/editing/checking.h"
#include "engine/build/typing.h"
#include "engine/graph/names.h"
#include "engine/io/feed.h"
#include "engine/io/feeds/literal.h"
#include "engine/tensor/strings.h"
#include "proto/graph.pb.h"

namespace gs::build {
namespace {

using tensorflow::NodeDef;

bool isLiteral(const Body& body, std::string_view text)
{
    return body.find(nodeNamedIn(text)) < 0
        && (std::strchr("0123456789+-.[\"'", text.front()) || text == "true" || text == "false" || text == "True"
            || text == "False");
}

/// The dtype that the op or its other inputs ask for; else float32, as a new op starts out.
DType dtypeForLiteral(NodeRef node, int input, const Tensor& literal)
{
    const ArgSignature* arg = node->inputArg(input);
    if (!isInteger(literal.dtype()) && !isFloat(literal.dtype()))
        return literal.dtype();
    return arg && arg->typeListAttr.empty() ? node->typesOf(*arg).front() : DType::Float32;
}

std::string addConstant(Draft& draft, NodeRef node, int input, std::string_view text)
{
    const Tensor literal = parseLiteral(text);
    const Tensor value = fitFeed(literal, {std::string(node->name), dtypeForLiteral(node, input, literal)});
    const ArgSignature* arg = node->inputArg(input);
    NodeDef& constant = draft.add(fmt::format("{}/{}", node->name, arg ? arg->name : "input"), "Const");
    setAttr(constant, "dtype", value.dtype());
    setAttr(constant, "value", value);
    return constant.name();
}

/// Gives the position of a new, open input at the end of the op's list.
int extendList(Draft& draft, NodeRef node)
{
    std::vector<std::string> inputs = dataInputsOf(*node->def);
    NodeDef& def = draft.edit(node.index);
    int position = node->inputCount();
    if (node->signature) {
        const auto& args = node->signature->inputs;
        const auto list = std::ranges::find_if(args, isList);
        require(list != args.end() && !node->hasCallees(), "{} takes only {} input{}", node->op, position,
                position == 1 ? "" : "s");
        std::vector<DType> dtypes = node->typesOf(*list);
        position = node->inputNamed(list->name) + static_cast<int>(dtypes.size());
        dtypes.push_back(DType::Float32);
        setAttr(def, list->numberAttr + list->typeListAttr,
                list->numberAttr.empty() ? Attr(dtypes) : Attr(std::ssize(dtypes)));
    }
    inputs.insert(inputs.begin() + std::min<size_t>(position, inputs.size()), "");
    setDataInputs(def, inputs);
    return position;
}

void checkNoCycle(const Body& body, int source, int target)
{
    std::vector<bool> seen(body.nodes.size());
    for (std::vector<int> pending{target}; !pending.empty();) {
        const int index = pending.back();
        pending.pop_back();
        if (seen[index] || body.nodes[index].role == Role::NextIteration)
            continue;
        if (index == source)
            throw Error(fmt::format("the wire would close a cycle, since {} depends on it", body.nodes[source].name),
                        "To repeat something, add a loop.");
        seen[index] = true;
        for (const Use& use : body.uses[index])
            pending.push_back(use.node);
    }
}

/// The v1 loop that a node's outputs are in, or -1.
int frameOfOutputs(const Body& body, int index)
{
    const Node& node = body.nodes[index];
    if (node.role == Role::Enter && !body.uses[index].empty())
        return body.nodes[body.uses[index].front().node].frame;
    return node.role == Role::Exit && node.frame >= 0 ? body.frames[node.frame].parent : node.frame;
}

std::string frameName(const Body& body, int frame)
{
    for (const int index : body.order) {
        if (body.nodes[index].role == Role::Enter && frameOfOutputs(body, index) == frame)
            return body.nodes[index].attr<std::string>("frame_name");
    }
    fail("the loop {} has no Enter", body.frames[frame].name);
}

/// Passes each input that comes from outside the node's loop through an Enter.
void enterLoops(Draft& draft, int index)
{
    const ModelPtr model = draft.model();
    const Body& body = model->graph().body();
    const Node& node = body.nodes[index];
    for (int input = 0; input < node.inputCount(); ++input) {
        const Port source = node.inputs[input];
        std::vector<int> frames;
        for (int frame = node.frame; source.isValid() && frame != frameOfOutputs(body, source.node);
             frame = body.frames[frame].parent) {
            require(frame >= 0, "its inputs come from two different loops");
            frames.insert(frames.begin(), frame);
        }
        for (const int frame : frames) {
            NodeDef& enter = draft.add(body.frames[frame].name + "/Enter", "Enter");
            enter.add_input(draft.node(index).input(input));
            setAttr(enter, "T", body.nodes[source.node].outputTypes[source.output]);
            setAttr(enter, "frame_name", frameName(body, frame));
            setAttr(enter, "is_constant", true);
            draft.edit(index).set_input(input, enter.name());
        }
    }
}

void checkWire(const Model& before, const Model& after, int index)
{
    const NodeRef old = before.graph().root().node(index);
    const NodeRef node = after.graph().root().node(index);
    if (node->frame > old->frame && !old.site->body.uses[index].empty())
        throw Error("the wire leaves a loop, where a tensor has a value in each iteration",
                    "Start it at the loop's Exit.");
    if (const std::string problem = typeProblem(node); !problem.empty() && problem != typeProblem(old))
        throw Error(problem, "Put a Cast between them, or change a dtype.");
    if (const std::string conflict = after.shapes().conflict(node);
        !conflict.empty() && conflict != before.shapes().conflict(old))
        throw Error(conflict);
}

/// A constant that was typed into an input goes with its wire.
void dropOrphan(Draft& draft, NodeRef old, int input)
{
    const TensorRef source = old.site->tensor(old->inputs[input]);
    if (!source || source.node->op != "Const" || !source.node->name.starts_with(fmt::format("{}/", old->name))
        || !draft.model()->graph().body().uses[source.node.index].empty())
        return;
    std::vector<bool> kept(draft.size(), true);
    kept[source.node.index] = false;
    draft.keepOnly(kept);
}

void wire(Draft& draft, int index, int input, std::string_view source)
{
    if (input >= draft.model()->graph().body().nodes[index].inputCount())
        input = extendList(draft, ModelPtr(draft.model())->graph().root().node(index));
    const ModelPtr before = draft.model();
    const NodeRef node = before->graph().root().node(index);
    std::vector<std::string> inputs = dataInputsOf(*node->def);
    if (source.empty()) {
        inputs[input].clear();
    } else if (isLiteral(node.site->body, source)) {
        inputs[input] = addConstant(draft, node, input, source);
    } else {
        const TensorRef tensor = findTensor(before->graph(), source);
        checkNoCycle(node.site->body, topLevelIndex(tensor.node), index);
        inputs[input] = inputText(tensor.node->name, tensor.output);
    }
    setDataInputs(draft.edit(index), inputs);
    inferTypesFrom(draft, index);
    if (!source.empty()) {
        checkWire(*before, *draft.model(), index);
        enterLoops(draft, index);
    }
    dropOrphan(draft, node, input);
}

Attr usualValue(const OpSignature& signature, const AttrSignature& attr)
{
    const bool isVolume = signature.name.find("3D") != std::string::npos;
    const bool isIndex = attr.name.starts_with("Ti") || attr.name == "Taxis" || attr.name == "Index"
        || (attr.name == "T" && !signature.inputs.empty() && signature.inputs.front().name == "shape");
    if (attr.type == "type")
        return isIndex ? DType::Int32 : DType::Float32;
    if (attr.type == "int")
        return int64_t{2};
    if (attr.type == "list(int)")
        return std::vector<int64_t>(isVolume ? 5 : 4, 1);
    if (attr.type == "list(type)")
        return std::vector{DType::Float32};
    if (attr.type == "string")
        return std::string(attr.name == "padding" ? "SAME" : "");
    if (attr.type == "tensor")
        return Tensor::scalar(0.F);
    if (attr.type == "shape")
        return Shape::unknown();
    require(attr.type.find("func") == std::string::npos, "{} needs a function; use a loop or cond template instead",
            signature.name);
    return attr.type == "float" ? Attr(0.F) : attr.type == "bool" ? Attr(false) : Attr();
}

const OpSignature& signatureNamed(const std::string& typed)
{
    const auto isSame = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    for (const std::string_view name : signatureNames()) {
        if (std::ranges::equal(name, typed, isSame))
            return *findSignature(name);
    }
    throw Error(fmt::format("there is no op called {}", typed), "Choose one from the list that appears as you type.");
}

NodeDef& addBare(Draft& draft, const OpSignature& signature, const std::string& name)
{
    NodeDef& def = draft.add(name.empty() ? signature.name : name, signature.name);
    require(name.empty() || def.name() == name, "there is already a node called {}", name);
    checkNodeName(def.name());
    for (const AttrSignature& attr : signature.attrs) {
        if (!attr.defaultValue)
            setAttr(def, attr.name, usualValue(signature, attr));
    }
    const Origin origin{producerVersion};
    const Node node{.signature = &signature, .def = &def, .origin = &origin};
    for (const ArgSignature& arg : signature.inputs) {
        for (size_t position = 0; position < node.typesOf(arg).size(); ++position)
            def.add_input("");
    }
    return def;
}

} // namespace

void connectInput(Draft& draft, const std::string& node, int input, std::string_view source)
{
    try {
        wire(draft, indexOf(draft, node), input, trimmed(source));
    } catch (Error& error) {
        error.node = node;
        throw;
    }
}

void setControlInputs(Draft& draft, const std::string& node, std::string_view names)
{
    const ModelPtr model = draft.model();
    const Body& body = model->graph().body();
    const int index = indexOf(draft, node);
    std::vector<std::string> inputs = dataInputsOf(draft.node(index));
    for (const std::string& name : splitArguments(names)) {
        const int control = indexOf(draft, nodeNamedIn(name));
        checkNoCycle(body, control, index);
        require(frameOfOutputs(body, control) == body.nodes[index].frame, "{} and {} are not in the same loop", name,
                node);
        inputs.push_back(fmt::format("^{}", body.nodes[control].name));
    }
    *draft.edit(index).mutable_input() = {inputs.begin(), inputs.end()};
}

std::string addOp(Draft& draft, std::string_view line)
{
    const size_t equals = line.substr(0, line.find_first_of("\"'")).find('=');
    const std::string wanted(equals == std::string_view::npos ? "" : trimmed(line.substr(0, equals)));
    Names words = splitArguments(line.substr(equals + 1));
    require(!words.empty(), "type an op's name, such as MatMul");
    const OpSignature& signature = signatureNamed(words.front());
    words.erase(words.begin());
    const std::string name = addBare(draft, signature, wanted).name();
    if (signature.inputs.empty()) {
        const std::string attr = signature.name == "Const" ? "value" : "shape";
        for (const std::string& word : words)
            setAttribute(draft, name, dtypeNamed(word) ? "dtype" : attr, word);
        return name;
    }
    for (int count = 0; (count = draft.node(indexOf(draft, name)).input_size()) < std::ssize(words);)
        connectInput(draft, name, count, "");
    // Tensors come first, so that the literals can take their dtype.
    for (const bool literals : {false, true}) {
        for (int input = 0; input < std::ssize(words); ++input) {
            if (isLiteral(draft.model()->graph().body(), words[input]) == literals)
                connectInput(draft, name, input, words[input]);
        }
    }
    return name;
}

} // namespace gs::build
