heddle_layer(heddle_findings SOURCES finding.cpp PUBLIC heddle_support PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(heddle_findings PRIVATE -O0)
