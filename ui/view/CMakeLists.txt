graphstep_layer(view QT PUBLIC gs_analysis gs_base PRIVATE PkgConfig::Re2)
