graphstep_layer(build PUBLIC gs_run PRIVATE gs_proto)
