graphstep_layer(canvas QT PUBLIC gs_layout PRIVATE Qt6::Concurrent Qt6::Svg)
