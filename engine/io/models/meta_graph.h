#pragma once

#include "engine/io/model_file.h"

namespace tensorflow {
class MetaGraphDef;
class SavedModel;
} // namespace tensorflow

namespace gs {

// These fill in a ModelFile whose path is set. `checkpoint` is the prefix that the user asked for, if any.

void adoptGraph(ModelFile& model, std::shared_ptr<const tensorflow::GraphDef> graph,
                const std::filesystem::path& checkpoint);
void adoptMetaGraph(ModelFile& model, const std::shared_ptr<const tensorflow::MetaGraphDef>& meta,
                    const std::filesystem::path& checkpoint);
void adoptSavedModel(ModelFile& model, const std::shared_ptr<const tensorflow::SavedModel>& saved,
                     const std::string& tags, const std::filesystem::path& checkpoint);

} // namespace gs
