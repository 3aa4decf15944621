file(GLOB terminal CONFIGURE_DEPENDS terminal/*_command.cpp)
add_library(gs_commands STATIC command.cpp heap.cpp model_arguments.cpp ${terminal})
target_link_libraries(gs_commands PUBLIC gs_build gs_debug PRIVATE CLI11::CLI11 PkgConfig::Edit)
target_precompile_headers(gs_commands REUSE_FROM standard_headers)
target_compile_options(gs_commands PRIVATE $<$<CONFIG:Release>:-Og -Wno-maybe-uninitialized>)
set_source_files_properties(command.cpp graphical/window_command.cpp
    PROPERTIES COMPILE_DEFINITIONS GRAPHSTEP_VERSION="${PROJECT_VERSION}")
set_source_files_properties(heap.cpp PROPERTIES COMPILE_DEFINITIONS $<$<CONFIG:Instrumented>:GRAPHSTEP_INSTRUMENTED>)

add_executable(graphstep-terminal terminal/main.cpp)
target_link_libraries(graphstep-terminal PRIVATE gs_commands)

file(GLOB graphical CONFIGURE_DEPENDS graphical/*.cpp)
add_executable(graphstep-window ${graphical})
# The loader looks for each symbol in the libraries' order, and most are in these.
target_link_options(graphstep-window PRIVATE
    $<TARGET_FILE:Qt6::Core> $<TARGET_FILE:Qt6::Gui> $<TARGET_FILE:Qt6::Widgets> -lstdc++)
target_link_libraries(graphstep-window PUBLIC gs_commands gs_window)
graphstep_use_qt(graphstep-window)
set_target_properties(graphstep-window PROPERTIES AUTOMOC OFF)

add_executable(graphstep launcher.cpp)
add_dependencies(graphstep graphstep-terminal graphstep-window)
