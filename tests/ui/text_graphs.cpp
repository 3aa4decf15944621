#include "tests/ui/text_graphs.h"

#include <fmt/format.h>

namespace gs {

std::string node(const std::string& name, const std::string& op, const std::vector<std::string>& inputs,
                 const std::string& attributes)
{
    std::string text = fmt::format("node {{ name: '{}' op: '{}' {}", name, op, attributes);
    for (const std::string& input : inputs)
        text += fmt::format(" input: '{}'", input);
    return text + " }\n";
}

std::string placeholder(const std::string& name, int rows)
{
    return node(name, "Placeholder", {},
                fmt::format("attr {{ key: 'dtype' value {{ type: DT_FLOAT }} }} attr {{ key: 'shape' value {{ shape {{ "
                            "dim {{ size: {} }} dim {{ size: 8 }} }} }} }}",
                            rows));
}

QByteArray layeredGraph()
{
    std::string text = placeholder("x", 2);
    std::string last = "x";
    for (int layer = 0; layer < 12; ++layer) {
        const std::string scope = fmt::format("layer_{}/", layer);
        text +=
            node(scope + "kernel", "Const", {},
                 "attr { key: 'dtype' value { type: DT_FLOAT } } attr { key: 'value' value { tensor { dtype: DT_FLOAT "
                 "tensor_shape { dim { size: 8 } dim { size: 8 } } float_val: 0.5 } } }");
        text +=
            node(scope + "product", "MatMul", {last, scope + "kernel"},
                 fmt::format(
                     "attr {{ key: 'T' value {{ type: DT_FLOAT }} }} attr {{ key: 'transpose_b' value {{ b: {} }} }}",
                     layer == 9));
        text += node(scope + "gate", "Tanh", {scope + "product"}) + node(scope + "square", "Square", {scope + "gate"});
        text += node(scope + "sum", "AddV2", {scope + "square", last});
        last = scope + "sum";
    }
    return QByteArray::fromStdString(text + node("result", "Neg", {last}) + node("probe", "Abs", {"layer_1/sum"}));
}

} // namespace gs
