#include "ui/session/run_setup.h"

#include "engine/graph/callers.h"
#include "engine/io/npy.h"

namespace gs {
namespace {

/// The message of the Error that `attempt` throws, if any.
std::string problemOf(const std::function<void()>& attempt)
{
    try {
        attempt();
        return {};
    } catch (const Error& error) {
        return error.what();
    }
}

class Preparation {
public:
    Preparation(const Model& model, RunOptions& options, const Request* given)
        : m_model(model)
        , m_options(options)
        , m_makesUpValues(!given)
    {
        for (const auto& feed : given ? given->feeds : decltype(given->feeds)())
            m_fed[feed.first] = "";
    }

    RunSetup prepare()
    {
        if (!m_options.signature.empty() && !m_model.file().signatures.contains(m_options.signature))
            m_setup.dropped.push_back("the model has no signature " + std::exchange(m_options.signature, {}));
        std::erase_if(m_options.inits,
                      [&](const std::string& name) { return !tolerate([&] { findTarget(m_model.graph(), name); }); });
        resolveFetches();
        resolveFeeds();
        listInputs();
        return std::move(m_setup);
    }

private:
    bool tolerate(const std::function<void()>& attempt)
    {
        const std::string problem = problemOf(attempt);
        if (!problem.empty())
            m_setup.dropped.push_back(problem);
        return problem.empty();
    }

    void addOutputs(std::vector<std::string> names)
    {
        const Request request =
            resolveRequest(m_model, {.fetches = std::move(names), .signature = m_options.signature});
        const auto add = [&](const RunSetup::Output& output) {
            const auto isSame = [&](const auto& other) {
                return other.node == output.node && other.tensor == output.tensor;
            };
            if (std::ranges::none_of(m_setup.outputs, isSame))
                m_setup.outputs.push_back(output);
        };
        for (const Fetch& fetch : request.fetches)
            add({fetch.name, fetch.tensor.node, fetch.tensor});
        for (const NodeRef target : request.targets)
            add({target.path(), target});
    }

    void resolveFetches()
    {
        for (const std::string& name : std::exchange(m_options.fetches, {}))
            tolerate([&] { addOutputs({name}); });
        // A graph with no obvious output can still be looked at.
        if (m_setup.outputs.empty())
            problemOf([&] { addOutputs({}); });
        for (const RunSetup::Output& output : m_setup.outputs)
            m_options.fetches.push_back(output.name);
    }

    void resolveFeeds()
    {
        std::erase_if(m_options.feedFiles, [&](const std::filesystem::path& file) {
            return !tolerate([&] {
                for (const auto& entry : readNpz(m_options.folder / file))
                    m_fed[findFed(m_model, m_options, entry.first)] = "";
            });
        });
        for (const auto& feed : std::exchange(m_options.feeds, {}))
            tolerate([&] { m_fed[findFed(m_model, m_options, feed.first)] = feed.second; });
    }

    /// The model's inputs that the fetches depend on, looking no further up than the feeds.
    std::set<TensorRef> neededInputs() const
    {
        const Site& root = m_model.graph().root();
        std::set<TensorRef> inputs;
        for (const Endpoint& input : m_model.summary().inputs)
            inputs.insert(input.tensor);
        std::set<TensorRef> needed;
        std::vector<int> pending;
        const auto reach = [&](TensorRef tensor) {
            if (inputs.contains(tensor))
                needed.insert(tensor);
            // A default may itself come from an input.
            if (tensor && !m_fed.contains(tensor)
                && (!inputs.contains(tensor) || tensor.node->op == "PlaceholderWithDefault"))
                pending.push_back(tensor.node.index);
        };
        for (const RunSetup::Output& output : m_setup.outputs) {
            const NodeRef node = outermost(output.node);
            reach({node, node == output.node ? output.tensor.output : 0});
        }
        std::vector<bool> isSeen(root.body.nodes.size());
        while (!pending.empty()) {
            const NodeRef node = root.node(pending.back());
            pending.pop_back();
            if (isSeen[node.index])
                continue;
            isSeen[node.index] = true;
            for (const Port input : node->inputs)
                reach(root.tensor(input));
            for (const int control : node->controls)
                reach({root.node(control), 0});
        }
        return needed;
    }

    static std::string madeUpValue(const FeedTarget& target)
    {
        if (target.dtype == DType::Bool || target.dtype == DType::String)
            return "zeros";
        // One is a harmless size, index or keep probability.
        return isFloat(target.dtype) && !target.shape.isScalar() ? "random" : "ones";
    }

    void addInput(TensorRef tensor, const std::string& key, bool needsValue)
    {
        RunSetup::Input input{tensor, key, feedTargetOf(m_model, tensor)};
        if (const auto fed = m_fed.extract(tensor)) {
            input.text = fed.mapped();
            input.isFromArchive = input.text.empty();
        } else if (needsValue && m_makesUpValues) {
            input.text = madeUpValue(input.target);
        }
        if (!input.text.empty()) {
            input.problem = problemOf([&] { readFeed(input.text, input.target, m_options.folder); });
            m_options.feeds.emplace_back(tensor.path(), input.text);
        }
        m_setup.inputs.push_back(std::move(input));
    }

    void listInputs()
    {
        const std::set<TensorRef> needed = neededInputs();
        for (const Endpoint& input : m_model.summary().inputs) {
            if (needed.contains(input.tensor))
                addInput(input.tensor, input.key, !input.hasDefault);
            else if (m_fed.contains(input.tensor) && isMadeUp(m_fed.at(input.tensor)))
                m_fed.erase(input.tensor);
        }
        while (!m_fed.empty())
            addInput(m_fed.begin()->first, {}, false);
    }

    const Model& m_model;
    RunOptions& m_options;
    bool m_makesUpValues;
    RunSetup m_setup;
    std::map<TensorRef, std::string> m_fed; ///< An empty text stands for a value from an .npz file or a script.
};

} // namespace

RunSetup prepareRun(const Model& model, RunOptions& options, const Request* given)
{
    return Preparation(model, options, given).prepare();
}

void setFeed(RunOptions& options, TensorRef tensor, const std::string& text)
{
    const std::string name = tensor.path();
    std::erase_if(options.feeds, [&](const auto& feed) { return feed.first == name; });
    if (!text.empty())
        options.feeds.emplace_back(name, text);
}

} // namespace gs
