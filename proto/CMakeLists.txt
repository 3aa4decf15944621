file(GLOB definitions CONFIGURE_DEPENDS *.proto)
foreach(definition IN LISTS definitions)
    cmake_path(GET definition STEM name)
    add_custom_command(OUTPUT ${name}.pb.cc ${name}.pb.h
        COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --cpp_out ${PROJECT_BINARY_DIR} ${definition}
        DEPENDS ${definitions} VERBATIM)
    list(APPEND sources ${name}.pb.cc)
endforeach()

add_library(gs_proto STATIC ${sources})
target_include_directories(gs_proto SYSTEM PUBLIC ${PROJECT_BINARY_DIR})
target_link_libraries(gs_proto PUBLIC protobuf::libprotobuf)
