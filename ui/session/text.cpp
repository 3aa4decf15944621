#include "ui/session/text.h"

#include "engine/debug/breakpoint.h"
#include "engine/tensor/text.h"

namespace gs {

QString modelTitle(const std::filesystem::path& file)
{
    return pathText((file.stem() == "saved_model" || !file.has_filename() ? file.parent_path() : file).filename());
}

QString iterationsText(std::span<const int64_t> iterations)
{
    return qt(fmt::format("{}", fmt::join(iterations, ", ")));
}

QString typeText(DType dtype, const Shape& shape)
{
    return qt(fmt::format("{} {}", dtype, shape));
}

QString shortName(TensorRef tensor)
{
    const bool isPlain = tensor.node->outputCount() == 1 && tensor.node->name.find(':') == std::string_view::npos;
    return qt(isPlain ? tensor.node.path() : tensor.path());
}

QString tailName(TensorRef tensor)
{
    const QString name = shortName(tensor);
    return name.count('/') > 1 ? "…/" + name.section('/', -2) : name;
}

QString briefText(const Tensor& tensor, int64_t limit)
{
    constexpr int longest = 300;
    const QString text = qt(tensorPreview(tensor.size() == 1 ? tensor.reshaped({}) : tensor, limit));
    return text.size() > longest ? text.left(longest) + "…" : text;
}

QString briefText(const Observation& observation, int64_t limit)
{
    if (!observation.description.empty() && (!observation.value.hasValue() || !isNumeric(observation.value.dtype())))
        return qt(observation.description);
    if (observation.value.hasValue())
        return briefText(observation.value, limit);
    switch (observation.status) {
    case NodeState::Unneeded:
        return "not needed by the fetches";
    case NodeState::Dead:
        return "dead: branch not taken";
    case NodeState::Failed:
        return "failed";
    default:
        return "not computed yet";
    }
}

QString commandOn(const QString& verb, std::string_view name)
{
    return verb + ' ' + qt(quotedName(name));
}

} // namespace gs
