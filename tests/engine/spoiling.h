#pragma once

#include "engine/graph/node.h"
#include "tests/engine/choices.h"

namespace gs {

/// The tensor with another shape, or one odd element.
Tensor spoilt(const Tensor& tensor, Choices& choices);

/// The same shape in another dtype.
Tensor retyped(const Tensor& tensor, DType dtype);
DType anyDType(Choices& choices);

/// Changes or removes an attribute, but none that says how many inputs or outputs there are.
void spoilAttribute(tensorflow::NodeDef& def, const OpSignature& signature, Choices& choices);

} // namespace gs
