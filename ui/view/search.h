#pragma once

#include "ui/view/node_index.h"

namespace gs::picture {

struct SearchResult {
    std::vector<int> nodes; ///< Best first.
    std::vector<std::string> scopes; ///< Those whose own name is the query, without the last slash.
    std::string problem; ///< What is wrong with a regular expression.
};

/// Finds nodes anywhere in a model. Safe to share between threads.
class Search {
public:
    explicit Search(NodeIndexPtr index);

    /// A query is part of a path, taken literally; or words that must all match, regardless of case. A word is part
    /// of a path or op type, `op:TYPE`, `attr:TEXT` or `NAME=VALUE`. `re:` makes the rest a regular expression.
    SearchResult find(std::string_view query) const;

private:
    /// A text for each node, in lower case and in one piece, which is quick to scan.
    struct Column {
        std::string text;
        std::vector<size_t> starts = {0};

        void add(std::string_view entry);
        std::string_view operator[](int node) const;
        void markHolding(std::string_view part, std::vector<bool>& isHit) const;
    };

    const Column& attributes() const;
    std::vector<bool> matchWord(std::string_view word) const;
    std::vector<bool> matchWords(std::string_view query) const;
    std::vector<bool> matchPattern(std::string_view pattern, std::string& problem) const;
    void rank(SearchResult& result, const std::vector<bool>& isHit, std::string_view query) const;

    NodeIndexPtr m_index;
    Column m_paths;
    Column m_ops;
    mutable std::once_flag m_attributesMade;
    mutable Column m_attributes;
};

} // namespace gs::picture
