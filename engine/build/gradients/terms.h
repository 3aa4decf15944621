#pragma once

#include "engine/build/builder.h"

// Short ways to write the formulas of gradients. Each adds operations to the builder that its values belong to.

namespace gs::build {

using Ints = std::vector<int64_t>;

/// As the shape of a list's elements.
inline constexpr int anyShape = -1;

/// At least one input must be a value.
Value make(std::string_view op, std::vector<Operand> inputs, Attrs attrs = {});

Value operator+(const Operand& a, const Operand& b);
Value operator-(const Operand& a, const Operand& b);
Value operator*(const Operand& a, const Operand& b);
Value operator/(const Operand& a, const Operand& b);
Value operator-(Value x);
Value square(Value x);
Value batchProduct(Value a, Value b, bool flipA = false, bool flipB = false);
Value castTo(Value x, DType dtype);
Value where(Value condition, const Operand& whenTrue, const Operand& whenFalse);

// These give int32, and a constant where the answer is known. For a variable's handle they describe the variable.
Value shapeOf(Value x);
Value rankOf(Value x);
Value sizeOf(Value x);
Value dimOf(Value x, const Operand& axis);
/// The shape without its first axis.
Value rowShapeOf(Value x);

Value allAxes(Value x);
Value reshapeLike(Value x, Value like);
Value sum(Value x, const Operand& axes, bool keepDims = false);
Value total(Value x);
/// Numbers the elements of `x`, in its shape.
Value positionsOf(Value x);
/// Adds each element of `gradient` to the position in `x` that it came from. A negative position is none.
Value sendBack(Value gradient, Value positions, Value x);
/// Undoes broadcasting: sums `x` down to the shape of `like`.
Value sumTo(Value x, Value like);
Value filledLike(Value like, double number);
/// Also for a list, and for a variable's handle.
Value zerosLike(Value like);

} // namespace gs::build
