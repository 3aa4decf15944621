cmake_minimum_required(VERSION 3.25)
project(GraphStep VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/toolchain.cmake)
include(cmake/libraries.cmake)
include(cmake/layers.cmake)

add_subdirectory(proto)
add_subdirectory(engine)
add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(bench)
add_subdirectory(packaging)

enable_testing()
add_subdirectory(tests)
