#pragma once

#include <QByteArray>

#include <string>
#include <vector>

namespace gs {

/// In protobuf's text format.
std::string node(const std::string& name, const std::string& op, const std::vector<std::string>& inputs,
                 const std::string& attributes = "attr { key: 'T' value { type: DT_FLOAT } }");
/// Of eight columns.
std::string placeholder(const std::string& name, int rows);
/// Twelve like layers from "x" to "result", and a side branch from the second to "probe".
QByteArray layeredGraph();

} // namespace gs
