graphstep_layer(ops PUBLIC gs_io PRIVATE gs_proto Eigen3::Eigen PkgConfig::Fftw PkgConfig::Icu PkgConfig::Re2 farmhash)
target_compile_options(gs_ops PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
# After Eigen's headers, GCC falls back on the precompiled header's options, which lack that one.
set_source_files_properties(linalg/eigenvalue_ops.cpp linalg/svd_ops.cpp math/special_ops.cpp
    PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# A file such as math/unary_ops.cpp defines addUnaryOps(); the registry calls them all.
file(GLOB_RECURSE families CONFIGURE_DEPENDS *_ops.cpp)
set(calls "")
foreach(family IN LISTS families)
    cmake_path(GET family STEM words)
    string(REPLACE "_" ";" words ${words})
    set(function add)
    foreach(word IN LISTS words)
        string(SUBSTRING ${word} 0 1 first)
        string(SUBSTRING ${word} 1 -1 rest)
        string(TOUPPER ${first} first)
        string(APPEND function ${first}${rest})
    endforeach()
    string(APPEND calls "GS_FAMILY(${function})\n")
endforeach()
file(CONFIGURE OUTPUT families.inc CONTENT "${calls}")
target_include_directories(gs_ops PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
