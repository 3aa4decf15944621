#pragma once

#include "engine/graph/connector.h"

#include <map>

namespace tensorflow {
class FunctionDef;
class GraphDef;
} // namespace tensorflow

namespace gs {

Role roleOf(std::string_view op);

/// Turns a GraphDef's nodes and functions into bodies. A flaw becomes a node's `problem`; only a limit throws.
class Importer {
public:
    explicit Importer(std::shared_ptr<const tensorflow::GraphDef> def);
    ~Importer();

    Body importTopLevel();
    /// A library function with the caller's attributes bound, made on first use. Null if the library lacks it.
    const Body* function(const FunctionName& function, const Node& caller);

private:
    struct LibraryEntry {
        const tensorflow::FunctionDef* def;
        OpSignature signature;
    };

    void addNode(Body& body, const tensorflow::NodeDef& def);
    Body importFunction(const tensorflow::FunctionDef& def);

    std::shared_ptr<const tensorflow::GraphDef> m_def;
    Origin m_origin;
    std::unordered_map<std::string_view, LibraryEntry> m_library;
    std::map<std::string, Body> m_functions;
    std::vector<std::unique_ptr<tensorflow::NodeDef>> m_arguments;
    std::vector<std::unique_ptr<tensorflow::FunctionDef>> m_specialised;
    PortBudget m_ports;
    size_t m_specialisedBytes = 0;
};

} // namespace gs
