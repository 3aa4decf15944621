// Complex numbers and Fourier transforms. As in TensorFlow, the gradient by z = a + ib is d/da + i d/db.
#include "engine/build/gradients/rules.h"

#include <set>

namespace gs::build {
namespace {

DType realOf(DType complex)
{
    return complex == DType::Complex64 ? DType::Float32 : DType::Float64;
}

DType complexOf(DType real)
{
    return real == DType::Float32 ? DType::Complex64 : DType::Complex128;
}

Value part(std::string_view op, Value z)
{
    return make(op, {z}, {{"Tout", realOf(z.dtype())}});
}

Value complex(Value real, const Operand& imaginary = 0)
{
    return make("Complex", {real, imaginary}, {{"Tout", complexOf(real.dtype())}});
}

Value angle(In g)
{
    const Value scale = g.dy() / square(part("ComplexAbs", g.x()));
    return complex(-part("Imag", g.x()) * scale, part("Real", g.x()) * scale);
}

/// "", "2D" or "3D".
std::string_view axesSuffix(In g)
{
    return g.node().op.substr(g.node().op.find("FFT") + 3);
}

/// How many elements one transform of `signal` covers.
Value transformedCount(In g, Value signal, DType dtype)
{
    const int axes = axesSuffix(g).empty() ? 1 : axesSuffix(g).front() - '0';
    Value count = dimOf(signal, -1);
    for (int axis = 2; axis <= axes; ++axis)
        count = count * dimOf(signal, -axis);
    return castTo(count, dtype);
}

Value transformed(In g, std::string_view op, std::vector<Operand> inputs, Attrs attrs = {})
{
    return make(fmt::format("{}{}", op, axesSuffix(g)), std::move(inputs), std::move(attrs));
}

Value throughForward(In g, Value spectrum)
{
    return transformed(g, "IFFT", {spectrum}) * transformedCount(g, spectrum, spectrum.dtype());
}

Value paddedTo(Value x, Value shape)
{
    return make("Pad", {x, make("Pack", {zerosLike(shape), shape - shapeOf(x)}, {{"axis", int64_t{1}}})});
}

Value realForward(In g)
{
    const Value batch = make("Slice", {shapeOf(g.y()), Ints{0}, rankOf(g.y()) - shapeOf(g.x(1))});
    const Value whole = paddedTo(g.dy(), make("ConcatV2", {batch, g.x(1), 0}));
    return paddedTo(part("Real", throughForward(g, whole)), shapeOf(g.x()));
}

/// Each frequency but the lowest and the highest stands for its mirror image too.
Value realInverse(In g)
{
    const Value spectrum = transformed(g, "RFFT", {g.dy(), g.x(1)}, {{"Tcomplex", g.x().dtype()}});
    const Value twice = make("Range", {0, dimOf(spectrum, -1), 1}) * 2;
    const Value isOwnMirror = make("Equal", {make("FloorMod", {twice, dimOf(g.y(), -1)}), 0});
    const Value weights = (2 - castTo(isOwnMirror, g.y().dtype())) / transformedCount(g, g.y(), g.y().dtype());
    return paddedTo(spectrum * complex(weights), shapeOf(g.x()));
}

} // namespace

ComplexUse complexUseOf(std::string_view op)
{
    // They move or add elements, or take adjoints where a real rule transposes.
    static const std::set<std::string_view> direct{"Add",         "AddN",          "AddV2",
                                                   "Angle",       "BatchMatMulV2", "BroadcastTo",
                                                   "Cast",        "Complex",       "ComplexAbs",
                                                   "ConcatV2",    "Conj",          "ConjugateTranspose",
                                                   "Cumsum",      "EnsureShape",   "ExpandDims",
                                                   "GatherNd",    "GatherV2",      "Identity",
                                                   "IdentityN",   "Imag",          "MatrixInverse",
                                                   "MatrixSolve", "Mean",          "Neg",
                                                   "Pack",        "Pad",           "ReadVariableOp",
                                                   "Real",        "Reciprocal",    "Reshape",
                                                   "ReverseV2",   "Roll",          "SelectV2",
                                                   "Slice",       "Split",         "SplitV",
                                                   "Squeeze",     "StridedSlice",  "StridedSliceGrad",
                                                   "Sub",         "Sum",           "Tile",
                                                   "Transpose",   "Unpack"};
    static const std::set<std::string_view> holomorphic{"Cos", "Einsum",  "Exp", "Log",   "MatMul",
                                                        "Mul", "RealDiv", "Sin", "Square"};
    if (direct.contains(op) || op.find("FFT") != std::string_view::npos || op.starts_with("TensorList"))
        return ComplexUse::Direct;
    return holomorphic.contains(op) ? ComplexUse::Conjugated : ComplexUse::None;
}

void addComplexRules(Rules& rules)
{
    rules.broadcasting({"Complex"},
                       {[](In g) { return part("Real", g.dy()); }, [](In g) { return part("Imag", g.dy()); }});
    rules.each({"Real"}, {[](In g) { return complex(g.dy()); }});
    rules.each({"Imag"}, {[](In g) { return complex(zerosLike(g.dy()), g.dy()); }});
    rules.each({"Conj"}, {[](In g) { return make("Conj", {g.dy()}); }});
    rules.each({"ComplexAbs"}, {[](In g) { return g.x() * complex(make("DivNoNan", {g.dy(), g.y()})); }});
    rules.each({"Angle"}, {angle});
    rules.each({"FFT", "FFT2D", "FFT3D"}, {[](In g) { return throughForward(g, g.dy()); }});
    rules.each({"IFFT", "IFFT2D", "IFFT3D"},
               {[](In g) { return transformed(g, "FFT", {g.dy()}) / transformedCount(g, g.x(), g.x().dtype()); }});
    rules.each({"RFFT", "RFFT2D", "RFFT3D"}, {realForward});
    rules.each({"IRFFT", "IRFFT2D", "IRFFT3D"}, {realInverse});
}

} // namespace gs::build
