# Under the `fuzz` preset these explore. Under any other they are built without
# coverage, and replay the files that they are given.
add_custom_target(wafer-fuzzers)
function(wafer_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bin")
  add_dependencies(wafer-fuzzers ${name})
endfunction()

wafer_fuzzer(fuzz-csl SOURCES CslFuzzer.cpp LIBRARIES wafer_sim)
wafer_fuzzer(fuzz-manifest SOURCES ManifestFuzzer.cpp LIBRARIES wafer_runtime)
wafer_fuzzer(fuzz-clauses
  SOURCES ClausesFuzzer.cpp "${PROJECT_SOURCE_DIR}/frontend/source/Clauses.cpp"
  LIBRARIES LLVMSupport)
