#include "engine/run/request.h"

#include "engine/graph/names.h"
#include "engine/io/npy.h"
#include "engine/ops/registry.h"

namespace gs {
namespace {

using Keys = std::map<std::string, std::string>;

const ModelSignature& signatureOf(const ModelFile& file, const std::string& key)
{
    static const ModelSignature none;
    if (const auto found = file.signatures.find(key.empty() ? file.defaultSignature : key);
        found != file.signatures.end())
        return found->second;
    if (key.empty())
        return none;
    std::vector<std::string> keys;
    for (const auto& entry : file.signatures)
        keys.push_back(entry.first);
    throw Error(fmt::format("the model has no signature {}", key),
                keys.empty() ? "Leave out --signature, and name tensors instead."
                             : fmt::format("Use one of: {}.", fmt::join(keys, ", ")));
}

/// With --signature a key comes before a node's name; without it, after.
const std::string& tensorName(const Model& model, const RunOptions& options, const Keys& keys, const std::string& name)
{
    const auto key = keys.find(name);
    return key != keys.end() && (!options.signature.empty() || model.graph().body().find(name) < 0) ? key->second
                                                                                                    : name;
}

void addFeeds(Request& request, const Model& model, const RunOptions& options)
{
    const auto add = [&](const std::string& name, const auto& read) {
        const TensorRef tensor = findFed(model, options, name);
        request.feeds[tensor] = read(feedTargetOf(model, tensor));
    };
    for (const auto& file : options.feedFiles) {
        for (const auto& entry : readNpz(options.folder / file))
            add(entry.first, [&](const FeedTarget& target) { return fitFeed(entry.second, target); });
    }
    for (const auto& feed : options.feeds)
        add(feed.first, [&](const FeedTarget& target) { return readFeed(feed.second, target, options.folder); });
}

void addFetch(Request& request, const Graph& graph, const std::string& shown, const std::string& name)
{
    const NodeRef node = findTarget(graph, name);
    if (hasValuePerIteration({node, 0}))
        throw Error("a tensor inside a loop has a value in each iteration, so it cannot be fetched",
                    "Fetch the loop's result, or see them all with `graphstep debug -ex run -ex 'history NAME'`.",
                    node.path());
    if (node->op == "_Retval" && node->problem.empty())
        request.fetches.push_back({shown, node.site->tensor(node->inputs.front())});
    else if (node->outputCount() == 0)
        request.targets.push_back(node);
    else
        request.fetches.push_back({shown, findTensor(graph, name)});
}

void addDefaultFetches(Request& request, const Model& model, const RunOptions& options)
{
    for (const auto& [key, name] : signatureOf(model.file(), options.signature).outputs)
        addFetch(request, model.graph(), key, name);
    if (!request.fetches.empty() || !request.targets.empty())
        return;
    for (const Endpoint& output : model.summary().outputs) {
        if (output.isMain)
            request.fetches.push_back({output.tensor.path(), output.tensor});
    }
    if (request.fetches.empty())
        throw Error("the graph has no obvious output", "Name one with --fetch.");
}

/// Adds every tensor that the run computes anyway, so that no saver or optimizer runs unasked.
void addEverythingUpstream(Request& request)
{
    std::vector<NodeRef> pending = request.targets;
    std::set<TensorRef> named;
    for (const Fetch& fetch : request.fetches) {
        named.insert(fetch.tensor);
        if (!request.feeds.contains(fetch.tensor))
            pending.push_back(fetch.tensor.node);
    }
    std::set<NodeRef> seen;
    std::set<TensorRef> tensors;
    while (!pending.empty()) {
        const NodeRef node = pending.back();
        pending.pop_back();
        if (!seen.insert(node).second || request.feeds.contains({node, 0}))
            continue;
        for (int output = 0; output < node->outputCount(); ++output)
            tensors.insert({node, output});
        const auto follow = [&](TensorRef source) {
            if (source && request.feeds.contains(source))
                tensors.insert(source);
            else if (source)
                pending.push_back(source.node);
        };
        for (const Port input : node->inputs)
            follow(node.site->tensor(input));
        for (const int control : node->controls)
            pending.push_back(node.site->node(control));
        for (const Site* callee : node->role == Role::Call ? node.callees() : std::span<const Site* const>{}) {
            for (const Port result : callee->body.results)
                follow(callee->tensor(result));
        }
    }
    for (const TensorRef tensor : tensors) {
        const bool isArray = isNumeric(tensor.dtype()) || tensor.dtype() == DType::String;
        if (isArray && !hasValuePerIteration(tensor) && !named.contains(tensor))
            request.fetches.push_back({tensor.path(), tensor, true});
    }
}

} // namespace

bool hasValuePerIteration(TensorRef tensor)
{
    const NodeRef node = tensor.node;
    if (node->role != Role::Exit || node->frame < 0 || node.site->body.frames[node->frame].parent >= 0)
        return node->role == Role::Enter || node.isInLoop();
    const NodeRef caller = node.site->caller;
    return caller && (caller->role == Role::While || caller.isInLoop());
}

NodeRef findTarget(const Graph& graph, std::string_view name)
{
    if (const int index = graph.body().find(name); index >= 0)
        return graph.root().node(index);
    const size_t colon = name.rfind(':');
    const bool hasIndex =
        colon != std::string_view::npos && name.find_first_not_of("0123456789", colon + 1) == std::string_view::npos;
    return findNode(graph, hasIndex ? name.substr(0, colon) : name);
}

TensorRef findFed(const Model& model, const RunOptions& options, const std::string& name)
{
    const Keys& keys = signatureOf(model.file(), options.signature).inputs;
    const TensorRef tensor = findTensor(model.graph(), tensorName(model, options, keys, name));
    if (hasValuePerIteration(tensor))
        throw Error("a tensor inside a loop cannot be fed", "Stop there in the debugger and use `set`.",
                    tensor.node.path());
    return tensor;
}

FeedTarget feedTargetOf(const Model& model, TensorRef tensor)
{
    FeedTarget target{tensor.path(), tensor.dtype()};
    const Op* op = opRegistry().find(tensor.node->op);
    if (!op || !op->name.starts_with("Placeholder") || tensor.node->role != Role::Plain) {
        target.shape = model.shapes().shape(tensor);
        return target;
    }
    // A placeholder's own rule is enough, which spares a plain run the whole inference.
    Fact fact;
    Inference inference(*tensor.node, {}, {&fact, 1});
    op->shape(inference);
    target.shape = fact.shape;
    return target;
}

Request resolveRequest(const Model& model, const RunOptions& options)
{
    Request request;
    addFeeds(request, model, options);
    const Keys& keys = signatureOf(model.file(), options.signature).outputs;
    for (const std::string& name : options.fetches)
        addFetch(request, model.graph(), name, tensorName(model, options, keys, name));
    if (options.fetches.empty())
        addDefaultFetches(request, model, options);
    if (options.fetchAll)
        addEverythingUpstream(request);
    return request;
}

} // namespace gs
