#include "tests/engine/built.h"

#include "engine/run/session.h"

namespace gs::build {

std::vector<Tensor> evaluate(Builder& builder, const Values& fetches, const std::map<Value, Tensor>& feeds,
                             const std::vector<Operation*>& inits)
{
    const ModelPtr model = builder.snapshot()->model;
    const auto tensorOf = [&](Value value) { return model->graph().root().tensor({value.op->index, value.index}); };
    Request request;
    for (const Value fetch : fetches)
        request.fetches.push_back({std::to_string(request.fetches.size()), tensorOf(fetch)});
    for (const auto& [value, tensor] : feeds)
        request.feeds[tensorOf(value)] = tensor;
    std::vector<std::string> names;
    for (const Operation* init : inits)
        names.emplace_back(init->node.name);
    std::vector<Tensor> results;
    for (const auto& [name, tensor] : Session(model->graph(), request, {}, openedResources(*model, names, {})).run())
        results.push_back(tensor);
    return results;
}

} // namespace gs::build
