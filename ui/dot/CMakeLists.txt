# A program of its own: Graphviz is not thread-safe, cannot be cancelled, and has a licence that the GPL cannot link.
pkg_get_variable(graphviz_libdir libgvc libdir)
find_library(GRAPHVIZ_DOT gvplugin_dot_layout HINTS ${graphviz_libdir} PATH_SUFFIXES graphviz REQUIRED)
add_executable(graphstep-layout main.cpp)
target_link_libraries(graphstep-layout PRIVATE PkgConfig::Graphviz ${CMAKE_DL_LIBS})
# The plug-in lies in a folder of Graphviz's own, so it is opened by its path, with the major version alone.
file(REAL_PATH ${GRAPHVIZ_DOT} plugin)
string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" plugin ${plugin})
target_compile_definitions(graphstep-layout PRIVATE GRAPHVIZ_DOT="${plugin}")
