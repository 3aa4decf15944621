graphstep_layer(editor QT PUBLIC gs_panels gs_build)
set_target_properties(gs_editor PROPERTIES UNITY_BUILD ON)
