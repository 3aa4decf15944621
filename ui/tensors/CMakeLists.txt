graphstep_layer(tensors QT PUBLIC gs_plots)
