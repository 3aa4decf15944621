#pragma once

#include "engine/ops/array/operands.h"
#include "engine/ops/quantize/levels.h"

// The ops of 8-bit graphs pass each tensor with the floats that its lowest and its highest level stand for. TensorFlow
// converts between the two in several ways, which round differently, and each op here keeps to the way that it uses.
namespace gs {

class Scale {
public:
    /// Throws unless the dtype is a quantized one, and the ends are finite.
    Scale(DType dtype, float min, float max);
    /// The scale of a dtype's whole range, where one level stands for `step`.
    static Scale ofStep(DType dtype, float step);

    float step() const { return (max - min) / static_cast<float>(m_levels.steps()); }
    double clamped(double level) const { return std::clamp(level, m_levels.lowest, m_levels.highest); }

    // In float64.
    float valueOf(double level) const;
    double unclampedLevelOf(float value) const;
    double levelOf(float value) const { return clamped(unclampedLevelOf(value)); }

    // In float32.
    float roughValueOf(double level) const;
    double roughLevelOf(float value) const;

    DType dtype;
    float min;
    float max;

private:
    Levels m_levels;
};

/// A tensor with its scale.
struct Quantized {
    /// From three inputs.
    static Quantized inputOf(const Call& call, int values, int min, int max);
    /// From whole numbers of any dtype. Those that are out of range wrap around.
    static Quantized fromLevels(const Tensor& levels, const Scale& scale);

    /// The levels as float64, each passed through `map`.
    Tensor mapped(const std::function<double(double)>& map) const;
    /// Sets the three outputs.
    void giveTo(Call& call) const;

    Tensor values;
    Scale scale;
};

/// The values have the shape that `op`'s rule gives, and the ends of their range are scalars.
ShapeRule shapedLike(std::string_view op);

} // namespace gs
