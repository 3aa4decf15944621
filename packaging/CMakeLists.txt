# cmake --install, and a Debian package: cpack --config build/CPackConfig.cmake
include(GNUInstallDirs)

set(parts graphstep-window graphstep-terminal graphstep-layout)
install(TARGETS graphstep ${parts})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/resources/examples DESTINATION share/graphstep)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/graphstep)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources/examples ${PROJECT_BINARY_DIR}/share/graphstep/examples SYMBOLIC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/graphstep)
install(FILES ${PROJECT_SOURCE_DIR}/README.md copyright DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/graphstep)
install(FILES graphstep.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES graphstep.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/graphstep.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES completion.bash RENAME graphstep DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_PACKAGE_CONTACT "GraphStep maintainers <maintainers@graphstep.example>")
string(TIMESTAMP today "%a, %d %b %Y 00:00:00 +0000" UTC)
file(CONFIGURE OUTPUT changelog CONTENT "graphstep (${PROJECT_VERSION}) unstable; urgency=medium

  * See NEWS.

 -- ${CPACK_PACKAGE_CONTACT}  ${today}
")
add_custom_command(OUTPUT graphstep.1
    COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/make_manual.py $<TARGET_FILE:graphstep> > graphstep.1
    DEPENDS graphstep graphstep-window make_manual.py VERBATIM)

function(install_compressed source name destination)
    add_custom_command(OUTPUT ${name}.gz COMMAND gzip -9nc ${source} > ${name}.gz DEPENDS ${source} VERBATIM)
    add_custom_target(compress_${name} ALL DEPENDS ${name}.gz)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.gz DESTINATION ${destination})
endfunction()
install_compressed(${CMAKE_CURRENT_BINARY_DIR}/graphstep.1 graphstep.1 ${CMAKE_INSTALL_MANDIR}/man1)
foreach(part IN LISTS parts)
    install_compressed(${CMAKE_CURRENT_SOURCE_DIR}/parts.1 ${part}.1 ${CMAKE_INSTALL_MANDIR}/man1)
endforeach()
install_compressed(${CMAKE_CURRENT_BINARY_DIR}/changelog changelog ${CMAKE_INSTALL_DATADIR}/doc/graphstep)
install_compressed(${PROJECT_SOURCE_DIR}/CHANGELOG.md NEWS ${CMAKE_INSTALL_DATADIR}/doc/graphstep)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME graphstep)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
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
