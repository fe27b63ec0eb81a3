function(wafer_driver target name clang)
  add_executable(${target} Main.cpp)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
  target_compile_definitions(${target} PRIVATE
    WAFER_CLANG="${LLVM_TOOLS_BINARY_DIR}/${clang}")
  add_dependencies(${target} wafer wafer_rt)
endfunction()

wafer_driver(wafercc wafercc clang)
wafer_driver(wafercxx wafercc++ clang++)
