graphstep_layer(tensor PRIVATE Eigen3::Eigen ${OpenMP_CXX_LIBRARIES})
target_compile_options(gs_tensor PRIVATE -fvect-cost-model=dynamic)

# OpenMP's flag would rule out the shared precompiled header, so only this file has it.
set_source_files_properties(parallel.cpp PROPERTIES COMPILE_OPTIONS ${OpenMP_CXX_FLAGS} SKIP_PRECOMPILE_HEADERS ON)
