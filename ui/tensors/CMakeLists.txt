graphstep_layer(tensors QT PUBLIC gs_plots PRIVATE Qt6::Concurrent)
