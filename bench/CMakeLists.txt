# A program for each NAME_bench.cpp, built only on request.
file(GLOB benchmarks CONFIGURE_DEPENDS *_bench.cpp)
foreach(source IN LISTS benchmarks)
    cmake_path(GET source STEM name)
    add_executable(${name} EXCLUDE_FROM_ALL ${source} ${PROJECT_SOURCE_DIR}/app/heap.cpp)
    target_link_libraries(${name} PUBLIC ui_helpers)
    graphstep_use_qt(${name})
endforeach()
