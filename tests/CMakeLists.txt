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
target_link_options(engine_helpers INTERFACE LINKER:--wrap=_Znwm) # See scarce_memory.cpp.
graphstep_tests(fuzz engine_helpers)
if(GRAPHSTEP_LIBFUZZER)
    add_executable(fuzz fuzz/libfuzzer/main.cpp)
    target_link_libraries(fuzz PRIVATE fuzz_helpers)
    target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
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

foreach(name command_line confinement limits saving)
    add_test(NAME ${name} COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/cli/test_${name}.py)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
        "GRAPHSTEP=$<TARGET_FILE:graphstep>;GRAPHSTEP_INSTRUMENTED=$<CONFIG:Instrumented>;QT_QPA_PLATFORM=offscreen")
endforeach()

# Python keeps its memory to the end, which LeakSanitizer would report.
set_tests_properties(command_line corpus_recorded corpus_scripts faults_test random_actions_test script_test
    PROPERTIES ENVIRONMENT_MODIFICATION LSAN_OPTIONS=set:detect_leaks=0)
