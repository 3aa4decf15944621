graphstep_layer(layout QT PUBLIC gs_view)
add_dependencies(gs_layout graphstep-layout)
