graphstep_layer(theme QT)
