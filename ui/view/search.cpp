#include "ui/view/search.h"

#include <re2/re2.h>

#include <QString>

namespace gs::picture {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr size_t mostScopes = 20;

void appendLowered(std::string& target, std::string_view text)
{
    if (std::ranges::any_of(text, [](char byte) { return byte & 0x80; })) {
        target += QString::fromUtf8(text.data(), std::ssize(text)).toLower().toStdString();
        return;
    }
    const size_t start = target.size();
    target += text;
    for (char& letter : std::span(target).subspan(start))
        letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
}

/// Each as "name=value", without quotes and spaces, which people leave out when they type one.
std::string attributeText(const Node& node)
{
    std::string text = node.device.empty() ? "" : fmt::format("device={} ", node.device);
    for (const std::string_view name : node.attrNames()) {
        try {
            const bool isBulky = name == "value" && node.op == "Const" && node.tensorAttrShape(name).size() > 8;
            std::string value = isBulky ? "" : attrText(*node.findAttr(name));
            std::erase_if(value, [](char letter) { return letter == ' ' || letter == '"'; });
            fmt::format_to(std::back_inserter(text), "{}={} ", name, value);
        } catch (const Error&) { // A broken value can still be found by its name.
            fmt::format_to(std::back_inserter(text), "{}= ", name);
        }
    }
    return text;
}

} // namespace

void Search::Column::add(std::string_view entry)
{
    appendLowered(text, entry);
    text += '\0';
    starts.push_back(text.size());
}

std::string_view Search::Column::operator[](int node) const
{
    return std::string_view(text).substr(starts[node], starts[node + 1] - starts[node] - 1);
}

void Search::Column::markHolding(std::string_view part, std::vector<bool>& isHit) const
{
    for (size_t node = 0; node < isHit.size(); ++node) {
        const void* found = memmem(text.data() + starts[node], text.size() - starts[node], part.data(), part.size());
        if (!found)
            return;
        while (text.data() + starts[node + 1] <= found)
            ++node;
        isHit[node] = true;
    }
}

Search::Search(NodeIndexPtr index)
    : m_index(std::move(index))
{
    for (int id = 0; id < m_index->size(); ++id) {
        const NodeRef node = (*m_index)[id];
        m_paths.add(node.site->caller ? node.path() : node->name);
        m_ops.add(node->op);
    }
}

const Search::Column& Search::attributes() const
{
    std::call_once(m_attributesMade, [this] {
        for (int id = 0; id < m_index->size(); ++id)
            m_attributes.add(attributeText(*(*m_index)[id]));
    });
    return m_attributes;
}

std::vector<bool> Search::matchWord(std::string_view word) const
{
    std::vector<bool> isHit(m_index->size());
    if (word.starts_with("op:")) {
        m_ops.markHolding(word.substr(3), isHit);
    } else if (word.starts_with("attr:") || word.find('=') != npos) {
        attributes().markHolding(word.substr(word.starts_with("attr:") ? 5 : 0), isHit);
    } else {
        m_ops.markHolding(word, isHit);
        m_paths.markHolding(word, isHit);
        // A tensor's name finds its node.
        const size_t colon = word.find_last_not_of("0123456789");
        if (colon != npos && colon > 0 && word[colon] == ':' && std::ranges::count(isHit, true) == 0)
            m_paths.markHolding(std::string(word.substr(0, colon)) + '\0', isHit);
    }
    return isHit;
}

std::vector<bool> Search::matchWords(std::string_view query) const
{
    std::vector<bool> isHit(m_index->size(), true);
    for (size_t start = query.find_first_not_of(' '); start != npos; start = query.find_first_not_of(' ', start)) {
        const std::string_view word = query.substr(start, query.find(' ', start) - start);
        const std::vector<bool> isWordHit = matchWord(word);
        for (size_t node = 0; node < isHit.size(); ++node)
            isHit[node] = isHit[node] && isWordHit[node];
        start += word.size();
    }
    return isHit;
}

std::vector<bool> Search::matchPattern(std::string_view pattern, std::string& problem) const
{
    RE2::Options options(RE2::Quiet);
    options.set_case_sensitive(false);
    const RE2 expression(pattern, options);
    problem = expression.error();
    std::vector<bool> isHit(m_index->size());
    for (int node = 0; node < m_index->size() && expression.ok(); ++node)
        isHit[node] = RE2::PartialMatch(m_paths[node], expression);
    return isHit;
}

void Search::rank(SearchResult& result, const std::vector<bool>& isHit, std::string_view query) const
{
    const std::string_view name = query.substr(0, query.size() - query.ends_with('/'));
    std::array<std::vector<int>, 8> tiers;
    for (int id = 0; id < m_index->size(); ++id) {
        if (!isHit[id])
            continue;
        const std::string_view path = m_paths[id];
        const size_t at = path.rfind(name);
        const size_t end = at + name.size();
        const bool beginsSegment = at != npos && (at == 0 || path[at - 1] == '/');
        const bool isOfModel = m_index->purpose(id) == Purpose::Model;
        const int tier = beginsSegment && end == path.size()                    ? 1
            : m_ops[id] == query || (at != npos && path.find('/', end) == npos) ? 2
                                                                                : 3;
        tiers[path == query ? 0 : tier + (isOfModel ? 0 : 4)].push_back(id);
        if (beginsSegment && end + 1 < path.size() && path[end] == '/' && result.scopes.size() < mostScopes
            && (isOfModel || at == 0)) {
            std::string scope = (*m_index)[id].path();
            for (auto slashes = std::ranges::count(path.substr(end), '/'); slashes > 0; --slashes)
                scope.resize(scope.rfind('/'));
            if (std::ranges::count(result.scopes, scope) == 0)
                result.scopes.push_back(std::move(scope));
        }
    }
    for (const std::vector<int>& tier : tiers)
        std::ranges::copy(tier, std::back_inserter(result.nodes));
}

SearchResult Search::find(std::string_view query) const
{
    SearchResult result;
    if (query.find_first_not_of(' ') == npos)
        return result;
    std::string lowered;
    appendLowered(lowered, query);
    std::vector<bool> isHit =
        query.starts_with("re:") ? matchPattern(query.substr(3), result.problem) : matchWords(lowered);
    m_paths.markHolding(lowered, isHit);
    rank(result, isHit, lowered);
    // As in the console, an exact path wins over a scope, and over the same letters in another case.
    const auto alike = std::ranges::find_if(result.nodes, [&](int id) { return m_paths[id] != lowered; });
    if (alike != result.nodes.begin())
        result.scopes.clear();
    std::stable_partition(result.nodes.begin(), alike, [&](int id) { return (*m_index)[id].path() == query; });
    return result;
}

} // namespace gs::picture
