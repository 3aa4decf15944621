graphstep_layer(tensor PRIVATE Eigen3::Eigen tbb)
target_compile_options(gs_tensor PRIVATE -fvect-cost-model=dynamic)
