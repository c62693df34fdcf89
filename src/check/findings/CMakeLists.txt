heddle_layer(heddle_findings AS_ONE_FILE SOURCES finding.cpp journal.cpp
  PUBLIC heddle_support PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(heddle_findings PRIVATE -O0)
