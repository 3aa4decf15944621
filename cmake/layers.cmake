# A target that only owns a precompiled header, for others to reuse.
function(graphstep_headers name)
    cmake_parse_arguments(ARG "" "" "HEADERS;USES" ${ARGN})
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
    add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_link_libraries(${name} PUBLIC ${ARG_USES})
    target_precompile_headers(${name} PRIVATE ${ARG_HEADERS})
endfunction()

# The library gs_NAME, from every source under the current folder.
function(graphstep_layer name)
    cmake_parse_arguments(ARG "QT" "" "PUBLIC;PRIVATE" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h *.qrc)
    add_library(gs_${name} STATIC ${sources})
    set_target_properties(gs_${name} PROPERTIES LINKER_LANGUAGE CXX)
    target_include_directories(gs_${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(gs_${name} PUBLIC fmt::fmt ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
    if(ARG_QT)
        graphstep_use_qt(gs_${name})
    else()
        target_precompile_headers(gs_${name} REUSE_FROM standard_headers)
    endif()
endfunction()

function(graphstep_use_qt target)
    set_target_properties(${target} PROPERTIES AUTOMOC ON AUTORCC ON)
    target_link_libraries(${target} PUBLIC Qt6::Widgets)
    target_precompile_headers(${target} REUSE_FROM qt_headers)
    # Code that only wires widgets together gains nothing from -O2, and takes much longer to compile with it.
    if(NOT target MATCHES "^gs_(theme|view|layout|canvas|plots|tensors)$")
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Og -Wno-maybe-uninitialized>)
    endif()
endfunction()

set(standard <algorithm> <array> <cmath> <complex> <cstring> <filesystem> <functional> <map> <memory> <mutex>
    <numeric> <optional> <set> <span> <string> <unordered_map> <unordered_set> <variant> <vector> <fmt/format.h>)
graphstep_headers(standard_headers HEADERS ${standard} USES fmt::fmt)
graphstep_headers(qt_headers HEADERS ${standard} <QtWidgets> USES fmt::fmt Qt6::Widgets)
