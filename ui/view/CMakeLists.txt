graphstep_layer(view QT PUBLIC gs_analysis gs_theme PRIVATE PkgConfig::Re2)
