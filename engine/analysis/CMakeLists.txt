graphstep_layer(analysis PUBLIC gs_ops)
