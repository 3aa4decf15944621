find_library(QSCINTILLA qscintilla2_qt6 REQUIRED)
graphstep_layer(script_pane QT PUBLIC gs_panels gs_script ${QSCINTILLA})
set_target_properties(gs_script_pane PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
