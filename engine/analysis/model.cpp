#include "engine/analysis/model.h"

namespace gs {

Model::Model(ModelFile file)
    : m_file(std::move(file))
{
}

const StaticShapes& Model::shapes() const
{
    std::call_once(m_shapesMade, [&] { m_shapes.emplace(graph()); });
    return *m_shapes;
}

const Summary& Model::summary() const
{
    std::call_once(m_summaryMade, [&] { m_summary = summarise(m_file, shapes()); });
    return m_summary;
}

ModelPtr openModel(const std::filesystem::path& path, const OpenOptions& options)
{
    return std::make_shared<const Model>(openModelFile(path, options));
}

} // namespace gs
