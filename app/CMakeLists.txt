file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(graphstep ${sources})
target_link_libraries(graphstep PUBLIC CLI11::CLI11 PkgConfig::Edit gs_build gs_window)
set_source_files_properties(command.cpp window_command.cpp
    PROPERTIES COMPILE_DEFINITIONS GRAPHSTEP_VERSION="${PROJECT_VERSION}")
set_source_files_properties(heap.cpp PROPERTIES COMPILE_DEFINITIONS $<$<CONFIG:Instrumented>:GRAPHSTEP_INSTRUMENTED>)
graphstep_use_qt(graphstep)
set_target_properties(graphstep PROPERTIES AUTOMOC OFF)
