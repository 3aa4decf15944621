graphstep_layer(script PUBLIC gs_build gs_debug PRIVATE gs_proto pybind11::headers Python::Python)
# Our types are visible, so pybind11's must be too, or they could not be members.
target_compile_definitions(gs_script PRIVATE PYBIND11_NAMESPACE=pybind11)
set_source_files_properties(interpreter.cpp PROPERTIES COMPILE_DEFINITIONS GRAPHSTEP_PYTHON="${Python_EXECUTABLE}")

# The package lies at the same place beside the program in the build tree and once installed, already compiled.
set(package ${PROJECT_BINARY_DIR}/share/graphstep/python)
file(GLOB_RECURSE modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/graphstep/*.py)
add_custom_command(OUTPUT package.stamp
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${package}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/python/graphstep ${package}/graphstep
    COMMAND Python::Interpreter -m compileall -q -f --invalidation-mode checked-hash -s ${package} ${package}
    COMMAND ${CMAKE_COMMAND} -E touch package.stamp
    DEPENDS ${modules} VERBATIM)
add_custom_target(python_package DEPENDS package.stamp)
add_dependencies(gs_script python_package)
install(DIRECTORY ${package} DESTINATION share/graphstep PATTERN __pycache__ EXCLUDE)
# Not part of the Debian package, which compiles its modules when it is installed.
install(DIRECTORY ${package} DESTINATION share/graphstep COMPONENT bytecode FILES_MATCHING PATTERN *.pyc)
