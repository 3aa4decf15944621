graphstep_layer(plots QT PUBLIC gs_base PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport Qt6::Svg)
