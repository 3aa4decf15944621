graphstep_layer(window QT PUBLIC gs_editor gs_panels gs_script_pane PRIVATE Qt6::DBus)
set_target_properties(gs_window PROPERTIES UNITY_BUILD ON)
