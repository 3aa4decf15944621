#include "tests/engine/gradient_cases.h"

namespace gs::build {
namespace {

using namespace std::string_literals;

void addSpecialFunctions(Cases& cases)
{
    for (const char* kind : {"I0", "I1", "I0e", "I1e", "J0", "J1", "K0", "K1", "K0e", "K1e", "Y0", "Y1"})
        cases.push_back({"Bessel"s + kind, {{3}}, [kind](X x) { return make("Bessel"s + kind, {x[0] + 1}); }});
    for (const char* op : {"Dawsn", "Expint", "FresnelCos", "FresnelSin", "Spence"})
        cases.push_back(of(op, {{3}}));
    cases.insert(cases.end(),
                 {of("Ndtri", {{3}}),
                  of("Igamma", {{2, 1}, {2}}, {}, {}, 1),
                  of("Igammac", {{2}, {}}, {}, {}, 1),
                  of("Betainc", {{3}}, {2.5, 1.5}),
                  {"Polygamma",
                   {{3}},
                   [](X x) {
                       return make("Polygamma", {1, x[0] + 1});
                   }},
                  {"Zeta", {{3}}, [](X x) {
                       return make("Zeta", {2.5, x[0] + 1});
                   }}});
}

Value part(std::string_view op, Value z)
{
    return make(op, {z}, {{"Tout", DType::Float64}});
}

GradientCase onComplex(const std::string& name, const Shape& shape, const std::function<Value(Value)>& function)
{
    return {name, {shape, shape}, [=](X x) {
                const Value y = function(make("Complex", {x[0], x[1]}, {{"Tout", DType::Complex128}}));
                return isComplex(y.dtype()) ? part("Real", y) + part("Imag", y) * 0.5 : y;
            }};
}

void addComplexNumbers(Cases& cases)
{
    for (const char* op : {"Conj", "Exp", "Log", "Sin", "Cos", "Square", "Neg", "MatrixInverse"})
        cases.push_back(onComplex("complex "s + op, {2, 2}, [op](Value z) { return make(op, {z + 0.5}); }));
    for (const char* op : {"Mul", "RealDiv", "MatMul", "BatchMatMulV2", "Sub"})
        cases.push_back(onComplex("complex "s + op, {2, 2}, [op](Value z) {
            return make(op, {z, make("Conj", {z}) + 1});
        }));
    for (const char* op : {"ComplexAbs", "Angle"})
        cases.push_back(onComplex(op, {3}, [op](Value z) { return part(op, z); }));
    cases.push_back(onComplex("ConjugateTranspose", {2, 3}, [](Value z) {
        return make("ConjugateTranspose", {z, Ints{1, 0}});
    }));
    cases.push_back(onComplex("complex Einsum", {2, 2}, [](Value z) {
        return make("Einsum", {z, z}, {{"equation", "ij,kj->ik"s}});
    }));
}

void addTransforms(Cases& cases)
{
    for (const auto& [axes, lengths] :
         std::vector<std::pair<std::string, Ints>>{{"", {4}}, {"", {3}}, {"2D", {2, 4}}, {"3D", {2, 2, 3}}}) {
        for (const std::string& op : {"FFT" + axes, "IFFT" + axes})
            cases.push_back(onComplex(op, {2, 2, 2}, [op](Value z) { return make(op, {z * 0.3}); }));
        cases.push_back(onComplex("RFFT" + axes, {2, 2, 4}, [op = "RFFT" + axes, sizes = lengths](Value z) {
            return make(op, {part("Imag", z) * 0.3, sizes}, {{"Tcomplex", DType::Complex128}});
        }));
        cases.push_back(onComplex("IRFFT" + axes, {2, 2, 3}, [op = "IRFFT" + axes, sizes = lengths](Value z) {
            return make(op, {z, sizes}, {{"Treal", DType::Float64}});
        }));
    }
}

Value sized(Value x, const Shape& shape)
{
    return make("EnsureShape", {x}, {{"shape", shape}});
}

Value positiveDefinite(Value x)
{
    const Value gram = batchProduct(x, x, true);
    return gram + make("MatrixBandPart", {gram, 0, 0});
}

/// Squares, since the sign of a vector is arbitrary.
GradientCase ofVectors(const std::string& op, const Shape& shape, int output, const Attrs& attrs = {})
{
    return {op, {shape}, [=](X x) { return square(make(op, {sized(x[0], shape)}, attrs).op->output(output)); }, 1};
}

void addDecompositions(Cases& cases)
{
    cases.push_back({"Cholesky", {{2, 3, 3}}, [](X x) { return make("Cholesky", {positiveDefinite(x[0])}); }});
    for (const bool isLower : {false, true}) {
        for (const bool isFlipped : {false, true}) {
            const Attrs attrs{{"lower", isLower}, {"adjoint", isFlipped}};
            cases.push_back({"MatrixTriangularSolve", {{2, 2}, {2, 2, 3}}, [=](X x) {
                                 return make("MatrixTriangularSolve", {x[0] + 1, x[1]}, attrs);
                             }});
        }
    }
    for (const Shape& shape : {Shape{3, 3}, Shape{4, 2}, Shape{2, 4}}) {
        cases.insert(cases.end(),
                     {ofVectors("Qr", shape, 0), ofVectors("Qr", shape, 1), ofVectors("Svd", shape, 1),
                      ofVectors("Svd", shape, 2), ofVectors("Svd", shape, 0, {{"compute_uv", false}}),
                      ofVectors("Svd", shape, 0, {{"full_matrices", true}})});
        cases.push_back({"MatrixSolveLs", {shape, {shape[0], 2}}, [=](X x) {
                             return make("MatrixSolveLs", {sized(x[0], shape), x[1], 0.5});
                         }});
    }
    cases.insert(cases.end(),
                 {ofVectors("SelfAdjointEigV2", {2, 3, 3}, 1),
                  ofVectors("SelfAdjointEigV2", {3, 3}, 0, {{"compute_v", false}})});
}

Tensor wide(const std::vector<int64_t>& values, const Shape& shape = {unknownDim})
{
    return Tensor::from(values).reshaped(shape.isKnown() ? shape : Shape{std::ssize(values)});
}

void addSparse(Cases& cases)
{
    const Tensor points = wide({0, 1, 2, 0, 2, 2}, {3, 2});
    const Tensor shuffled = wide({2, 2, 0, 1, 2, 0}, {3, 2});
    const Tensor sizes = wide({3, 3});
    const Attrs rows{{"row_partition_types", std::vector{"ROW_SPLITS"s}}};
    cases.insert(
        cases.end(),
        {of("SparseToDense", {{3}, {}}, {points, sizes}),
         of("SparseToDense", {{}}, {wide({0, 2}), wide({4}), input, 0}),
         of("SparseReorder", {{3}}, {shuffled, input, sizes}, {}, 2, 1),
         of("SparseAdd", {{3}, {1}}, {points, input, sizes, wide({2, 0}, {1, 2}), input, sizes, 0.0}, {}, 1, 1),
         of("SparseTensorDenseAdd", {{3}, {3, 3}}, {points, input, sizes}),
         of("SparseFillEmptyRows", {{3}, {}}, {points, input, sizes}, {}, 1, 1),
         of("SparseSlice", {{3}}, {points, input, sizes, wide({1, 0}), wide({2, 2})}, {}, 1, 1),
         of("RaggedTensorToTensor", {{4, 2}}, {Tensor::scalar<int64_t>(-1), input, 0, wide({0, 1, 4})}, rows)});
    for (const bool a : {false, true}) {
        for (const bool b : {false, true}) {
            cases.push_back(of("SparseTensorDenseMatMul", {{3}, b ? Shape{2, 3} : Shape{3, 2}}, {points, input, sizes},
                               {{"adjoint_a", a}, {"adjoint_b", b}}));
        }
    }
}

} // namespace

void addAlgebra(Cases& cases)
{
    for (const auto add : {addSpecialFunctions, addComplexNumbers, addTransforms, addDecompositions, addSparse})
        add(cases);
}

} // namespace gs::build
