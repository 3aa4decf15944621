#pragma once

#include "engine/io/model_file.h"

namespace gs {

/// Fills in the model from the last graph in the event file at its path. Throws if there is none.
void adoptEventFile(ModelFile& model, const std::filesystem::path& checkpoint);

/// Lists the folder's runs that hold a graph, and points the model's path at the event file of one.
void chooseLogRun(ModelFile& model, const std::filesystem::path& folder, const std::string& run);

} // namespace gs
