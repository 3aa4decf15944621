# A program of its own: Graphviz is not thread-safe, cannot be cancelled, and has a licence that the GPL cannot link.
pkg_get_variable(graphviz_libdir libgvc libdir)
find_library(GRAPHVIZ_DOT gvplugin_dot_layout HINTS ${graphviz_libdir} PATH_SUFFIXES graphviz REQUIRED)
add_executable(graphstep-layout main.cpp)
target_link_libraries(graphstep-layout PRIVATE PkgConfig::Graphviz ${GRAPHVIZ_DOT})
