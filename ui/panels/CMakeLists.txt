graphstep_layer(panels QT PUBLIC gs_session gs_canvas gs_plots gs_tensors)
set_target_properties(gs_panels PROPERTIES UNITY_BUILD ON)
