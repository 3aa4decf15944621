# cmake --install, and a Debian package: cpack --config build/CPackConfig.cmake
include(GNUInstallDirs)

install(TARGETS graphstep graphstep-layout)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/resources/examples DESTINATION share/graphstep)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/graphstep)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources/examples ${PROJECT_BINARY_DIR}/share/graphstep/examples SYMBOLIC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/graphstep)
install(FILES ${PROJECT_SOURCE_DIR}/README.md copyright DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/graphstep)
install(FILES graphstep.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES graphstep.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/graphstep.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES completion.bash RENAME graphstep DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

add_custom_command(OUTPUT graphstep.1.gz changelog.gz
    COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/make_manual.py $<TARGET_FILE:graphstep> > graphstep.1
    COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/CHANGELOG.md changelog
    COMMAND gzip -9nf graphstep.1 changelog
    DEPENDS graphstep make_manual.py ${PROJECT_SOURCE_DIR}/CHANGELOG.md VERBATIM)
add_custom_target(manual ALL DEPENDS graphstep.1.gz changelog.gz)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/graphstep.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/graphstep)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME graphstep)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "GraphStep maintainers <maintainers@graphstep.example>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "debugger and visualizer for TensorFlow graphs")
set(CPACK_PACKAGE_DESCRIPTION "GraphStep opens or builds a TensorFlow graph, draws it grouped by name scope,
and runs it on its own engine op by op, forward and back. It stops on any loop
iteration, shows every tensor and plots results. It needs no TensorFlow.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-dejavu-core, fonts-inter, python3, python3-numpy, qt6-qpa-plugins")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS qt6-wayland)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/postinst ${CMAKE_CURRENT_SOURCE_DIR}/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} GraphStep Unspecified /)
include(CPack)
