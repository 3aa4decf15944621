#pragma once

#include "engine/graph/attr.h"

namespace gs {

/// One argument of an op, which may stand for a list of tensors.
struct ArgSignature {
    std::string name;
    DType type = DType::Invalid;
    std::string typeAttr;
    std::string numberAttr;
    std::string typeListAttr;
    bool isRef = false;
};

struct AttrSignature {
    std::string name;
    std::string type; ///< "int", "list(shape)"...
    std::optional<Attr> defaultValue;
};

/// What TensorFlow declares about an op type, or a library function about itself.
struct OpSignature {
    std::string name;
    std::vector<ArgSignature> inputs;
    std::vector<ArgSignature> outputs;
    std::vector<AttrSignature> attrs;
    bool isStateful = false;
};

/// Null for an op type that TensorFlow does not define. Safe from any thread.
const OpSignature* findSignature(std::string_view op);

/// Every op type that TensorFlow defines, sorted.
std::vector<std::string_view> signatureNames();

} // namespace gs
