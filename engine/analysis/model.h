#pragma once

#include "engine/analysis/static_shapes.h"
#include "engine/analysis/summary.h"
#include "engine/io/model_file.h"

namespace gs {

/// An opened model with all that follows from its graph alone. Immutable, and safe to share between threads.
class Model {
public:
    explicit Model(ModelFile file);

    const ModelFile& file() const { return m_file; }
    const Graph& graph() const { return *m_file.graph; }
    /// These are worked out on first use, which can take a while: a plain run needs neither.
    const StaticShapes& shapes() const;
    const Summary& summary() const;

private:
    ModelFile m_file;
    mutable std::once_flag m_shapesMade;
    mutable std::once_flag m_summaryMade;
    mutable std::optional<StaticShapes> m_shapes;
    mutable Summary m_summary;
};

using ModelPtr = std::shared_ptr<const Model>;

ModelPtr openModel(const std::filesystem::path& path, const OpenOptions& options = {});

} // namespace gs
