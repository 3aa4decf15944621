graphstep_layer(tensor PRIVATE Eigen3::Eigen tbb)
target_compile_options(gs_tensor PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
