#include "engine/graph/names.h"

#include "engine/tensor/strings.h"

namespace gs {
namespace {

constexpr size_t shownCandidates = 8;

/// Calls visit(callee, rest) for each function whose caller's segment starts `path`.
template <class Visit>
void forEachCallOnPath(const Site& site, std::string_view path, Visit visit)
{
    for (size_t slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/', slash + 1)) {
        std::string_view name = path.substr(0, slash);
        std::string_view role;
        if (const size_t bracket = name.rfind('[');
            name.ends_with(']') && bracket != std::string_view::npos && site.body.find(name) < 0) {
            role = name.substr(bracket + 1, name.size() - bracket - 2);
            name = name.substr(0, bracket);
        }
        const int caller = site.body.find(name);
        if (caller < 0)
            continue;
        for (const Site* callee : site.node(caller).callees()) {
            if (role.empty() || role == callee->role)
                visit(*callee, path.substr(slash + 1));
        }
    }
}

void collectExact(const Site& site, std::string_view path, std::vector<NodeRef>& found)
{
    if (const int index = site.body.find(path); index >= 0)
        found.push_back(site.node(index));
    forEachCallOnPath(site, path,
                      [&](const Site& callee, std::string_view rest) { collectExact(callee, rest, found); });
}

void collectScope(const Site& site, std::string_view prefix, std::vector<NodeRef>& found)
{
    for (int index = 0; index < std::ssize(site.body.nodes); ++index) {
        if (!site.body.nodes[index].name.starts_with(prefix))
            continue;
        found.push_back(site.node(index));
        for (const Site* callee : site.node(index).callees())
            collectScope(*callee, "", found);
    }
    forEachCallOnPath(site, prefix,
                      [&](const Site& callee, std::string_view rest) { collectScope(callee, rest, found); });
}

std::string listOf(const std::vector<NodeRef>& nodes)
{
    std::vector<std::string> paths;
    for (size_t index = 0; index < std::min(nodes.size(), shownCandidates); ++index)
        paths.push_back(nodes[index].path());
    if (nodes.size() > shownCandidates)
        paths.push_back(fmt::format("and {} more", nodes.size() - shownCandidates));
    return fmt::to_string(fmt::join(paths, ", "));
}

NodeRef theOnly(const std::vector<NodeRef>& nodes, std::string_view name)
{
    if (nodes.size() > 1)
        throw Error(fmt::format("the name {} is ambiguous", name), fmt::format("Use one of: {}.", listOf(nodes)));
    return nodes.front();
}

NodeRef findExact(const Graph& graph, std::string_view name)
{
    std::vector<NodeRef> found;
    collectExact(graph.root(), name, found);
    const auto exact = std::ranges::find(found, name, &NodeRef::path);
    return exact != found.end() ? *exact : found.empty() ? NodeRef{} : theOnly(found, name);
}

bool containsIgnoringCase(std::string_view text, std::string_view part)
{
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return !std::ranges::search(text, part, {}, lower, lower).empty();
}

NodeRef findBySuffix(const Graph& graph, std::string_view name)
{
    const std::string suffix = fmt::format("/{}", name);
    const std::string_view last = name.substr(name.rfind('/') + 1);
    std::vector<NodeRef> found;
    std::vector<NodeRef> similar;
    graph.forEachNode([&](NodeRef node) {
        if (node->name.ends_with(last) && node.path().ends_with(suffix))
            found.push_back(node);
        else if (containsIgnoringCase(node->name, last))
            similar.push_back(node);
    });
    if (found.empty())
        throw Error(fmt::format("the graph has no node named {}", name),
                    similar.empty() ? "Check the spelling; `graphstep shapes` lists the names."
                                    : fmt::format("Similar names: {}.", listOf(similar)));
    return theOnly(found, name);
}

} // namespace

std::string NodeRef::path() const
{
    std::string path((*this)->name);
    for (const Site* inner = site; inner->caller; inner = inner->caller.site) {
        std::string plain = fmt::format("{}/{}", inner->caller->name, path);
        // A node further in gets out of the way by its own caller's role.
        std::vector<NodeRef> sharing;
        forEachCallOnPath(*inner->caller.site, plain, [&](const Site& callee, std::string_view rest) {
            if (&callee != inner)
                collectExact(callee, rest, sharing);
        });
        const bool clashes = !sharing.empty() || inner->caller.site->body.find(plain) >= 0;
        path = clashes ? fmt::format("{}[{}]/{}", inner->caller->name, inner->role, path) : std::move(plain);
    }
    return path;
}

std::string TensorRef::path() const
{
    return fmt::format("{}:{}", node.path(), output);
}

NodeRef findNode(const Graph& graph, std::string_view name)
{
    const NodeRef exact = findExact(graph, name);
    return exact ? exact : findBySuffix(graph, name);
}

TensorRef findTensor(const Graph& graph, std::string_view name)
{
    int output = 0;
    if (const size_t colon = name.rfind(':'); colon != std::string_view::npos) {
        const std::optional<int> parsed = parseNumber<int>(name.substr(colon + 1));
        if (parsed && (!findExact(graph, name) || findExact(graph, name.substr(0, colon)))) {
            output = *parsed;
            name = name.substr(0, colon);
        }
    }
    const NodeRef node = findNode(graph, name);
    if (output < 0 || output >= node->outputCount())
        throw Error(
            fmt::format("this {} has no output {}: it has {}, counted from 0", node->op, output, node->outputCount()),
            "", node.path());
    return {node, output};
}

std::vector<NodeRef> findNodeOrScope(const Graph& graph, std::string_view name)
{
    if (const NodeRef exact = findExact(graph, name))
        return {exact};
    std::vector<NodeRef> scope;
    collectScope(graph.root(), name.ends_with('/') ? std::string(name) : fmt::format("{}/", name), scope);
    return scope.empty() ? std::vector{findBySuffix(graph, name)} : scope;
}

} // namespace gs
