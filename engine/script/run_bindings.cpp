// Running one op at once, and running a graph.

#include "engine/build/editing/surgery.h"
#include "engine/ops/registry.h"
#include "engine/run/executor.h"
#include "engine/script/bindings.h"
#include "engine/script/python_kernels.h"
#include "engine/tensor/parallel.h"
#include "proto/graph.pb.h"

namespace gs::script {
namespace {

/// The variables of a Session, or of eager execution.
struct Store {
    explicit Store(uint64_t seed)
    {
        // The user chose to run the script, which can open any file through Python anyway.
        environment = {.seed = seed, .readable = {".", "/"}, .mayWrite = true};
        environment.onPrint = [](std::string_view text) {
            const py::gil_scoped_acquire lock;
            py::module_::import("graphstep.runner").attr("write_to")("stderr", py::bytes(text.data(), text.size()));
        };
    }

    std::shared_ptr<Resources> resources = std::make_shared<Resources>();
    Environment environment;
};

/// An op with its attributes, for inputs of any shape.
class EagerOp {
public:
    EagerOp(const Store& store, std::string_view op, const std::vector<DType>& dtypes, const py::dict& attrs,
            std::vector<int> listLengths)
        : m_store(store)
    {
        build::OpRequest request{.op = op, .attrs = attrsFor(op, attrs), .listLengths = std::move(listLengths)};
        for (const DType dtype : dtypes)
            request.inputs.emplace_back(m_builder.placeholder(dtype, Shape::unknown()));
        const Node& node = m_builder.add(request).node;
        m_outputCount = node.outputCount();
        // As in TensorFlow, a random op counts its own executions.
        if (node.hasAttr("seed2"))
            m_store.resources = std::make_shared<Resources>();
        m_kernel = pythonKernel(node, {currentHost(), store.resources}, false);
        if (m_kernel)
            return;
        const Op* found = opRegistry().find(op);
        require(found && found->kernel, "GraphStep cannot run the op {}", op);
        m_kernel = found->kernel(node);
    }

    std::vector<Tensor> run(std::vector<Tensor> inputs) const
    {
        const FlushDenormals flushing;
        return runKernel(m_kernel, std::move(inputs), m_outputCount, *m_store.resources, m_store.environment);
    }

private:
    Store m_store;
    build::Builder m_builder;
    Kernel m_kernel;
    int m_outputCount = 0;
};

/// Feeds, fetches and targets of a graph, compiled once.
class Program {
public:
    /// A run without a title is the package's own business, and is not offered to the debugger.
    Program(const Store& store, GraphBuilder& builder, const build::Block& graph, int id, std::string title,
            const build::Values& feeds, const build::Values& fetches, const std::vector<build::Operation*>& targets)
        : m_store(store)
        , m_graph{id, std::move(title), builder.snapshot(graph)}
    {
        const Site& root = m_graph.snapshot->model->graph().root();
        const auto tensorOf = [&](build::Value value) {
            require(value.op->block->graph == &graph, "{} is not an element of this graph", value.name());
            return root.tensor({value.op->index, value.index});
        };
        for (const build::Value feed : feeds)
            m_request.feeds[m_feeds.emplace_back(tensorOf(feed))] = {};
        for (const build::Value fetch : fetches)
            m_request.fetches.push_back({fetch.name(), tensorOf(fetch)});
        for (build::Operation* target : targets)
            m_request.targets.push_back(tensorOf({target, 0}).node);
    }

    std::vector<Tensor> run(const std::vector<Tensor>& feeds)
    {
        require(feeds.size() == m_feeds.size(), "expected {} inputs, but got {}", m_feeds.size(), feeds.size());
        for (size_t index = 0; index < feeds.size(); ++index)
            m_request.feeds[m_feeds[index]] = feeds[index];
        std::optional<NamedTensors> fetched = debugged();
        std::vector<Tensor> results;
        for (auto& [name, value] : fetched ? std::move(*fetched) : executed())
            results.push_back(std::move(value));
        results.resize(m_request.fetches.size());
        return results;
    }

    std::string listing() { return planListing(plan()); }

private:
    const Plan& plan()
    {
        if (!m_plan)
            m_plan = compileScriptPlan(m_graph.snapshot->model->graph(), m_request, Values::Release,
                                       {currentHost(), m_store.resources});
        return *m_plan;
    }

    std::optional<NamedTensors> debugged()
    {
        const std::shared_ptr<Host> host = currentHost();
        if (!host->isWindow() || m_graph.title.empty())
            return std::nullopt;
        const auto compile = [home = m_store.resources, owner = std::weak_ptr(host)](const Graph& graph,
                                                                                     const Request& request) {
            return compileScriptPlan(graph, request, Values::Keep, {owner, home});
        };
        const GivenRun given{m_request, m_store.environment, *m_store.resources, compile};
        std::optional<RunResult> result = [&] {
            const py::gil_scoped_release unlock;
            return host->debug(m_graph, given);
        }();
        if (!result)
            return std::nullopt;
        *m_store.resources = std::move(result->resources);
        return std::move(result->fetched);
    }

    /// Keeps Python's lock, which thereby guards the store.
    NamedTensors executed()
    {
        const Plan& compiled = plan();
        State state;
        const Loan loan(*m_store.resources, state.resources);
        state.begin(compiled, m_request.feeds);
        const Halt halt = execute(compiled, state, m_store.environment, {.interrupt = &currentHost()->isStopped()});
        require(halt == Halt::Finished, "the script was stopped");
        return resultsOf(compiled, state);
    }

    Store m_store;
    ScriptGraph m_graph;
    Request m_request;
    std::vector<TensorRef> m_feeds;
    PlanPtr m_plan;
};

/// What the outputs need of a GraphDef, with the store's variables as constants if there is a store.
MessageRef excerpt(const MessageRef& definition, std::vector<std::string> outputs, const Store* store)
{
    const auto def = std::dynamic_pointer_cast<const tensorflow::GraphDef>(copyOf(*definition.message).message);
    require(def != nullptr, "expected a GraphDef");
    build::Draft draft({.graph = std::make_shared<Graph>(def)});
    const build::Cut ends{.outputs = std::move(outputs)};
    store ? build::freeze(draft, ends, *store->resources) : build::cut(draft, ends);
    return copyOf(draft.model()->graph().def());
}

} // namespace

void bindRuns(py::module_& module)
{
    py::class_<Store>(module, "Store").def(py::init<uint64_t>());
    py::class_<EagerOp>(module, "EagerOp")
        .def(py::init<const Store&, std::string_view, const std::vector<DType>&, const py::dict&, std::vector<int>>())
        .def("run", &EagerOp::run);
    py::class_<Program>(module, "Program")
        .def(py::init<const Store&, GraphBuilder&, const build::Block&, int, std::string, const build::Values&,
                      const build::Values&, const std::vector<build::Operation*>&>())
        .def("run", &Program::run)
        .def("listing", &Program::listing);
    module.def("excerpt", excerpt);
    module.def("show_graph", [](GraphBuilder& builder, const build::Block& graph, int id, std::string title) {
        currentHost()->showGraph({id, std::move(title), builder.snapshot(graph)});
    });
}

} // namespace gs::script
