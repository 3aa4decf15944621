graphstep_layer(graph PUBLIC gs_tensor PRIVATE gs_proto nlohmann_json::nlohmann_json)

# The op signatures are compiled in, so that the engine needs no file beside it.
set(signatures ${PROJECT_SOURCE_DIR}/resources/ops.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${signatures})
file(READ ${signatures} json)
file(CONFIGURE OUTPUT ops_json.inc CONTENT "R\"json(@json@)json\"" @ONLY)
target_include_directories(gs_graph PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
