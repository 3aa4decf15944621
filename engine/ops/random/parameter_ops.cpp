// Distributions whose parameters are inputs. The result's last axes are those of the parameters.

#include "engine/ops/array/operands.h"
#include "engine/ops/math/precision.h"
#include "engine/ops/random/stream_source.h"
#include "engine/ops/random/variates.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/parallel.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

enum class Kind { Gamma, Poisson, Binomial };

class Parameterized {
public:
    Parameterized(const Node& node, Kind kind)
        : m_source(node)
        , m_kind(kind)
        , m_dtype(node.outputTypes[0])
        , m_shapeInput(node.inputNamed("shape"))
        , m_lastInput(node.inputCount() - 1)
        , m_firstParameter(m_lastInput - (kind == Kind::Binomial))
        , m_appends(node.op.starts_with("Random"))
    {
    }

    Shape shape(const Operands& in) const
    {
        return m_appends ? in.asShape(m_shapeInput) + in.shape(m_lastInput) : in.asShape(m_shapeInput);
    }

    void run(Call& call, const Shape& shape) const
    {
        const Shape batch = broadcast(call.in(m_firstParameter).shape(), call.in(m_lastInput).shape());
        require(shape.rank() >= batch.rank() && shape.slice(shape.rank() - batch.rank()) == batch,
                "the shape {} must end with that of the parameters, {}", shape, batch);
        const Tensor first = repeated(cast(call.in(m_firstParameter), DType::Float64), batch);
        const Tensor second = repeated(cast(call.in(m_lastInput), DType::Float64), batch);
        const int64_t samples = shape.size() / std::max<int64_t>(first.size(), 1);
        const auto make = [&](const Philox& stream) {
            Tensor result(DType::Float64, shape);
            auto* values = result.mutableData<double>();
            parallelFor(result.size(), 100, [&](int64_t begin, int64_t end) {
                for (int64_t index = begin; index < end; ++index) {
                    const int64_t at = index / samples;
                    values[index % samples * first.size() + at] =
                        variate(stream, index, first.data<double>()[at], second.data<double>()[at],
                                call.in(m_lastInput).dtype());
                }
            });
            return cast(result, m_dtype);
        };
        m_source.draw(call, make, first.size() * 50 * (samples + 3));
    }

private:
    double variate(const Philox& stream, int64_t index, double first, double second, DType given) const
    {
        if (m_kind == Kind::Gamma)
            return gammaVariate(stream, index, first);
        if (m_kind == Kind::Poisson)
            return poissonVariate(stream, index, first,
                                  isFloat(m_dtype)              ? largestFinite(m_dtype)
                                      : m_dtype == DType::Int32 ? INT32_MAX
                                                                : 9.2e18);
        // TensorFlow compares a product of the parameters with 10 after rounding it to their dtype.
        const double roundedUp = given == DType::Half ? 0x1p-8 : given == DType::Float32 ? 0x1p-21 : 0;
        return binomialVariate(stream, index, first, second, 10 - roundedUp);
    }

    StreamSource m_source;
    Kind m_kind;
    DType m_dtype;
    int m_shapeInput;
    int m_lastInput;
    int m_firstParameter;
    bool m_appends; ///< The shape that is asked for leaves out the parameters'.
};

} // namespace

void addParameterOps(OpRegistry& ops)
{
    ops.add({
        opFrom<Parameterized>("RandomGamma", Kind::Gamma),
        opFrom<Parameterized>("RandomPoisson", Kind::Poisson),
        opFrom<Parameterized>("StatelessRandomBinomial", Kind::Binomial),
    });
    ops.alias("RandomGamma", {"StatelessRandomGammaV2", "StatelessRandomGammaV3"});
    ops.alias("RandomPoisson", {"RandomPoissonV2", "StatelessRandomPoisson"});
    ops.alias("StatelessRandomBinomial", {"StatefulRandomBinomial"});
}

} // namespace gs
