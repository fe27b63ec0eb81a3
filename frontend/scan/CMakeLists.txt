add_library(wafer_scan OBJECT Findings.cpp Fix.cpp Guesses.cpp Neighbours.cpp Probe.cpp Search.cpp)
target_precompile_headers(wafer_scan REUSE_FROM wafer_frontend)
target_link_libraries(wafer_scan PUBLIC wafer_lowering clang-cpp)
# The plugin's own objects, without the entry points that would register it and rewrite the AST.
target_sources(wafer_scan INTERFACE
  "$<FILTER:$<TARGET_OBJECTS:wafer_frontend>,EXCLUDE,/Plugin[.]cpp|cmake_pch>")
