graphstep_layer(panels QT PUBLIC gs_session gs_canvas gs_plots gs_tensors PRIVATE Qt6::Svg)
set_target_properties(gs_panels PROPERTIES UNITY_BUILD ON)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(gs_panels icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
