graphstep_layer(session QT PUBLIC gs_base gs_debug Qt6::Concurrent)
set_target_properties(gs_session PROPERTIES UNITY_BUILD ON)

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/examples/*)
qt_add_resources(gs_session examples PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${examples})
