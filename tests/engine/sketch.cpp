#include "tests/engine/sketch.h"

namespace gs::sketch {
namespace {

std::string shapeText(const Shape& shape)
{
    std::string text;
    for (const int64_t size : shape)
        text += fmt::format("dim {{ size: {} }} ", size);
    return shape.hasRank() ? text : "unknown_rank: true";
}

std::string enter(const std::string& name, const std::string& input, bool isConstant)
{
    return node(name, "Enter", {input},
                type() + attr("frame_name", "s: 'while'") + attr("is_constant", fmt::format("b: {}", isConstant)));
}

std::string carried(const std::string& name, const std::string& start, const std::string& next, const std::string& exit)
{
    return enter(name + "_enter", start, false)
        + node(name + "_merge", "Merge", {name + "_enter", name + "_again"}, type() + attr("N", "i: 2"))
        + node(name + "_switch", "Switch", {name + "_merge", "while/LoopCond"})
        + node(name, "Identity", {name + "_switch:1"}) + node(name + "_again", "NextIteration", {next})
        + node(exit, "Exit", {name + "_switch"});
}

} // namespace

std::string attr(const std::string& name, const std::string& value)
{
    return fmt::format("attr {{ key: '{}' value {{ {} }} }} ", name, value);
}

std::string type(const std::string& name, const std::string& dtype)
{
    return attr(name, "type: " + dtype);
}

std::string node(const std::string& name, const std::string& op, const std::vector<std::string>& inputs,
                 const std::string& attrs)
{
    std::string text = fmt::format("node {{ name: '{}' op: '{}' ", name, op);
    for (const std::string& input : inputs)
        text += fmt::format("input: '{}' ", input);
    return text + attrs + "}\n";
}

std::string constant(const std::string& name, const std::vector<double>& values, const Shape& shape,
                     const std::string& control)
{
    const std::string tensor = fmt::format("tensor {{ dtype: DT_FLOAT tensor_shape {{ {} }} float_val: [{}] }}",
                                           shapeText(shape), fmt::join(values, ", "));
    return node(name, "Const", control.empty() ? std::vector<std::string>{} : std::vector{"^" + control},
                type("dtype") + attr("value", tensor));
}

std::string placeholder(const std::string& name, const Shape& shape)
{
    return node(name, "Placeholder", {}, type("dtype") + attr("shape", "shape { " + shapeText(shape) + " }"));
}

std::string variable(const std::string& name, const std::vector<double>& initial, const Shape& shape)
{
    return node(name, "VariableV2", {}, type("dtype") + attr("shape", "shape { " + shapeText(shape) + " }"))
        + constant(name + "/initial", initial, shape) + node(name + "/Assign", "Assign", {name, name + "/initial"})
        + node(name + "/read", "Identity", {name});
}

std::string loop(int count, const std::string& start, const std::string& body)
{
    return constant("zero", {0}) + carried("while/i", "zero", "while/count", "while/i_exit")
        + carried("while/x", start, "while/next", "while/Exit")
        + constant("while/limit", {double(count)}, {}, "while/i_merge")
        + node("while/Less", "Less", {"while/i_merge", "while/limit"})
        + node("while/LoopCond", "LoopCond", {"while/Less"}, "") + constant("while/one", {1}, {}, "while/i")
        + node("while/count", "AddV2", {"while/i", "while/one"}) + body;
}

std::string invariant(const std::string& name)
{
    return enter("while/" + name, name, true);
}

ModelPtr model(const std::string& text)
{
    return std::make_shared<Model>(modelFromText(text + "versions { producer: 1000 }", "sketch"));
}

ModelPtr corpusModel(const std::string& name)
{
    return openModel("corpus/" + name + "/graph.pb");
}

} // namespace gs::sketch
