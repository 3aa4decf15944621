graphstep_layer(script_pane QT PUBLIC gs_plots gs_script)
