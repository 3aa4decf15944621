#pragma once

#include "engine/analysis/model.h"

namespace gs::sketch {

/// Small graphs, written in place. Each function gives a piece of a text GraphDef.

std::string type(const std::string& attr = "T", const std::string& dtype = "DT_FLOAT");
std::string node(const std::string& name, const std::string& op, const std::vector<std::string>& inputs,
                 const std::string& attrs = type());
std::string attr(const std::string& name, const std::string& value);
std::string constant(const std::string& name, const std::vector<double>& values, const Shape& shape = {},
                     const std::string& control = {});
std::string placeholder(const std::string& name, const Shape& shape);
std::string variable(const std::string& name, const std::vector<double>& initial, const Shape& shape);

/// A v1 loop in the scope "while" that counts `while/i` from 0 to `count`, and carries a float from `start` through
/// `body`, which reads "while/x" and defines "while/next". Its result is "while/Exit".
std::string loop(int count, const std::string& start, const std::string& body);
/// The tensor, made available inside that loop as "while/NAME".
std::string invariant(const std::string& name);

ModelPtr model(const std::string& text);

/// A case of tests/corpus, such as "examples/while_print".
ModelPtr corpusModel(const std::string& name);

} // namespace gs::sketch
