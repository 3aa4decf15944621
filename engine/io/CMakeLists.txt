graphstep_layer(io PUBLIC gs_graph
    PRIVATE gs_proto leveldb::leveldb PkgConfig::Isal PkgConfig::Zip JPEG::JPEG PNG::PNG csv gif nlohmann_json::nlohmann_json)
