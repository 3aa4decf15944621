graphstep_layer(run PUBLIC gs_analysis)
