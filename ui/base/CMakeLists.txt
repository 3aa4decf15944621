graphstep_layer(base QT PUBLIC gs_theme gs_io PRIVATE Qt6::Concurrent Qt6::Svg)
set_target_properties(gs_base PROPERTIES UNITY_BUILD ON)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(gs_base icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
