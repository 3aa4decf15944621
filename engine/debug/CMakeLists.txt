graphstep_layer(debug PUBLIC gs_run nlohmann_json::nlohmann_json PRIVATE PkgConfig::Re2)
