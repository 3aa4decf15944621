#include "ui/view/scopes.h"

#include "engine/analysis/endpoints.h"
namespace gs::picture {
namespace {

/// Deeper slashes stay part of a name.
constexpr int maxSegments = 40;
constexpr size_t npos = std::string_view::npos;

constexpr std::string_view asideTitles[] = {"", "Gradients", "Optimizer", "Initializers", "Summaries", "Saver"};
constexpr std::string_view sideTitles[] = {"", "condition", "body", "then", "else"};

/// A scope that nodes are placed in, and how much of their names it accounts for.
struct Container {
    int scope = 0;
    std::string_view prefix;
};

class Builder {
public:
    Builder(const Flow& flow, const Simplifications& simplifications, Scopes& result)
        : m_index(flow.index())
        , m_forms(flow.forms())
        , m_simplifications(simplifications)
        , m_result(result)
        , m_isUnconnected(findUnconnected(flow))
    {
        result.all.push_back({.kind = Kind::Root});
        for (const Site* site : m_index.sites())
            placeSite(*site);
        std::vector<bool> hasChildren(result.all.size());
        for (const Scope& scope : result.all)
            hasChildren[std::max(scope.parent, 0)] = true;
        for (const int card : flow.order()) {
            if (hasChildren[result.scopeOf[card]])
                moveIntoNamesake(card);
        }
    }

private:
    struct Key {
        int parent;
        bool isNamed;
        std::string_view segment;

        bool operator==(const Key&) const = default;
    };
    struct KeyHash {
        size_t operator()(const Key& key) const { return std::hash<std::string_view>{}(key.segment) * 31 + key.parent; }
    };

    /// `name` is the scope's whole name within the site, and empty for a scope that no name spells.
    int child(int parent, Kind kind, std::string_view segment, std::string_view name = {})
    {
        const auto [entry, isNew] = m_children.try_emplace({parent, !name.empty(), segment}, m_result.all.size());
        if (isNew) {
            std::string path = name.empty() ? m_result.all[parent].path : m_sitePrefix + std::string(name);
            m_result.all.push_back({kind, parent, m_result.all[parent].depth + 1, segment, std::move(path)});
        }
        return entry->second;
    }

    /// The scope for a name, and what is left of the name. A slash counts only with text on both sides.
    std::pair<int, std::string_view> descend(Container container, std::string_view name)
    {
        const size_t length = container.prefix.size();
        const bool isWithin =
            length > 0 && name.size() > length + 1 && name.starts_with(container.prefix) && name[length] == '/';
        size_t start = isWithin ? length + 1 : 0;
        int scope = container.scope;
        for (int count = 0; count < maxSegments; ++count) {
            const size_t slash = name.find('/', start + 1);
            if (slash == npos || slash + 1 == name.size())
                break;
            // Neighbours in a file mostly share their scopes, and comparing is quicker than looking up.
            const std::string_view segment = name.substr(start, slash - start);
            int& recent = m_recentScopes[count];
            if (m_result.all[recent].parent != scope || m_result.all[recent].segment != segment)
                recent = child(scope, Kind::Scope, segment, name.substr(0, slash));
            scope = recent;
            start = slash + 1;
        }
        return {scope, name.substr(start)};
    }

    int namedScope(Container container, std::string_view name, Kind kind, int node)
    {
        const auto [parent, leaf] = descend(container, name);
        const int scope = child(parent, kind, leaf, name);
        m_result.all[scope].kind = kind;
        m_result.all[scope].node = node;
        return scope;
    }

    /// The title of the aside that a top-level node is in, if any.
    std::string_view asideOf(int id) const
    {
        std::string_view title;
        if (m_simplifications.movesAside)
            title = m_isUnconnected[id]
                ? (isServedByCall(m_index.model().summary()) ? "Other signatures" : "Unconnected")
                : asideTitles[static_cast<int>(m_index.purpose(id))];
        const std::string_view name = m_index[id]->name;
        for (const auto& [chosen, isAside] : m_simplifications.isAside) {
            const bool isNamesake = chosen.size() == name.size() + 1 && chosen.starts_with(name);
            if (name == chosen || (chosen.ends_with('/') && (name.starts_with(chosen) || isNamesake)))
                title = isAside ? "Set aside" : "";
        }
        return title;
    }

    int baseScope(NodeRef node)
    {
        const Site& site = *node.site;
        if (!site.caller) {
            const std::string_view aside = asideOf(node.index);
            return aside.empty() ? 0 : child(0, Kind::Aside, aside);
        }
        const int caller = m_result.scopeOf[m_index.idOf(site.caller)];
        const Form form = m_forms[m_index.idOf(node)];
        const bool isLoopEnd = isLoopBody(site)
            && (node->role == Role::Argument || (form == Form::NextValue && node->role != Role::NextIteration));
        if (site.caller->role == Role::Call || isLoopEnd)
            return caller;
        return child(caller, Kind::Branch, site.role == "cond" ? "condition" : std::string_view(site.role));
    }

    Container containerAt(Place place, const Constructs& constructs, int base)
    {
        if (place.construct < 0 || m_constructBases[place.construct] != base)
            return {base};
        const int scope = m_constructScopes[place.construct];
        return {place.side == Side::None ? scope : child(scope, Kind::Branch, sideTitles[static_cast<int>(place.side)]),
                constructs.all[place.construct].scope};
    }

    void placeConstructs(const Site& site, const Constructs& constructs)
    {
        m_constructScopes.clear();
        m_constructBases.clear();
        for (const Construct& construct : constructs.all) {
            const NodeRef anchor = site.node(construct.anchor);
            const int base = baseScope(anchor);
            const Container parent = containerAt(construct.parent, constructs, base);
            const std::string_view name = construct.scope.empty() ? anchor->name : construct.scope;
            const bool fits = m_result.all[parent.scope].depth < Graph::maxCallDepth;
            m_constructScopes.push_back(!fits ? parent.scope
                                            : construct.isLoop
                                            ? namedScope(parent, name, Kind::Loop, m_index.idOf(anchor))
                                            : namedScope(parent, name, Kind::Cond, -1));
            m_constructBases.push_back(base);
        }
    }

    void placeSite(const Site& site)
    {
        m_sitePrefix = site.caller ? site.caller.path() + '/' : "";
        const Constructs& constructs = m_forms.constructs(site);
        placeConstructs(site, constructs);
        for (int index = 0; index < std::ssize(site.body.nodes); ++index) {
            const NodeRef node = site.node(index);
            const int id = m_index.idOf(node);
            if (!m_forms.isCard(id) && m_forms[id] != Form::Caller)
                continue;
            const Container container = containerAt(constructs.places[index], constructs, baseScope(node));
            m_result.leafOf[id] = node->name;
            if (!node.callees().empty()) {
                const Kind kind = node->role == Role::While ? Kind::Loop
                    : node->role == Role::Call              ? Kind::Call
                                                            : Kind::Cond;
                m_result.scopeOf[id] = namedScope(container, node->name, kind, id);
            } else if (m_forms[id] == Form::NextValue && isLoopBody(site)) {
                m_result.scopeOf[id] = container.scope;
            } else {
                std::tie(m_result.scopeOf[id], m_result.leafOf[id]) = descend(container, node->name);
            }
        }
    }

    /// TensorFlow names a scope's result after the scope: "zeros" is computed by "zeros/mul".
    void moveIntoNamesake(int card)
    {
        const auto namesake = m_children.find({m_result.scopeOf[card], true, m_result.leafOf[card]});
        if (namesake != m_children.end() && m_result.all[namesake->second].kind == Kind::Scope)
            m_result.scopeOf[card] = namesake->second;
    }

    const NodeIndex& m_index;
    const Forms& m_forms;
    const Simplifications& m_simplifications;
    Scopes& m_result;
    const std::vector<bool> m_isUnconnected;
    std::unordered_map<Key, int, KeyHash> m_children;
    std::array<int, maxSegments> m_recentScopes{};
    std::string m_sitePrefix;
    std::vector<int> m_constructScopes;
    std::vector<int> m_constructBases; ///< A gradient's nodes run in the model's loop, but are drawn in their aside.
};

} // namespace

Scopes::Scopes(const Flow& flow, const Simplifications& simplifications)
    : scopeOf(flow.index().size())
    , leafOf(flow.index().size())
{
    const Builder builder(flow, simplifications, *this);
}

int Scopes::childHolding(int scope, int card) const
{
    int child = scopeOf[card];
    while (all[child].depth > all[scope].depth + 1)
        child = all[child].parent;
    return child;
}

} // namespace gs::picture
