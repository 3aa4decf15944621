#include "engine/script/python_kernels.h"

#include "engine/script/bindings.h"

namespace gs::script {
namespace {

std::vector<Tensor> callBack(const Owner& owner, const std::string& token, Call& call)
{
    const py::gil_scoped_acquire lock;
    if (owner.host.lock() != currentHost())
        throw Error("its Python function belongs to an earlier run of the script", "Run the script again.");
    std::vector<Tensor> inputs;
    for (int input = 0; input < call.inputCount(); ++input)
        inputs.push_back(call.in(input));
    const Loan loan(call.resources(), *owner.home);
    try {
        return py::module_::import("graphstep.graphs.callbacks")
            .attr("call")(token, inputs)
            .cast<std::vector<Tensor>>();
    } catch (const py::error_already_set& error) {
        fail("its Python function raised {}: {}", std::string(py::str(error.type().attr("__name__"))),
             std::string(py::str(error.value())));
    }
}

Kernel callbackKernel(const Node& node, const Owner& owner, bool mayBeReplayed)
{
    return [owner, mayBeReplayed, token = node.attr<std::string>("token"),
            kept = std::map<uint64_t, std::vector<Tensor>>()](Call& call) mutable {
        std::vector<Tensor>& results = kept[mayBeReplayed ? call.nextRandomKey().back() : 0];
        if (!call.environment().isReplaying)
            results = callBack(owner, token, call);
        require(std::ssize(results) == call.outputCount(), "its Python function returned {} values, not {}",
                results.size(), call.outputCount());
        for (int output = 0; output < call.outputCount(); ++output)
            call.out(output) = results[output];
    };
}

Kernel standardOutputKernel(const Node& node)
{
    return [end = node.attr<std::string>("end")](Call& call) {
        if (call.environment().isReplaying)
            return;
        const py::gil_scoped_acquire lock;
        py::module_::import("graphstep.runner")
            .attr("write_to")("stdout", py::bytes(call.in(0).item<std::string>() + end));
    };
}

} // namespace

Kernel pythonKernel(const Node& node, const Owner& owner, bool mayBeReplayed)
{
    if (node.op == "PyFunc" || node.op == "PyFuncStateless" || node.op == "EagerPyFunc")
        return callbackKernel(node, owner, mayBeReplayed);
    const bool printsOutput = node.op == "PrintV2" && node.attr<std::string>("output_stream") == "stdout";
    return printsOutput ? standardOutputKernel(node) : Kernel();
}

PlanPtr compileScriptPlan(const Graph& graph, const Request& request, Values values, const Owner& owner)
{
    const auto plan = std::const_pointer_cast<Plan>(compilePlan(graph, request, values));
    for (Step& step : plan->steps) {
        if (step.action != Action::Compute || !step.node->problem.empty())
            continue;
        if (Kernel kernel = pythonKernel(*step.node, owner, values == Values::Keep))
            step.kernel = std::move(kernel);
    }
    return plan;
}

} // namespace gs::script
