# A program of its own: Graphviz is not thread-safe, cannot be cancelled, and has a licence that the GPL cannot link.
pkg_get_variable(graphviz_libdir libgvc libdir)
find_library(GRAPHVIZ_DOT gvplugin_dot_layout HINTS ${graphviz_libdir} PATH_SUFFIXES graphviz REQUIRED)
add_executable(graphstep-layout main.cpp)
target_link_libraries(graphstep-layout PRIVATE PkgConfig::Graphviz ${GRAPHVIZ_DOT})
# The plug-in lies in a folder of Graphviz's own, which an installed copy must find too.
set_target_properties(graphstep-layout PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
