# A Qt Test program for each FOLDER/NAME_test.cpp. The folder's other sources are helpers that they share.
function(graphstep_tests folder)
    file(GLOB helpers CONFIGURE_DEPENDS ${folder}/*.cpp)
    file(GLOB tests CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    list(FILTER helpers EXCLUDE REGEX "_test\\.cpp$")
    file(CONFIGURE OUTPUT ${folder}_helpers.cpp CONTENT "// CMake wants a source.\n")
    add_library(${folder}_helpers STATIC EXCLUDE_FROM_ALL ${helpers} ${CMAKE_CURRENT_BINARY_DIR}/${folder}_helpers.cpp)
    target_link_libraries(${folder}_helpers PUBLIC Qt6::Test ${ARGN})
    graphstep_use_qt(${folder}_helpers)
    foreach(source IN LISTS tests)
        cmake_path(GET source STEM name)
        add_executable(${name} EXCLUDE_FROM_ALL ${source})
        target_link_libraries(${name} PUBLIC ${folder}_helpers)
        graphstep_use_qt(${name})
        add_dependencies(tests ${name})
        add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=offscreen")
    endforeach()
endfunction()

add_custom_target(tests)
graphstep_tests(engine gs_build gs_debug gs_proto)
graphstep_tests(ui gs_window)

# TensorFlow's recorded answers, through the command line.
function(graphstep_corpus name folder)
    add_test(NAME corpus_${name}
        COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/corpus/check.py $<TARGET_FILE:graphstep> ${folder} ${ARGN})
    set_tests_properties(corpus_${name} PROPERTIES PROCESSORS 2)
endfunction()

foreach(group examples flow formats bad ops recorded scripts)
    graphstep_corpus(${group} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${group})
endforeach()

# Published models belong to their authors, so they stay outside the project.
set(public ${PROJECT_SOURCE_DIR}/../shared/corpus/public)
if(EXISTS ${public})
    graphstep_corpus(public ${public})
endif()

add_test(NAME command_line COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/cli/test_command_line.py)
set_tests_properties(command_line PROPERTIES ENVIRONMENT "GRAPHSTEP=$<TARGET_FILE:graphstep>")
